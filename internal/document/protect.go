package document

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// checkOverwrite refuses an export that would replace a file of the work, under any of its names.
func (s *session) checkOverwrite(targets []string) error {
	type use struct{ file, role string }
	uses, takes := []use{{s.file.path, "the open project"}}, slices.Concat([]take{s.take}, s.others)
	for _, t := range takes {
		uses = append(uses, use{t.recipe.Get(recipes.SourceKey), "the terrain's source"})
		for _, mask := range sim.MaskNames() {
			uses = append(uses, use{t.recipe.Get(recipes.MaskKey(mask)), "the image of the " + mask + " mask"})
		}
	}
	for _, target := range targets {
		old, err := os.Stat(target)
		for i := 0; i < len(uses) && err == nil; i++ {
			if used, err := os.Stat(uses[i].file); err == nil && os.SameFile(old, used) {
				return fmt.Errorf("%s is %s, and the export would replace it; choose another name", filepath.Base(target), uses[i].role)
			}
		}
	}
	return nil
}
