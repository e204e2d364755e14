package document

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

// start begins a run at the preview's size. After an error the old one is still there.
func (s *session) start(recipe *sim.Recipe, source *sim.Heightmap) (notes []string, err error) {
	if s.recipe == nil || slices.ContainsFunc(sim.MaskNames(), func(name string) bool { return recipe.Get(MaskKey(name)) != s.recipe.Get(MaskKey(name)) }) {
		return s.startAfresh(recipe, source)
	}
	return s.startWith(recipe, source, s.masks)
}

// startAfresh reads the masks' images, which may have been painted on since they were last read.
func (s *session) startAfresh(recipe *sim.Recipe, source *sim.Heightmap) (notes []string, err error) {
	masks, remarks, err := ReadMasks(recipe)
	if err != nil {
		return nil, err
	}
	notes, err = s.startWith(recipe, source, masks)
	return append(remarks, notes...), err
}

func (s *session) startWith(recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) (notes []string, err error) {
	if recipe, err = withWidth(recipe, masks); err != nil {
		return nil, err
	}
	sizes, err := sizesOf(recipe, source, masks, s.sizes.Preview)
	if err == nil {
		err = s.checkRoom(recipe, source, masks, sizes)
	}
	if err != nil {
		return nil, err
	}
	if notes, err = s.engine.Start(sized(recipe, sizes.running), source, masks...); err != nil {
		return nil, err
	}
	s.snapshot, s.ground = nil, ground{recipe: recipe, base: s.base, sizes: sizes, source: source, masks: masks, revision: s.revision}
	first, err := s.present()
	if err != nil {
		return nil, err
	}
	s.low, s.high = first.Range()
	s.breakRecording()
	s.running, s.until, s.paced = s.running && s.paced, 1, true
	s.resetClock()
	// The warning is in the state, where it stays for as long as it holds.
	return slices.DeleteFunc(notes, func(note string) bool { return note == s.engine.Warning() }), nil
}

// replace begins a run that can be undone, and leaves it paused. The news goes before the engine's notes.
func (s *session) replace(label string, recipe *sim.Recipe, source *sim.Heightmap, news ...string) (ok bool) {
	s.busy(makingTerrain)
	before := s.mark(label)
	notes, err := s.start(recipe, source)
	if s.failed(err) {
		return false
	}
	s.running = false
	s.remember(before)
	s.say(append(news, notes...)...)
	return true
}

func (s *session) reset() {
	if s.pause(); s.engine.Progress() > 0 {
		s.replace("Reset", s.recipe, s.source)
	}
}

func (s *session) clear() {
	if s.replace("New", s.options.Recipe, nil) {
		s.base = s.recipe
	}
}

func (s *session) open(path, rawSize string) {
	s.busy("Opening " + filepath.Base(path))
	recipe, err := s.recipeFor(path, rawSize)
	if s.failed(err) {
		return
	}
	source, remarks, err := ReadSource(recipe)
	if errors.Is(err, heightmap.ErrRawSize) {
		s.notify(Message{Err: err, RawFile: path})
		return
	} else if s.failed(err) {
		return
	}
	before, start := s.mark("Open"), s.start
	if IsRecipe(path) {
		start = s.startAfresh
	}
	notes, err := start(recipe, source)
	if s.failed(err) {
		return
	}
	s.running = false
	if source != nil && !IsRecipe(path) && s.failed(s.pinScale()) {
		return
	}
	s.base = s.baseAfterOpening(path)
	s.remember(before)
	s.say(append(append([]string{"Opened " + filepath.Base(path)}, remarks...), notes...)...)
}

// sourceKeys are the values that a heightmap brings with it.
var sourceKeys = []string{SizeKey, "terrain.aspect", "terrain.extent", "terrain.cell", "terrain.height_min", "terrain.height_max"}

// baseAfterOpening leaves the stages' resets as they were, unless a recipe has been opened.
func (s *session) baseAfterOpening(path string) *sim.Recipe {
	if IsRecipe(path) {
		return s.recipe
	}
	base := s.base
	for _, key := range slices.Concat(sourceKeys, []string{"terrain.sea", "terrain.flood"}) {
		base, _ = base.With(key, s.recipe.Get(key)) // a recipe has taken it already
	}
	return base
}

func (s *session) recipeFor(path, rawSize string) (recipe *sim.Recipe, err error) {
	if IsRecipe(path) {
		if recipe, err = ReadRecipe(path); err != nil || rawSize == "" {
			return recipe, err
		}
		return recipe.With("source.raw_size", rawSize)
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	// A preset's flooding suits any map, and a sea level only the one that it was set for.
	pairs := []string{sourceKey, path, "source.raw_size", rawSize, "terrain.fit", "none",
		"terrain.sea", "none", "terrain.flood", presetValue(s.recipe, "terrain.flood")}
	for _, key := range sourceKeys {
		pairs = append(pairs, key, "auto")
	}
	return With(s.recipe, pairs...)
}

// pinScale writes the guessed scale into the recipe. Otherwise each guess follows the other value,
// and a new width would change the heights, where an artist expects it to change the slopes.
func (s *session) pinScale() error {
	keys := []string{"terrain.extent"}
	if s.source.FullScale > 0 {
		keys = append(keys, "terrain.height_min", "terrain.height_max")
	}
	var pairs []string
	values := s.engine.Values()
	for _, key := range keys {
		pairs = append(pairs, key, fmt.Sprint(values[key]))
	}
	recipe, err := With(s.recipe, pairs...)
	if err == nil {
		_, err = s.start(recipe, s.source)
	}
	return err
}
