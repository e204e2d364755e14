package document

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// Clear starts again on noise with the default recipe. Like Open, it can be undone.
func (d *Document) Clear() {
	d.do(func(s *session) {
		s.busy(makingTerrain)
		if before := s.mark("New"); !s.failed(s.start(s.options.Recipe, nil, nil)) {
			s.base, s.presetOrigin = s.recipe, presetByDefault
			s.opened(before, s.groundNotes()...)
		}
	})
}

// Open starts again on a project, on a recipe, or on a heightmap with the present stages.
// pairs are keys and values for the recipe, such as how to read a heightmap and its scale.
func (d *Document) Open(path string, pairs ...string) {
	d.do(func(s *session) {
		m := Message{Opened: path}
		s.busy("Opening " + filepath.Base(path))
		if project.Is(path) {
			m.Err = s.openProject(path)
		} else if m.Err = s.open(path, pairs); job.IsAmbiguous(m.Err) {
			m.Ambiguous = path
		}
		s.notify(m)
	})
}

// opened makes new work one undo, with nothing unsaved.
func (s *session) opened(before mark, news ...string) {
	s.remember(before)
	s.file.saved, s.wipe = s.edition, wipe{}
	s.say(news...)
}

func (s *session) open(path string, pairs []string) error {
	before := s.mark("Open")
	recipe, err := recipeFor(s.recipe, path)
	if err == nil && recipes.Is(path) {
		err = checkNames(path, recipe, pairs)
	}
	if err == nil {
		recipe, err = recipes.With(recipe, pairs...)
	}
	if err != nil {
		return err
	}
	opened, err := job.OpenSource(recipe)
	if err != nil {
		return err
	}
	source, origin := opened.Heightmap, presetByArtist
	recipe, seaRemarks := opened.Adapt(recipe)
	if !recipes.Is(path) {
		if recipe, origin, err = s.presetFor(recipe, source); err != nil {
			return err
		}
	}
	isOtherPreset := recipe.Get("preset.name") != s.recipe.Get("preset.name")
	masks, maskRemarks, err := s.masksFor(recipe, source, func(string) bool { return recipes.Is(path) })
	if err == nil {
		err = s.start(recipe, source, masks)
	}
	if err != nil {
		return err
	}
	news := slices.Concat([]string{"Opened " + filepath.Base(path)}, seaRemarks, maskRemarks, s.groundNotes())
	if source != nil && !recipes.Is(path) {
		switch {
		case !job.IsModel(source):
		case origin == presetForModel && isOtherPreset:
			news = append(news, job.ModelRemark)
		case recipe.Get("preset.name") == sim.Presets()[0]:
			news = append(news, "to keep a real landscape's forms and only add gullies, choose the Detail preset")
		}
		if recipe, err = s.pinScale(); err == nil {
			err = s.start(recipe, source, masks)
		}
	}
	s.base, s.presetOrigin = s.baseAfterOpening(recipes.Is(path) || isOtherPreset), origin
	s.opened(before, news...)
	return err
}

// UnusualFiles is the error for a recipe that names files which are not named like heightmaps. Open reads them if it is given Pairs.
type UnusualFiles struct {
	Recipe       string
	Names, Pairs []string
}

func (u *UnusualFiles) Error() string {
	return fmt.Sprintf("%s would read heights from %s, which is not named like a heightmap", filepath.Base(u.Recipe), strings.Join(u.Names, " and "))
}

func checkNames(path string, recipe *sim.Recipe, pairs []string) error {
	u := &UnusualFiles{Recipe: path}
	for _, key := range recipes.FileKeys() {
		if name := recipe.Get(key); name != "" && !slices.Contains(pairs, key) && !recipes.NamesHeightmap(name) {
			u.Names, u.Pairs = append(u.Names, name), append(u.Pairs, key, name)
		}
	}
	if u.Names == nil {
		return nil
	}
	return u
}

// sourceKeys are the values that a heightmap brings with it.
var sourceKeys = append([]string{recipes.SizeKey, "terrain.aspect"}, recipes.ScaleKeys...)

// baseAfterOpening leaves the stages' resets as they were, unless the stages are new.
func (s *session) baseAfterOpening(hasNewStages bool) *sim.Recipe {
	if hasNewStages {
		return s.recipe
	}
	base := s.base
	for _, key := range slices.Concat(sourceKeys, []string{"terrain.sea", "terrain.flood"}) {
		base, _ = base.With(key, s.recipe.Get(key)) // a recipe has taken it already
	}
	return base
}

func recipeFor(present *sim.Recipe, path string) (recipe *sim.Recipe, err error) {
	if recipes.Is(path) {
		return recipes.Read(path)
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	// A preset's flooding suits any map, and a sea level only the one that it was set for.
	pairs := append(recipes.ImportPairs(importing.Options{}), recipes.SourceKey, path, "terrain.fit", "none",
		"terrain.sea", "auto", "terrain.flood", presetValue(present, "terrain.flood"))
	for _, key := range sourceKeys {
		pairs = append(pairs, key, "auto")
	}
	return recipes.With(present, pairs...)
}
