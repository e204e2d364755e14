package app

import (
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/hud"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/app/internal/timeline"
	"github.com/gully/gully/internal/document"
)

const runWidth = 104

// paces are the times over which a run can be spread.
var paces = []struct {
	name string
	time time.Duration
}{
	{"2 min a run", 2 * time.Minute}, {"1 min a run", time.Minute}, {"20 s a run", document.DefaultPace},
	{"10 s a run", 10 * time.Second}, {"5 s a run", 5 * time.Second}, {"Full speed", 0},
}

// transport is the timeline under the viewport, and the buttons under that.
type transport struct {
	editor                 *editor
	bar                    fyne.CanvasObject
	timeline               *timeline.Bar
	take, bookmarks        *hud.Button
	run, keep, step, reset *hud.Button
	undo, redo, record     *hud.Button
	pace                   *control.Select
	caption                *look.Couplet
	warning, notes         *look.Notice

	behind time.Time // since when the terrain has been recomputed; zero if it is not
}

func newTransport(e *editor) *transport {
	button := func(text string, icon fyne.Resource, tip string, action func()) *hud.Button {
		return e.workspace.tips.NewButton(text, icon, tip, e.afterTyping(action))
	}
	t := &transport{
		editor:   e,
		timeline: e.newTimeline(),
		run:      button("Run", theme.MediaPlayIcon(), "", e.toggleRun),
		keep:     button("Keep Eroding", theme.MediaFastForwardIcon(), "Erode past the end of the run, until you pause (Ctrl+K)", e.doc.KeepEroding),
		step:     button("", theme.MediaSkipNextIcon(), "Step: erode for 1% of the run (period)", e.doc.Step),
		reset:    button("", theme.MediaSkipPreviousIcon(), "Reset to the uneroded ground, with all your strokes on it (Ctrl+comma)", e.doc.Reset),
		undo:     button("", theme.ContentUndoIcon(), "", e.doc.Undo),
		redo:     button("", theme.ContentRedoIcon(), "", e.doc.Redo),
		record:   button("", theme.MediaRecordIcon(), "", e.film.toggleRecording),
		caption:  look.NewCouplet(),
		warning:  look.NewWarning(),
		notes:    look.NewNote(),
	}
	t.take = button("", theme.MenuDropUpIcon(), "", func() { e.popUpUnder(t.take, e.takeItems()) })
	t.bookmarks = e.workspace.tips.NewIconButton("", "flag", "Bookmarks. B adds one", func() { e.popUpUnder(t.bookmarks, e.bookmarkItems()) })
	t.run.Importance, t.take.IconPlacement = widget.HighImportance, widget.ButtonIconTrailingText
	t.pace = control.NewSelect()
	for _, pace := range paces {
		t.pace.Options = append(t.pace.Options, pace.name)
		if pace.time == document.DefaultPace {
			t.pace.Selected = pace.name
		}
	}
	t.pace.OnChanged = func(string) {
		e.doc.SetPace(paces[t.pace.SelectedIndex()].time)
		e.soon(e.window.Canvas().Unfocus) // once the list has closed; the arrow keys belong to the timeline
	}

	running := container.NewHBox(look.Wide(runWidth, t.run), t.reset, t.step, t.keep)
	keeping := container.NewHBox(look.Wide(112, t.pace), t.undo, t.redo, t.record, button("Export…", theme.DocumentSaveIcon(), "", e.exporter.ask))
	t.bar = look.Inset(container.New(layout.NewCustomPaddedVBoxLayout(1),
		t.notes.Container, t.warning.Container,
		container.NewBorder(nil, nil, container.NewCenter(look.Wide(runWidth, t.take)), container.NewCenter(t.bookmarks), t.timeline),
		container.NewBorder(nil, nil, running, keeping, t.caption),
	))
	return t
}

// toggleRun also stops a replay that drags on. During a brief one, as after a scrub, it runs once that is over.
func (e *editor) toggleRun() {
	if e.transport.dragsOn() {
		e.doc.Pause()
	} else {
		e.doc.Toggle()
	}
}

func (t *transport) dragsOn() bool { return !t.behind.IsZero() && time.Since(t.behind) > time.Second }

func (t *transport) show(state *document.State) {
	if !state.Recomputing {
		t.behind = time.Time{}
	} else if t.behind.IsZero() {
		t.behind = time.Now()
	}
	switch {
	case state.Running || t.dragsOn():
		dress(&t.run.Button, "Pause", theme.MediaPauseIcon(), widget.HighImportance)
	case state.Playhead == 1:
		dress(&t.run.Button, "Run Again", theme.MediaReplayIcon(), widget.HighImportance)
	case state.Playhead > 0:
		dress(&t.run.Button, "Resume", theme.MediaPlayIcon(), widget.HighImportance)
	default:
		dress(&t.run.Button, "Run", theme.MediaPlayIcon(), widget.HighImportance)
	}
	if state.Recording {
		t.record.Tip = "Stop recording"
		dress(&t.record.Button, "", theme.MediaStopIcon(), widget.DangerImportance)
	} else {
		t.record.Tip = "Record a timelapse"
		dress(&t.record.Button, "", theme.MediaRecordIcon(), widget.MediumImportance)
	}
	enable(&t.keep.Button, state.Playhead >= 1 && !state.Running)
	enable(&t.reset.Button, state.Playhead > 0)
	enable(&t.undo.Button, state.Undo != "")
	enable(&t.redo.Button, state.Redo != "")
	t.undo.Tip, t.redo.Tip = strings.TrimSpace("Undo "+state.Undo), strings.TrimSpace("Redo "+state.Redo)
	take := presentTake(state)
	t.take.Tip = take.Name + "\nChoose, duplicate, rename or delete a take."
	dress(&t.take.Button, look.Fitted(take.Name, theme.TextSize(), fyne.TextStyle{Bold: true}, runWidth-36), t.take.Icon, t.take.Importance)
	t.timeline.Set(t.editor.takeOf(state))
	advice, urgent := adviceOf(state)
	t.caption.Set(captionOf(state), advice, urgent)
	t.warning.Set(state.Warning)
	t.notes.Set(state.Notes)
}

// rewound reports whether the playhead is before the head of its take.
func rewound(state *document.State) bool {
	return !state.Running && !state.Built && state.Branches
}

func captionOf(state *document.State) string {
	switch at := percent(state.Playhead); {
	case state.Scrubbing:
		return at
	case state.Recomputing:
		return "Recomputing: " + percent(state.Progress) + " of " + at
	case state.Busy != "":
		return state.Busy + "…"
	case state.Built:
		return "Built"
	case state.Running && state.Left > 0:
		return at + ", " + roughly(state.Left) + " left"
	case state.Running:
		return at
	case rewound(state):
		return "Rewound to " + at + ", of " + percent(state.Timeline.End)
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
	case rewound(state):
		return "Running or painting from here starts a new take", true
	case state.Running:
	case state.Playhead == 1 && state.Steered:
		return "Reset moves your edits to the start", false
	case state.Playhead == 0 && state.Estimate >= time.Minute && state.Warning == "":
		return "A run may take " + roughly(state.Estimate), false
	}
	return "", false
}
