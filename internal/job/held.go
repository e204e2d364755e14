package job

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// heldNames are the files that came with a recipe, a layout or a project. While a Change runs, a number stands in for
// each, so that it shows which files the user has named, even if the Change gives the same name again.
type heldNames []heldName

type heldName struct {
	name string
	from string // the recipe or the layout that names it; "" for a project, which holds its image
}

// check refuses a file that is not named like a heightmap, as the user has not asked for it to be read.
func (h heldName) check(key string) error {
	if recipes.NamesHeightmap(h.name) {
		return nil
	}
	return fmt.Errorf("%s: its %s is %s, which is not named like a heightmap; if that is meant, add --set %[2]s=FILE",
		h.from, key, h.name)
}

// heldMark begins such a number. No file's name has it.
const heldMark = "\x00"

func (h *heldNames) hold(recipe *sim.Recipe, from string) (*sim.Recipe, error) {
	return recipes.RenameFiles(recipe, func(name string) string {
		*h = append(*h, heldName{name, from})
		return heldMark + strconv.Itoa(len(*h)-1)
	})
}

func (h heldNames) find(name string) (_ heldName, isHeld bool) {
	number, hasMark := strings.CutPrefix(name, heldMark)
	if i, err := strconv.Atoi(number); hasMark && err == nil && i >= 0 && i < len(h) {
		return h[i], true
	}
	return heldName{}, false
}

// isStored reports whether a name is held for a project.
func (h heldNames) isStored(name string) bool {
	held, isHeld := h.find(name)
	return isHeld && held.from == ""
}

// release gives the files their names back. It checks those that came with a recipe, and the remarks tell of them.
func (h heldNames) release(recipe *sim.Recipe) (_ *sim.Recipe, remarks []string, err error) {
	told := map[string]bool{}
	for _, key := range recipes.FileKeys(recipe) {
		held, _ := h.find(recipe.Get(key))
		if held.from == "" || told[held.name] {
			continue
		}
		if err := held.check(key); err != nil {
			return nil, nil, err
		}
		told[held.name] = true
		remarks = append(remarks, fmt.Sprintf("%s has %s as its %s", held.from, held.name, key))
	}
	recipe, err = recipes.RenameFiles(recipe, func(name string) string {
		if held, isHeld := h.find(name); isHeld {
			return held.name
		}
		return name
	})
	return recipe, remarks, err
}
