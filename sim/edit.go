package sim

import (
	"fmt"
	"slices"

	"github.com/gully/gully/sim/internal/param"
)

// edit is a stroke, or else a new value. It has been checked, and never changes.
type edit struct {
	at         position
	key, value string // as the recipe spells them
	stroke     *Stroke
	bytes      int // the most that it takes up in a log
}

func strokeEdit(at position, stroke *Stroke) (*edit, error) {
	if err := stroke.check(); err != nil {
		return nil, err
	}
	return &edit{at: at, stroke: stroke, bytes: loggedEdit{Stroke: stroke}.bytes()}, nil
}

// valueEdit returns an edit that fits any recipe with the stages of this one.
func valueEdit(at position, recipe *Recipe, key, text string) (*edit, error) {
	i, p, err := recipe.declaration(key)
	if values := (param.Values{}); err == nil && isLive(i, p.Key) && checkText(key, text) == nil && values.Set(p, text) == nil {
		key, text = recipe.sections[i].name+"."+p.Key, values.Text(p)
		return &edit{at: at, key: key, value: text, bytes: loggedEdit{Key: key, Value: text}.bytes()}, nil
	}
	if _, err := recipe.With(key, text); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%s shapes the ground, and cannot change during a run; start again with it", key)
}

// isLive reports whether a value of the section at some place in a recipe can change during a run.
func isLive(section int, key string) bool {
	return section >= firstStage || section == scalesSection && !slices.Contains([]string{"enabled", "feature_size", "feature_count"}, key)
}

func (a *edit) isValue() bool { return a.stroke == nil }

func (a *edit) movedTo(at position) *edit {
	moved := *a
	moved.at = at
	return &moved
}

func (a *edit) equals(b *edit) bool {
	if a == b {
		return true
	}
	if a.at != b.at || a.key != b.key || a.value != b.value || (a.stroke == nil) != (b.stroke == nil) {
		return false
	}
	s, t := a.stroke, b.stroke
	return s == t || s.Tool == t.Tool && s.Erase == t.Erase && s.Radius == t.Radius && s.Strength == t.Strength && s.Falloff == t.Falloff &&
		s.Rugged == t.Rugged && slices.Equal(s.Dabs, t.Dabs)
}

func bytesOf(edits []*edit) (sum int) {
	for _, change := range edits {
		sum += change.bytes
	}
	return sum
}

// withEdits returns the recipe with the last value that the edits give to each key.
func (r *Recipe) withEdits(edits []*edit) *Recipe {
	last := map[string]string{}
	for _, change := range edits {
		if change.isValue() {
			last[change.key] = change.value
		}
	}
	return r.withLive(last)
}

// withLive sets values that are known to fit, and that do not depend on each other.
func (r *Recipe) withLive(values map[string]string) *Recipe {
	for key, value := range values {
		r, _ = r.With(key, value)
	}
	return r
}
