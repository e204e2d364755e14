package document

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

// start begins a run. After an error the old one is still there.
func (s *session) start(recipe *sim.Recipe, source *sim.Heightmap) (notes []string, err error) {
	masks, remarks, err := s.masksFor(recipe)
	if err != nil {
		return nil, err
	}
	if notes, err = s.engine.Start(recipe, source, masks...); err != nil {
		return nil, err
	}
	notes = append(remarks, notes...)
	s.snapshot, s.ground = nil, ground{source: source, masks: masks}
	first, err := s.present()
	if err != nil {
		return nil, err
	}
	s.low, s.high = first.Range()
	s.breakRecording()
	s.until, s.paced = 1, true
	s.resetClock()
	// The warning is in the state, where it stays for as long as it holds.
	return slices.DeleteFunc(notes, func(note string) bool { return note == s.engine.Warning() }), nil
}

// masksFor reads a recipe's masks, unless the present run has the same files.
func (s *session) masksFor(recipe *sim.Recipe) (masks []sim.Mask, remarks []string, err error) {
	differs := func(name string) bool { return recipe.Get(MaskKey(name)) != s.engine.Recipe().Get(MaskKey(name)) }
	if s.masks == nil || slices.ContainsFunc(sim.MaskNames(), differs) {
		return ReadMasks(recipe)
	}
	return s.masks, nil, nil
}

// replace begins a run that can be undone, and leaves it paused. The news goes before the engine's notes.
func (s *session) replace(label string, recipe *sim.Recipe, source *sim.Heightmap, news ...string) (ok bool) {
	s.busy("Making the terrain")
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
	if s.running = false; s.engine.Progress() > 0 {
		s.replace("Reset", s.engine.Recipe(), s.source)
	}
}

func (s *session) clear() { s.replace("New", s.options.Recipe, nil) }

func (s *session) set(key, value string) {
	if err := s.trySet(key, value); err != nil {
		s.notify(Message{Err: err, Key: key})
	}
}

func (s *session) trySet(key, value string) error {
	old := s.engine.Recipe()
	recipe, err := old.With(key, value)
	if err != nil || recipe.Get(key) == old.Get(key) {
		return err
	}
	if recipe, err = s.makeRoom(recipe, key); err != nil {
		return err
	}
	label, isStage := describe(recipe, key)
	var before mark
	if s.gesture != key {
		before = s.mark(label)
	}
	var notes []string
	if isStage {
		err = s.setStage(key, value)
	} else {
		s.busy("Making the terrain")
		s.running = s.running && s.paced
		notes, err = s.start(recipe, s.source)
	}
	if err != nil {
		return err
	}
	if s.gesture != key {
		s.remember(before)
		s.gesture = key
	}
	if !isStage {
		s.notify(Message{Text: sentences(notes)}) // even if empty, as the same drag may have caused a note
	}
	return nil
}

// makeRoom moves the other end of the height range along, if the one that has been set would pass it.
// An elevation model's true low is often above the guessed high, and is typed first.
func (s *session) makeRoom(recipe *sim.Recipe, key string) (*sim.Recipe, error) {
	const lowKey, highKey = "terrain.height_min", "terrain.height_max"
	value, err := strconv.ParseFloat(recipe.Get(key), 64)
	values := s.engine.Values()
	low, high := values[lowKey], values[highKey]
	switch isNumber := err == nil; {
	case isNumber && key == lowKey && value >= high && recipe.Get(highKey) != "auto":
		return recipe.With(highKey, fmt.Sprint(value+high-low))
	case isNumber && key == highKey && value <= low:
		return recipe.With(lowKey, fmt.Sprint(value-(high-low)))
	}
	return recipe, nil
}

func (s *session) setStage(key, value string) error {
	was := s.engine.Progress()
	if err := s.engine.Set(key, value); err != nil {
		return err
	}
	// More or less work to come moves the progress, and with it the point where a step ends.
	progress := s.engine.Progress()
	s.steered = s.steered || was > 0
	if s.stale = !s.running && progress == 1; progress != was {
		s.running = s.running && s.paced
		s.snapshot = nil
		s.resetClock()
	}
	return nil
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
	before := s.mark("Open")
	if IsRecipe(path) {
		s.masks = nil // its images may have been painted on since they were read
	}
	notes, err := s.start(recipe, source)
	if s.failed(err) {
		return
	}
	s.running = false
	if source != nil && !IsRecipe(path) && s.failed(s.pinScale()) {
		return
	}
	s.remember(before)
	s.say(append(append([]string{"Opened " + filepath.Base(path)}, remarks...), notes...)...)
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
	pairs := []string{"source.file", path, "source.raw_size", rawSize, "terrain.fit", "none", "terrain.sea", "none"}
	for _, key := range []string{"size", "aspect", "extent", "cell", "height_min", "height_max"} {
		pairs = append(pairs, "terrain."+key, "auto")
	}
	return With(s.engine.Recipe(), pairs...)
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
	recipe, err := With(s.engine.Recipe(), pairs...)
	if err == nil {
		_, err = s.start(recipe, s.source)
	}
	return err
}
