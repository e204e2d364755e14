package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// project returns the work with the run as its current take. If that is a replay, the project's other takes stay.
func (e *erosion) project(terrain *sim.Snapshot) *project.Project {
	p, take := project.Project{}, project.Take{Name: "Take 1", Size: e.Recipe().Get(recipes.SizeKey), Preview: document.DefaultPreview}
	from := e.replay
	if from != nil {
		p, take = *from.project, from.take
	}
	p.Built, p.Terrain, p.Exact, p.Backend = false, terrain, true, e.report.Backend
	p.Outdated = false
	if e.Progress() == 0 { // nothing has eroded, so a replay is free to choose
		p.Backend = ""
	}
	if from != nil && from.built == nil {
		if p.Current = slices.Index(p.Takes, take); p.Current >= 0 { // it was only replayed
			return &p
		}
	} else if heights := terrain.Heightmap(); max(heights.Width, heights.Height) > take.Preview {
		take.Preview = document.FullPreview
	}
	take.Name, take.Moment = freeTakeName(&p, take.Name), e.Moment()
	p.Takes, p.Current = append(slices.Clip(p.Takes), take), len(p.Takes)
	return &p
}

func freeTakeName(p *project.Project, name string) string {
	taken := map[string]bool{}
	for _, take := range p.AllTakes() {
		taken[take.Name] = true
	}
	for n := len(p.Takes) + 1; taken[name]; n++ {
		name = fmt.Sprint("Take ", n)
	}
	return name
}

// forProject also names the recipe's files from the root, so that the editor can reload them from any folder.
func forProject(change revision) revision {
	return func(recipe *sim.Recipe) (*sim.Recipe, error) {
		recipe, err := change(recipe)
		for _, key := range recipes.FileKeys() {
			if err != nil {
				return nil, err
			}
			if name := recipe.Get(key); name != "" && name != kept {
				if name, err = filepath.Abs(name); err == nil {
					recipe, err = recipe.With(key, name)
				}
			}
		}
		return recipe, err
	}
}

func saveProject(c *cobra.Command, path string, p *project.Project) error {
	save, err := promptly(c.Context(), func() (func(context.Context) error, error) { return project.Prepare(path, p) })
	if err == nil {
		err = save(c.Context())
	}
	if heights := p.Terrain.Heightmap(); err == nil {
		note(c, fmt.Sprintf("wrote %s: a project of %dx%d cells, on %q", path, heights.Width, heights.Height, p.Takes[p.Current].Name))
	}
	return err
}
