package cli

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
)

// readStored opens a project for its stored terrain, and remarks where that is not what the editor would export.
func readStored(c *cobra.Command, path string) (p *project.Project, remarks []string, err error) {
	for _, setting := range importing.Settings {
		if err := refuse(c, "is for reading a heightmap, and a project holds its own heights; remove it", setting.Flag()); err != nil {
			return nil, nil, err
		}
	}
	if p, err = project.Read(path); err != nil {
		return nil, nil, err
	}
	if p.Terrain == nil {
		return nil, nil, fmt.Errorf("%s has no stored terrain; gully erode works it out", path)
	}
	stored := p.Terrain.Heightmap()
	switch size, err := outputSize(p.Takes[p.Current]); {
	case err == nil && size != max(stored.Width, stored.Height):
		remarks = []string{fmt.Sprintf("the stored terrain is a preview of %dx%d cells; gully erode builds the output size, %d", stored.Width, stored.Height, size)}
	case !p.Exact:
		remarks = []string{"the terrain was stored while it was being recomputed; gully erode gives the finished one"}
	}
	return p, remarks, nil
}

// stored returns a project's terrain. Any flag, or another size, makes it a plain heightmap, without layers, and applies to that.
func (in *input) stored() (g ground, err error) {
	p, remarks, err := readStored(in.Command, in.path)
	if err != nil {
		return g, err
	}
	in.spareProject(p)
	moment := p.Takes[p.Current].Moment
	g, in.remarks = ground{export.Terrain{Snapshot: p.Terrain, Recipe: moment.Recipe(), Source: moment.Source()}, p.View}, remarks
	plain, err := recipes.With(bareRecipe(), "terrain.edges", g.Recipe.Get("terrain.edges"), "preset.palette", g.Recipe.Get("preset.palette"))
	if level := g.SeaLevel(); err == nil && !math.IsInf(level, -1) && given(in.Command, "height-range") == "" {
		plain, err = plain.With("terrain.sea", fmt.Sprint(level))
	}
	if err != nil {
		return g, err
	}
	source := g.Placed()
	recipe, err := in.change(plain)
	if err == nil {
		recipe, err = in.to.fit(recipe, source, nil)
	}
	switch {
	case err != nil:
	case recipe == plain:
		note(in.Command, in.remarks...)
	default:
		g.Terrain, err = in.prepare(recipe, source)
	}
	return g, err
}

// spareProject keeps the files that the editor would reload too.
func (in *input) spareProject(p *project.Project) {
	in.to.spare(in.path)
	for _, take := range p.Takes {
		for _, name := range filesOf(take.Moment.Recipe()) {
			if name = recipes.Locate(in.path, name); !recipes.IsRemote(name) {
				in.to.spare(name)
			}
		}
	}
}
