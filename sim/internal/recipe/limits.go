package recipe

import (
	"fmt"
	"unicode/utf8"

	"github.com/gully/gully/internal/limits"
)

// The limits that docs/manual/reference/recipes.md states. They may rise, but never fall.
const (
	MaxStages    = 256 // groups and their members included
	MaxRepeats   = 10000
	maxObjects   = limits.Objects
	maxKnots     = limits.AllPoints // of all objects
	maxMasks     = 256
	maxRules     = 16  // of one mask
	maxFiles     = 256 // of stamps and rules
	maxControls  = 16
	maxTextBytes = 2048
)

var errTooManyStages = fmt.Errorf("the recipe has more than %d stages; repeat a group instead", MaxStages)

// CheckText reports text that a recipe cannot hold.
func CheckText(key, text string) error {
	switch {
	case len(text) > maxTextBytes:
		return fmt.Errorf("%.60s is %d bytes long, and a recipe holds up to %d; shorten it",
			key, len(text), maxTextBytes)
	case !utf8.ValidString(text):
		return fmt.Errorf("%.60s: a recipe cannot hold %q, which is not UTF-8; rename it, or type it again", key, text)
	}
	return nil
}
