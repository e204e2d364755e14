package document

import (
	"fmt"
	"path/filepath"

	"github.com/gully/gully/sim"
)

// gesture is a slider that is being held.
type gesture struct {
	key      string // that the latest undo was made for
	rerun    bool   // whether letting go runs the recipe from the start
	deferred bool   // whether the engine has yet to hear of the value
}

// Set changes a value of the recipe: a stage's from the next step on, and any other by starting again on the new ground.
// Until EndGesture, further changes to the same key belong to the same undo.
func (d *Document) Set(key, value string) {
	d.send(command{key: key, run: func(s *session) { s.set(key, value, false) }})
}

// Adjust is Set for a main control, whose effect on the whole run EndGesture then shows.
func (d *Document) Adjust(key, value string) {
	d.send(command{key: key, run: func(s *session) { s.set(key, value, true) }})
}

// EndGesture says that a slider has been let go. If its effect would not show otherwise, the run starts again at full speed.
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
	recipe, err := s.recipe.With(key, value)
	switch {
	case err != nil || recipe.Get(key) == s.recipe.Get(key):
		return err
	case key == SizeKey:
		return s.setOutput(value)
	}
	if recipe, err = s.makeRoom(recipe, key); err != nil {
		return err
	}
	section, _, _ := LookUp(recipe, key)
	g := s.gesture
	var before mark
	if g.key != key {
		label, _ := describe(recipe, key)
		before, g = s.mark(label), gesture{key: key, rerun: s.needsRerun(section, isMain) && checkStages(recipe) == nil}
	}
	// The ground follows its sliders. Other values leave the old result in sight until the new one can begin.
	g.deferred = g.rerun && section.Name != "terrain" && section.Name != "noise"
	var notes []string
	switch {
	case g.deferred:
	case section.Stage:
		err = s.setStage(key, value)
	default:
		s.busy(makingTerrain)
		if notes, err = s.start(recipe, s.source); err == nil {
			recipe = s.recipe
		}
	}
	if err != nil {
		return err
	}
	if s.recipe, s.running = recipe, s.running && !g.rerun; s.gesture.key != key {
		s.remember(before)
	}
	if s.gesture = g; !section.Stage {
		s.notify(Message{Text: sentences(notes)}) // even if empty, as the same drag may have caused a note
	}
	return nil
}

func (s *session) setOutput(size string) error {
	recipe, err := s.recipe.With(SizeKey, size)
	if err != nil {
		return err
	}
	return s.resize("Output size", recipe, s.sizes.Preview)
}

// needsRerun reports whether a change to a section shows only in a new run, and the artist expects to see it.
// From coarse to fine, most values act on levels that are past.
func (s *session) needsRerun(section sim.Section, isMain bool) bool {
	watching, progress := s.running && s.paced, s.engine.Progress()
	switch plain := !CoarseToFine(s.recipe); {
	case plain && section.Stage && (watching || s.catchingUp):
		return false
	case isMain, s.catchingUp, section.Name == "scales":
		return true
	case plain:
		return false
	case section.Stage:
		return progress == 1 && !watching
	}
	return progress > 0 && !watching
}

func (s *session) endGesture() {
	g := s.gesture
	if s.gesture = (gesture{}); g.deferred {
		s.busy(makingTerrain)
		notes, err := s.start(s.recipe, s.source)
		if err != nil {
			s.travel(&s.history.past, new(marks), "Undid")
			s.notify(Message{Err: err, Key: g.key})
			return
		}
		s.say(notes...)
	}
	if g.rerun {
		s.catchUp()
	}
}

// makeRoom moves the other end of the height range along, if the one that has been set would pass it.
// An elevation model's true low is often above the guessed high, and is typed first.
func (s *session) makeRoom(recipe *sim.Recipe, key string) (*sim.Recipe, error) {
	const lowKey, highKey = "terrain.height_min", "terrain.height_max"
	value, isNumber := number(recipe, key)
	values := s.engine.Values()
	low, high := values[lowKey], values[highKey]
	switch {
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
		s.running = s.running && (s.paced || s.catchingUp)
		s.snapshot = nil
		s.resetClock()
	}
	return nil
}

func (s *session) chooseMask(name, path string) (err error) {
	if path != "" {
		if path, err = filepath.Abs(path); err != nil {
			return err
		}
	}
	recipe, err := s.recipe.With(MaskKey(name), path)
	if err != nil {
		return err
	}
	section := SectionOf(recipe, MaskSection(name))
	before, rerun := s.mark(section.Label+": Image"), s.needsRerun(section, false)
	s.busy(makingTerrain)
	notes, err := s.startAfresh(recipe, s.source)
	if err != nil {
		return err
	}
	s.remember(before)
	if s.say(notes...); rerun {
		s.catchUp()
	}
	return nil
}
