package document

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// Reload reads the source and the masks' images again, or another source if path is not "". The strokes and settings stay.
// pairs are as for Open.
func (d *Document) Reload(path string, pairs ...string) {
	d.do(func(s *session) {
		if err := s.reload(path, pairs); job.IsAmbiguous(err) {
			s.notify(Message{Err: err, Ambiguous: cmp.Or(path, s.recipe.Get(recipes.SourceKey))})
		} else {
			s.failed(err)
		}
	})
}

func (s *session) reload(path string, pairs []string) (err error) {
	s.busy(makingTerrain)
	recipe := s.recipe
	switch {
	case recipes.Is(path) || project.Is(path):
		return fmt.Errorf("%s is no heightmap; use Open for it", filepath.Base(path))
	case path == "" && s.source == nil && len(s.masks) == 0:
		return errors.New("the terrain is noise, and no mask has an image, so there is nothing to reload")
	case path != "":
		recipe, err = withOtherSource(recipe, path)
	}
	for _, key := range recipes.FileKeys() {
		if err == nil {
			recipe, err = recipe.With(key, job.Locate(s.file.path, recipe.Get(key)))
		}
	}
	if err == nil {
		recipe, err = recipes.With(recipe, pairs...)
	}
	if err != nil {
		return err
	}
	isOther := path != "" && recipe.Get(recipes.SourceKey) != s.recipe.Get(recipes.SourceKey)
	reading := recipe
	if isOther && len(pairs) == 0 { // the scale was given for the old file, and does not vouch for this one
		reading = withOwnScale(recipe, &sim.Heightmap{CellSize: 1})
	}
	opened, err := job.OpenSource(reading)
	if _, missing := os.Stat(recipe.Get(recipes.SourceKey)); err != nil && path == "" && errors.Is(missing, fs.ErrNotExist) {
		return fmt.Errorf("the source, %s, is gone, so the terrain stays as it is; if it has moved, choose File > Replace Source", recipe.Get(recipes.SourceKey))
	} else if err != nil {
		return err
	}
	source := opened.Heightmap
	if isOther && len(pairs) == 0 {
		recipe = withOwnScale(recipe, source)
	}
	recipe, remarks := opened.AdaptReplacing(recipe, s.source)
	label, news := "Reload", "Reloaded "+filepath.Base(cmp.Or(recipe.Get(recipes.SourceKey), "the masks"))
	if isOther {
		label, news = "Replace Source", "The source is now "+filepath.Base(path)
	}
	var gone []string // a project may have come from another machine
	for _, m := range s.masks {
		if _, err := os.Stat(recipe.Get(recipes.MaskKey(m.Name))); err != nil {
			gone, remarks = append(gone, m.Name), append(remarks, fmt.Sprintf("the %s mask's file is gone, so its image stays as it was", m.Name))
		}
	}
	isThere := func(mask string) bool { return !slices.Contains(gone, mask) }
	return s.replaceAll(label, recipe, source, isThere, append([]string{news}, remarks...)...)
}

// withOtherSource drops the settings that were for the old file, but for the layout if the new one is of its kind.
func withOtherSource(recipe *sim.Recipe, path string) (_ *sim.Recipe, err error) {
	old, options := recipe.Get(recipes.SourceKey), recipes.ImportOf(recipe)
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	switch {
	case old == "":
		return recipeFor(recipe, path)
	case path == old:
	case strings.EqualFold(filepath.Ext(path), filepath.Ext(old)):
		options = importing.Options{Decoding: importing.Decoding{RawSize: options.RawSize, RawType: options.RawType, ByteOrder: options.ByteOrder}}
	default:
		options = importing.Options{}
	}
	return recipes.With(recipe, append(recipes.ImportPairs(options), recipes.SourceKey, path)...)
}

// withOwnScale drops the width and the heights that were set for another file, where source has its own.
func withOwnScale(recipe *sim.Recipe, source *sim.Heightmap) *sim.Recipe {
	var pairs []string
	if source.CellSize > 0 {
		pairs = append(pairs, recipes.WidthKey, "auto", recipes.CellKey, "auto")
	}
	if hasMetres(source) {
		pairs = append(pairs, recipes.LowKey, "auto", recipes.HighKey, "auto")
	}
	recipe, _ = recipes.With(recipe, pairs...) // these are always allowed
	return recipe
}
