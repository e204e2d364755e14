package history

import (
	"fmt"

	"github.com/gully/gully/internal/limits"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/stroke"
)

// maxEdits bounds a take. It may rise, but never fall.
const maxEdits = 1 << 20

var errTooManyEdits = fmt.Errorf("a take holds at most %d edits, in %d MiB; export the terrain, and go on from that",
	maxEdits, limits.LogBytes>>20)

// Edit is a stroke, or else a new value. It has been checked, and never changes.
type Edit struct {
	At         schedule.Position
	Key, Value string // as the recipe spells them
	Stroke     *stroke.Stroke
	bytes      int // the most that it takes up in a log
}

// StrokeEdit checks a stroke, which it takes over.
func StrokeEdit(at schedule.Position, s *stroke.Stroke) (*Edit, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	return &Edit{At: at, Stroke: s, bytes: loggedEdit{Stroke: s}.bytes()}, nil
}

// NewStroke is StrokeEdit at a moment, whose recipe must have the mask that the stroke paints. That is not asked of a
// log, which keeps the strokes of masks that have been removed.
func (m *Moment) NewStroke(s *stroke.Stroke) (*Edit, error) {
	change, err := StrokeEdit(m.At, s)
	if err != nil || s.Tool != stroke.NamedMask {
		return change, err
	}
	switch section, _ := m.Recipe.Section(s.Name); {
	case section.Kind != nil:
		return nil, fmt.Errorf("%s is an object, and cannot be painted; paint a mask that has a rule of it", s.Name)
	case !section.IsMask:
		return nil, fmt.Errorf("the recipe has no mask %q to paint; add it, or correct the name", s.Name)
	}
	return change, nil
}

// ValueEdit checks a value. The edit fits any recipe with the stages of this one.
func ValueEdit(at schedule.Position, r *recipe.Recipe, key, text string) (*Edit, error) {
	section, p, err := r.Declaration(key)
	values := param.Values{}
	if err == nil && section.IsLive(p.Key) && recipe.CheckText(key, text) == nil && values.Set(p, text) == nil {
		change := &Edit{At: at, Key: section.Name + "." + p.Key, Value: values.Text(p)}
		change.bytes = loggedEdit{Key: change.Key, Value: change.Value}.bytes()
		return change, nil
	}
	if _, err := r.With(key, text); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%s shapes the ground, and cannot change during a run; start again with it", key)
}

// IsValue reports an edit that is no stroke.
func (e *Edit) IsValue() bool { return e.Stroke == nil }

func (e *Edit) movedTo(at schedule.Position) *Edit {
	moved := *e
	moved.At = at
	return &moved
}

// paints reports a stroke on the named mask of that name.
func (e *Edit) paints(name string) bool {
	return !e.IsValue() && e.Stroke.Tool == stroke.NamedMask && e.Stroke.Name == name
}

func (e *Edit) equals(other *Edit) bool {
	return e.At == other.At && e.Key == other.Key && e.Value == other.Value && e.Stroke.Equals(other.Stroke)
}

func bytesOf(edits []*Edit) (sum int) {
	for _, change := range edits {
		sum += change.bytes
	}
	return sum
}

// withEdits returns a recipe with the last value that the edits give to each key.
func withEdits(r *recipe.Recipe, edits ...*Edit) *recipe.Recipe {
	last := map[string]string{}
	for _, change := range edits {
		if change.IsValue() {
			last[change.Key] = change.Value
		}
	}
	return withValues(r, last)
}

// withValues sets values that are known to fit, and that do not depend on each other.
func withValues(r *recipe.Recipe, values map[string]string) *recipe.Recipe {
	for key, value := range values {
		r, _ = r.With(key, value)
	}
	return r
}
