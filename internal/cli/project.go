package cli

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// readProject opens a project, unless one of the outputs would replace it.
func readProject(path string, outputs ...string) (*project.Project, error) {
	for _, output := range outputs {
		if err := checkDistinct(path, output); err != nil {
			return nil, err
		}
	}
	return project.Read(path)
}

// readStored opens a project for its stored terrain, and says where that is not what the editor would export.
func readStored(c *cobra.Command, path string, outputs ...string) (*project.Project, error) {
	p, err := readProject(path, outputs...)
	if err != nil {
		return nil, err
	}
	if p.Terrain == nil {
		return nil, fmt.Errorf("%s has no stored terrain; gully erode works it out", path)
	}
	r, stored := &replay{path: path, take: p.Takes[p.Current]}, p.Terrain.Heightmap()
	switch err := r.plan(); {
	case err == nil && r.size != max(stored.Width, stored.Height):
		note(c, fmt.Sprintf("the stored terrain is a preview of %dx%d cells; gully erode builds the output size, %d", stored.Width, stored.Height, r.size))
	case !p.Exact:
		note(c, "the terrain was stored while it was being recomputed; gully erode gives the finished one")
	}
	return p, nil
}

// stored returns a project's terrain. Any of the flags, or another size, makes it a plain heightmap, without layers, and applies to that.
func (flags terrainFlags) stored(c *cobra.Command, p *project.Project, fit sizer) (export.Terrain, error) {
	moment := p.Takes[p.Current].Moment
	own := export.Terrain{Snapshot: p.Terrain, Recipe: moment.Recipe(), Source: moment.Source()}
	if err := checkNoImportFlag(c); err != nil {
		return own, err
	}
	plain, err := bareRecipe().With("terrain.edges", own.Recipe.Get("terrain.edges"))
	if err != nil {
		return own, err
	}
	source := own.Placed()
	recipe, err := flags.apply(c, plain)
	if err != nil {
		return own, err
	}
	if recipe, err = fit(recipe, source, nil); err != nil || recipe == plain {
		return own, err
	}
	ground, notes, err := sim.Prepare(recipe, source)
	note(c, notes...)
	return export.Terrain{Snapshot: ground, Recipe: recipe, Source: source}, err
}

// adoptLook takes the colours, the sun and the exaggeration from a project's view, where no flag says otherwise.
func adoptLook(c *cobra.Command, p *picture, from *project.Project) {
	view := from.View
	if view == nil {
		if palette := from.Takes[from.Current].Moment.Recipe().Get("preset.palette"); slices.Contains(render.Palettes(), palette) {
			adopt(c, "palette", &p.Palette, palette)
		}
		return
	}
	adopt(c, "palette", &p.Palette, view.Palette)
	adopt(c, "sun-bearing", &p.SunBearing, view.SunBearing)
	adopt(c, "sun-height", &p.SunHeight, view.SunHeight)
	adopt(c, "exaggeration", &p.Exaggeration, view.Exaggeration)
}

func adopt[T any](c *cobra.Command, flag string, value *T, stored T) {
	if !c.Flags().Changed(flag) {
		*value = stored
	}
}

// withFullPaths names a recipe's files from the root, so that the editor can reload them from any folder.
func withFullPaths(recipe *sim.Recipe) (*sim.Recipe, error) {
	var pairs []string
	for _, key := range document.FileKeys() {
		if name := recipe.Get(key); name != "" && name != kept {
			full, err := filepath.Abs(name)
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, key, full)
		}
	}
	return document.With(recipe, pairs...)
}

// saveProject writes an engine's run as the current take. from is the replay that the engine has made, or nil; its other takes stay.
func saveProject(c *cobra.Command, path string, engine *sim.Engine, from *replay) error {
	terrain, err := engine.Snapshot(sim.Layers()...)
	if err != nil {
		return err
	}
	p, take := project.Project{}, project.Take{Name: "Take 1", Size: engine.Recipe().Get(document.SizeKey), Preview: document.DefaultPreview}
	if from != nil {
		p, take = *from.project, from.take
	}
	take.Moment = engine.Moment()
	heights := terrain.Heightmap()
	if (from == nil || from.built != nil) && max(heights.Width, heights.Height) > take.Preview {
		take.Preview = document.FullPreview
	}
	// A take that was only replayed is there already.
	if p.Current = slices.IndexFunc(p.Takes, func(t project.Take) bool { return t == from.take && from.built == nil }); p.Current < 0 {
		take.Name = freeTakeName(&p, take.Name)
		p.Takes, p.Current = append(slices.Clip(p.Takes), take), len(p.Takes)
	}
	p.Built, p.Terrain, p.Exact, p.Backend = false, terrain, true, engine.Report().Backend
	if engine.Progress() == 0 { // nothing has eroded, so a replay is free to choose
		p.Backend = ""
	}
	if err := c.Context().Err(); err != nil {
		return err
	}
	if err := project.Write(path, &p); err != nil {
		return err
	}
	note(c, fmt.Sprintf("wrote %s: a project of %dx%d cells, on %q", path, heights.Width, heights.Height, p.Takes[p.Current].Name))
	return nil
}

func freeTakeName(p *project.Project, name string) string {
	taken := map[string]bool{}
	for _, take := range p.Takes {
		taken[take.Name] = true
	}
	for _, bookmark := range p.Bookmarks {
		taken[bookmark.Name] = true
	}
	for n := len(p.Takes) + 1; taken[name]; n++ {
		name = fmt.Sprint("Take ", n)
	}
	return name
}
