package transport

import (
	"fmt"
	"time"

	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/document"
)

// isRewound reports whether the playhead is before the head of its take.
func isRewound(state *document.State) bool {
	return !state.Running && !state.Built && state.Branches
}

func captionOf(state *document.State) string {
	switch at := words.Percent(state.Playhead); {
	case state.Scrubbing:
		return at
	case state.Recomputing:
		return "Recomputing: " + words.Percent(state.Progress) + " of " + at
	case state.Busy != "":
		return state.Busy + "…"
	case state.Built:
		return "Built"
	case state.Running && state.Left > 0:
		return at + ", " + words.Duration(state.Left) + " left"
	case state.Running:
		return at
	case isRewound(state):
		return "Rewound to " + at + ", of " + words.Percent(state.Timeline.End)
	case state.Playhead == 1:
		return "Finished"
	case state.Playhead == 0:
		return "Ready: press Run or Space"
	default:
		return at + ", paused"
	}
}

func adviceOf(state *document.State) (advice string, urgent bool) {
	switch {
	case state.Recording:
		return fmt.Sprintf("Recording: %d frames", state.Frames), true
	case state.Built:
		return "Export writes it", false
	case isRewound(state):
		return "Running or painting from here starts a new take", true
	case state.Running:
	case state.Playhead == 1 && state.Steered:
		return "Reset moves your edits to the start", false
	case state.Playhead == 0 && state.Estimate >= time.Minute && state.Warning == "":
		return "A run may take " + words.Duration(state.Estimate), false
	}
	return "", false
}
