package document

import (
	"fmt"
	"path/filepath"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// gesture is a slider or a brush that is being held.
type gesture struct {
	key      string // that the latest undo was made for
	revises  bool   // whether it changes the take from its start, and not from the playhead on
	onStage  bool   // whether it leaves the ground and the masks as they are
	runsThen bool   // whether letting go runs the recipe to its end
}

// tried is the take as it was before one value was first changed in it. Each try starts from there,
// so that the old value brings the old bits back, even if it had been steered on the way.
type tried struct {
	key    string
	moment *sim.Checkpoint
	ground
}

// Set changes a value of the recipe. While a run is watched, a stage's value steers it from the next step on. Otherwise the value
// holds from the start, and the take is recomputed from where that matters. Until EndGesture, further changes to the same key belong to the same undo.
func (d *Document) Set(key, value string) {
	// Steering shows only after a step, so the one that is under way may as well end.
	state := d.State()
	d.send(command{key: key, awaited: true, urgent: !state.Running || state.Recomputing, run: func(s *session) { s.set(key, value, false) }})
}

// Adjust is Set for a main control, which is meant for the whole run.
func (d *Document) Adjust(key, value string) {
	d.atOnce(key, func(s *session) { s.set(key, value, true) })
}

// EndGesture says that a slider or a brush has been let go.
func (d *Document) EndGesture() { d.do((*session).endGesture) }

// ChooseMask reads the image of one of sim.MaskNames, even if it has that file already. "" takes the image away.
func (d *Document) ChooseMask(name, path string) {
	d.do(func(s *session) { s.failed(s.chooseMask(name, path)) })
}

func (s *session) set(key, value string, isMain bool) {
	if err := s.trySet(key, value, isMain); err != nil {
		s.notify(Message{Err: err, Key: key})
	}
}

func (s *session) trySet(key, value string, isMain bool) error {
	s.followRecipe()
	recipe, err := s.recipe.With(key, value)
	switch {
	case err != nil || recipe.Get(key) == s.recipe.Get(key):
		return err
	case key == recipes.SizeKey:
		return s.setOutput(value)
	}
	section, _, _ := recipes.LookUp(recipe, key)
	g, isFirst := s.gesture, s.gesture.key != key
	var before mark
	if isFirst {
		label, _ := describe(recipe, key)
		// From coarse to fine, most of a main control acts on levels that are past.
		steers := section.Stage && (!isMain || !recipes.CoarseToFine(recipe))
		before, g = s.mark(label), gesture{key: key, revises: !steers, onStage: section.Stage || section.Name == "scales", runsThen: isMain || section.Name == "scales"}
	}
	if g.revises = g.revises || !s.running || !s.paced || s.goal != nil; g.revises {
		err = s.try(key, value)
	} else {
		err = s.steer(key, value, isFirst)
	}
	if err != nil {
		return err
	}
	if isFirst {
		s.remember(before)
		s.announceTake(before)
	} else {
		s.revise()
	}
	s.gesture = g
	if !section.Stage {
		s.notify(Message{Text: sentences(s.groundNotes())}) // even if empty, as the same drag may have caused a note
	}
	return nil
}

func (s *session) steer(key, value string, isFirst bool) error {
	if err := s.branch(); err != nil {
		return err
	}
	if err := s.engine.Set(key, value); err != nil {
		return err
	}
	s.timeline, s.reel = nil, nil
	s.resetClock()
	if isFirst {
		s.stepNow()
	}
	return nil
}

// try recomputes the take with a value that holds from its start.
func (s *session) try(key, value string) error {
	first := s.tried
	if first.key != key {
		first = tried{key, s.playhead(), s.ground}
	}
	recipe, err := first.recipe.With(key, value)
	if err == nil {
		recipe, err = s.makeRoom(recipe, key)
	}
	var masks []sim.Mask
	if err == nil {
		masks, _, err = s.masksFor(recipe, first.source, noneStale)
	}
	if err == nil {
		err = s.rework(first.moment, recipe, first.source, masks)
	}
	if err == nil {
		s.tried = first
	}
	return err
}

func (s *session) setOutput(size string) error {
	recipe, err := s.recipe.With(recipes.SizeKey, size)
	if err != nil {
		return err
	}
	return s.resize("Output size", recipe, s.sizes.Preview)
}

func (s *session) endGesture() {
	g := s.gesture
	s.gesture = gesture{}
	switch unrun := head(s.playhead()).Progress() == 0; {
	case unrun && g.runsThen && !s.running && checkStages(s.recipe) == nil:
		s.catchUp()
	case unrun && g.key == strokeKey && s.goal == nil:
		s.measureGround()
	}
}

// makeRoom moves the other end of the height range along, if the one that has been set would pass it.
// An elevation model's true low is often above the guessed high, and is typed first.
func (s *session) makeRoom(recipe *sim.Recipe, key string) (*sim.Recipe, error) {
	value, isNumber := recipes.Number(recipe, key)
	values := s.engine.Values()
	low, high := values[recipes.LowKey], values[recipes.HighKey]
	if fixed, ok := recipes.Number(recipe, recipes.HighKey); ok && key == recipes.LowKey {
		low, high = low+fixed-high, fixed
	} else if fixed, ok := recipes.Number(recipe, recipes.LowKey); ok && key == recipes.HighKey {
		low, high = fixed, high+fixed-low
	}
	switch {
	case isNumber && key == recipes.LowKey && value >= high && recipe.Get(recipes.HighKey) != "auto":
		return recipe.With(recipes.HighKey, fmt.Sprint(value+high-low))
	case isNumber && key == recipes.HighKey && value <= low:
		return recipe.With(recipes.LowKey, fmt.Sprint(value-(high-low)))
	}
	return recipe, nil
}

func (s *session) chooseMask(name, path string) (err error) {
	if path != "" {
		if path, err = filepath.Abs(path); err != nil {
			return err
		}
	}
	recipe, err := s.recipe.With(recipes.MaskKey(name), path)
	if err != nil {
		return err
	}
	label := recipes.SectionOf(recipe, recipes.MaskSection(name)).Label + ": Image"
	return s.replaceAll(label, recipe, s.source, func(other string) bool { return other == name })
}
