package features

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gully/gully/internal/limits"
	"github.com/gully/gully/sim"
)

// name gives each draft a name that the recipe takes. Those that features ask for come first, so that one which is made
// up never takes their place.
func (im *Importer) name(drafts []*draft, recipe *sim.Recipe) {
	taken := map[string]bool{}
	for _, d := range drafts {
		// An object keeps its name against a stage.
		name := validName(d.properties[nameKey])
		if section, found := recipe.Section(name); name != "" && !taken[name] && (!found || section.Stage) &&
			!isReserved(name) {
			d.name = name
			taken[name] = true
		}
	}
	numbers := map[string]int{} // the last that each stem has been given
	for _, d := range drafts {
		asked := d.properties[nameKey]
		stem := validName(asked)
		if stem == "" {
			stem = d.kind.Kind
		}
		for d.name == "" {
			numbers[stem]++
			name := numbered(stem, numbers[stem])
			if _, found := recipe.Section(name); !found && !taken[name] && !isReserved(name) {
				d.name = name
				taken[name] = true
			}
		}
		if asked != "" && d.name != strings.ToLower(asked) {
			im.remarks.add("renamed %s", fmt.Sprintf("%.60q to %s", asked, d.name))
		}
	}
}

// validName joins the words of a name, and may be "". An accent is made part of its letter first.
func validName(name string) string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '-' && r != '_' }
	return numbered(strings.Join(strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), isGap), "_"), 1)
}

// numbered shortens a name to fit. The first has no number.
func numbered(stem string, n int) string {
	var number string
	if n > 1 {
		number = strconv.Itoa(n)
	}
	letters := []rune(stem)
	return string(letters[:min(len(letters), limits.NameLetters-len(number))]) + number
}

// isReserved reports a name that no recipe takes for an object, such as that of a layer.
func isReserved(name string) bool {
	_, _, err := sim.DefaultRecipe().AddMask(name, "")
	return err != nil
}
