package recipe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gully/gully/internal/limits"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/param"
)

const longestName = limits.NameLetters

func isValidName(name string) bool {
	isUnfit := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' && r != '-' }
	return name != "" && utf8.RuneCountInString(name) <= longestName && !strings.ContainsFunc(name, isUnfit)
}

// exportedMaps are the maps that an export offers beside the layers. A mask is exported by its name too.
// Newer maps are not among them, as a stored recipe may have a mask of such a name. The export refuses that.
var exportedMaps = []string{"normal", "colour", "color", "splat"}

// isReserved reports a word that has a meaning already where the name of a mask may stand.
func isReserved(name string) bool {
	return mask.IsReserved(name) || slices.Contains(mask.Names(), name) ||
		slices.Contains(exportedMaps, name) || name == param.None
}

func (r *Recipe) isTaken(name string) bool {
	return name == "source" || name == "preset" || r.section(name) != nil
}

// checkName reports why a folded name cannot be that of a new stage, object or mask.
func (r *Recipe) checkName(name, what string) error {
	role, plain := splitRole(name)
	if role != what {
		plain = name
	}
	switch {
	case !isValidName(plain):
		return fmt.Errorf("%.60q cannot name a %s; use up to %d letters, digits, - and _", plain, what, longestName)
	case r.isTaken(name):
		return fmt.Errorf("the name %q is taken; give the %s another", plain, what)
	case what != "stage" && isReserved(name):
		return fmt.Errorf("%q is the name of one of Gully's own maps or rules; give the %s another", name, what)
	}
	return nil
}

// freeName numbers a name if it is taken, and shortens it if it is too long.
func (r *Recipe) freeName(name string) string {
	role, plain := splitRole(name)
	stem := []rune(plain)
	for number, n := "", 2; ; n++ {
		name = inRole(role, string(stem[:min(len(stem), longestName-len(number))])+number)
		if !r.isTaken(name) {
			return name
		}
		number = strconv.Itoa(n)
	}
}

// claimName frees a name for an object or a mask in a draft. They keep their names, as scripts and exports use them,
// so a stage that has it gives way. Presets name their stages with such words as "river".
func (r *Recipe) claimName(name, what string) error {
	if i := r.find(name); i >= firstStage && !isReserved(name) {
		other := r.freeName(name)
		r.sections[i].Name = other
		r.renameControls(name, other)
	}
	return r.checkName(name, what)
}

func (r *Recipe) renameControls(name, other string) {
	r.controls = slices.Clone(r.controls)
	for i, c := range r.controls {
		if key, ok := strings.CutPrefix(c.key, name+"."); ok {
			r.controls[i].key = other + "." + key
		}
	}
}
