package sim

import (
	"fmt"
	"unicode/utf8"

	"github.com/gully/gully/internal/limits"
)

// The limits that docs/manual/reference/recipes.md states. They may rise, but never fall.
const (
	maxStages    = 256 // groups and their members included
	maxRepeats   = 10000
	maxControls  = 16
	maxTextBytes = 2048
	maxPadding   = 64 // times a source's side

	maxEdits = 1 << 20
	maxDabs  = 4096
	maxLaps  = 1 << 24 // the bits that a turn's random numbers have for it
)

var (
	errTooManyStages = fmt.Errorf("the recipe has more than %d stages; repeat a group instead", maxStages)
	errTooManyEdits  = fmt.Errorf("a take holds at most %d edits, in %d MiB; export the terrain, and go on from that", maxEdits, limits.LogBytes>>20)
	errTooManyLaps   = fmt.Errorf("a run goes through its stages at most %d times; export the terrain, and go on from that", maxLaps)
)

// checkText reports text that a recipe cannot hold.
func checkText(key, text string) error {
	switch {
	case len(text) > maxTextBytes:
		return fmt.Errorf("%.60s is %d bytes long, and a recipe holds up to %d; shorten it", key, len(text), maxTextBytes)
	case !utf8.ValidString(text):
		return fmt.Errorf("%.60s: a recipe cannot hold %q, which is not UTF-8; rename it, or type it again", key, text)
	}
	return nil
}
