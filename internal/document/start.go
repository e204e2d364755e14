package document

import (
	"context"
	"fmt"
	"slices"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// newGround settles the sizes. The recipe has the output's.
func (s *session) newGround(recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) (g ground, err error) {
	g = s.ground
	if g.recipe, err = withWidth(recipe, masks); err != nil {
		return g, err
	}
	g.source, g.masks = source, masks
	if g.sizes, err = sizesOf(g.recipe, source, masks, s.sizes.Preview); err != nil {
		return g, err
	}
	return g, s.checkRoom(g.recipe, source, masks, g.sizes)
}

// start begins new work, with one take that has not run. After an error the old work is still there.
func (s *session) start(recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) error {
	g, err := s.newGround(recipe, source, masks)
	if err != nil {
		return err
	}
	if err = s.engine.Start(sized(g.recipe, g.sizes.running), source, masks...); err != nil {
		return err
	}
	s.work = work{take: take{id: int(s.stamp()), name: "Take 1", ground: g}, edition: s.stamp(), file: &projectFile{}}
	s.seeker, s.running, s.history.unsaved = seeker{}, false, 0
	s.timeline, s.snapshot, s.derived, s.notes = nil, nil, nil, ""
	s.measureGround()
	s.breakRecording()
	return nil
}

// measureGround takes the engine's terrain for the one that the take starts from.
func (s *session) measureGround() {
	if first, err := s.present(); err == nil {
		s.low, s.high = first.Range()
	}
}

// rework recomputes a moment of the present take with another recipe, source or masks. After an error the take is as it was.
func (s *session) rework(moment *sim.Checkpoint, recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) error {
	g, err := s.newGround(recipe, source, masks)
	if err != nil {
		return err
	}
	if moment, err = moment.Revised(sized(g.recipe, g.sizes.running), source, masks...); err != nil {
		return err
	}
	isNew := source != s.source || !sameGround(g.recipe, s.recipe)
	s.ground = g
	s.seek(moment, nil, firstLook)
	if isNew {
		s.visitStart()
	}
	_ = s.boardGoal() // for the engine's notes and values; recompute goes on from there
	return nil
}

// visitStart measures the ground of the goal's take, and leaves the engine there.
func (s *session) visitStart() {
	s.store(leaving)
	s.snapshot, s.boarded, s.history.unsaved = nil, false, 0
	if !s.failed(s.engine.Restore(context.Background(), s.goal.At(0))) {
		s.measureGround()
		s.sketch(0)
	}
	s.snapshot = nil
}

// sameGround reports whether two recipes make the same heights of a source.
func sameGround(a, b *sim.Recipe) bool {
	return a == b || !slices.ContainsFunc(a.Sections(), func(s sim.Section) bool {
		return (s.Name == "terrain" || s.Name == "noise") &&
			slices.ContainsFunc(s.Params, func(p sim.Param) bool { return a.Get(s.Name+"."+p.Key) != b.Get(s.Name+"."+p.Key) })
	})
}

// groundNotes say what the engine has had to assume. The warning is in the state, where it stays for as long as it holds.
func (s *session) groundNotes() []string { return groundNotesOf(s.engine) }

func groundNotesOf(engine *sim.Engine) []string {
	warning := engine.WhySlow()
	return slices.DeleteFunc(engine.Notes(), func(note string) bool { return note == warning })
}

// replace recomputes the take with another recipe, as one undo. Its strokes stay.
func (s *session) replace(label string, recipe *sim.Recipe) (ok bool) {
	return !s.failed(s.replaceAll(label, recipe, s.source, noneStale))
}

// replaceAll is replace with another source, and with the stale masks read again. It says the news first.
func (s *session) replaceAll(label string, recipe *sim.Recipe, source *sim.Heightmap, stale func(mask string) bool, news ...string) error {
	s.busy(makingTerrain)
	before := s.mark(label)
	masks, remarks, err := s.masksFor(recipe, source, stale)
	if err != nil {
		return err
	}
	if err := s.rework(s.playhead(), recipe, source, masks); err != nil {
		return err
	}
	s.remember(before)
	s.say(slices.Concat(news, remarks, s.groundNotes())...)
	return nil
}

// pinScale writes the guessed scale into the recipe. Otherwise each guess follows the other value,
// and a new width would change the heights, where an artist expects it to change the slopes.
func (s *session) pinScale() (*sim.Recipe, error) {
	var keys []string
	if s.source.CellSize == 0 && s.recipe.Get(recipes.CellKey) == "auto" {
		keys = append(keys, recipes.WidthKey)
	}
	if !hasMetres(s.source) {
		keys = append(keys, recipes.LowKey, recipes.HighKey)
	}
	var pairs []string
	values := s.engine.Values()
	for _, key := range keys {
		pairs = append(pairs, key, fmt.Sprint(values[key]))
	}
	return recipes.With(s.recipe, pairs...)
}

func hasMetres(source *sim.Heightmap) bool {
	return source.FullScale == 0 || source.Black != source.White
}
