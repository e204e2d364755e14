package document

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// CheckOverwrite refuses an export that would replace a file of the work, under any of its names.
func (s *State) CheckOverwrite(targets ...string) error {
	return s.work.checkOverwrite(s.Path, targets)
}

// Uses reports whether a file is one of the work, which no export may remove.
func (s *State) Uses(path string) bool { return s.CheckOverwrite(path) != nil }

func (w work) checkOverwrite(project string, targets []string) error {
	var originals job.Originals
	remote, located := slices.ContainsFunc(targets, job.IsRemote), map[string]bool{}
	add := func(name, role string) {
		if located[name] { // takes mostly share their files
			return
		}
		located[name] = true
		if name = job.Locate(project, name); remote || !job.IsRemote(name) {
			originals.Add(name, role)
		}
	}
	add(project, "the open project")
	for _, t := range w.takes() {
		add(t.recipe.Get(recipes.SourceKey), "the terrain's source")
		for _, mask := range sim.MaskNames() {
			add(t.recipe.Get(recipes.MaskKey(mask)), "the image of the "+mask+" mask")
		}
	}
	for _, target := range targets {
		if role, found := originals.RoleOf(target); found {
			return fmt.Errorf("%s is %s, and the export would replace it; choose another name", filepath.Base(target), role)
		}
	}
	return nil
}
