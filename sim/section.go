package sim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
)

// section is the values under one name. Recipes share them, so they never change once the recipe is built.
type section struct {
	*kind
	name    string
	values  param.Values
	file    string
	given   []string // the keys that have been set, if only to their defaults
	grouped bool     // whether the stage belongs to the nearest group before it
}

func newSection(k *kind, name string) section {
	return section{kind: k, name: name, values: param.Defaults(k.params)}
}

func newStage(p *process.Process) section {
	return newSection(&kind{label: p.Label, help: p.Help, params: slices.Concat([]param.Param{enabledParam}, p.Params), process: p}, p.Name)
}

func (s section) isStage() bool { return s.process != nil || s.kind == groupKind }
func (s section) enabled() bool { return s.values[enabledParam.Key] == 1 }

func (s section) param(key string) (param.Param, error) {
	if i := slices.IndexFunc(s.params, func(p param.Param) bool { return p.Key == fold(key) }); i >= 0 {
		return s.params[i], nil
	}
	var keys []string
	if s.takesFile {
		keys = append(keys, "file")
	}
	for _, p := range s.params {
		if fold(p.Label) == fold(key) {
			return param.Param{}, fmt.Errorf("%s has no key %q; the key of %s is %s", s.name, key, p.Label, p.Key)
		}
		keys = append(keys, p.Key)
	}
	return param.Param{}, fmt.Errorf("%s has no key %q; use one of %s", s.name, key, strings.Join(keys, ", "))
}

// with returns a copy with one value changed.
func (s section) with(key, text string) (section, error) {
	p, err := s.param(key)
	if err != nil {
		return s, err
	}
	s.values = maps.Clone(s.values)
	if err := s.values.Set(p, text); err != nil {
		return s, fmt.Errorf("%s.%s: %w", s.name, p.Key, err)
	}
	s.given = slices.DeleteFunc(slices.Clone(s.given), func(key string) bool { return key == p.Key })
	if fold(text) != param.Auto {
		s.given = append(s.given, p.Key)
	}
	for _, pair := range alternatives {
		if i := slices.Index(pair[:], p.Key); i >= 0 && s.kind == terrainKind && s.has(p.Key) {
			delete(s.values, pair[1-i])
		}
	}
	return s, nil
}

// IsGiven reports whether the recipe's text or [Recipe.With] has set a key of one of its [Recipe.Sections] to anything but "auto".
// It tells a terrain.sea of "none" from one that was left out.
func (r *Recipe) IsGiven(key string) bool {
	i, p, err := r.declaration(key)
	return err == nil && slices.Contains(r.sections[i].given, p.Key)
}

func (s section) isDefault() bool {
	return s.file == "" && maps.Equal(s.values, param.Defaults(s.params))
}

// has reports whether a value is set, and not automatic.
func (s section) has(key string) bool {
	_, ok := s.values[key]
	return ok
}

func (s section) describe() Section {
	d := Section{Name: s.name, Label: s.label, Help: s.help, Stage: s.isStage()}
	if s.process != nil {
		d.Process = s.process.Name
	}
	for _, p := range s.params {
		p.Choices = slices.Clone(p.Choices)
		d.Params = append(d.Params, Param(p))
	}
	return d
}

func (s section) isLike(other section) bool {
	return s.name == other.name && s.process == other.process && s.grouped == other.grouped
}
