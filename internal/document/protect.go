package document

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// CheckOverwrite refuses an export that would replace a file of the work, under any of its names.
func (s *State) CheckOverwrite(targets ...string) error {
	return s.work.checkOverwrite(s.Path, targets)
}

func (w work) checkOverwrite(project string, targets []string) error {
	roles := map[string]string{project: "the open project"}
	for _, t := range w.takes() {
		roles[t.recipe.Get(recipes.SourceKey)] = "the terrain's source"
		for _, mask := range sim.MaskNames() {
			roles[t.recipe.Get(recipes.MaskKey(mask))] = "the image of the " + mask + " mask"
		}
	}
	for _, target := range targets {
		old, err := os.Stat(target)
		if err != nil {
			continue
		}
		for name, role := range roles {
			name = recipes.Locate(project, name)
			if recipes.IsRemote(name) && !recipes.IsRemote(target) {
				continue
			}
			if used, err := os.Stat(name); err == nil && os.SameFile(old, used) {
				return fmt.Errorf("%s is %s, and the export would replace it; choose another name", filepath.Base(target), role)
			}
		}
	}
	return nil
}
