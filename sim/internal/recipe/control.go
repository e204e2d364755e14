package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gully/gully/sim/internal/param"
)

// control puts one value of a recipe in front, in an artist's words.
// It holds no value of its own, so the two cannot disagree.
type control struct {
	key, label, help string
	span             param.Values // of its slider: min and max, or neither
}

// Controls describes the main controls, with their full keys.
func (r *Recipe) Controls() (controls []param.Param) {
	for _, c := range r.controls {
		_, p, _ := r.Declaration(c.key)
		p.Key, p.Label, p.Help = c.key, c.label, c.help
		if len(c.span) > 0 {
			p.SliderMin, p.SliderMax = c.span["min"], c.span["max"]
			p.Log = p.Log && p.SliderMin > 0
		}
		controls = append(controls, p)
	}
	return controls
}

func (r *Recipe) parseControls(value any) (controls []control, err error) {
	list, err := asList("control", value)
	if len(list) > maxControls {
		return nil, fmt.Errorf("the recipe has more than %d controls; remove some", maxControls)
	}
	for n, item := range list {
		t, err := asTable("control", item)
		if err != nil {
			return nil, err
		}
		c, err := r.parseControl(t)
		if err != nil {
			return nil, fmt.Errorf("control %d: %w", n+1, err)
		}
		controls = append(controls, c)
	}
	return controls, err
}

func (r *Recipe) parseControl(t table) (c control, err error) {
	text := func(key, otherwise string) string {
		if value, ok := t.take(key); ok {
			return fmt.Sprint(value)
		}
		return otherwise
	}
	full := text("key", "")
	if full == "" {
		return c, errors.New(`it has no key; add one, such as key = "scales.keep"`)
	}
	s, p, err := r.Declaration(full)
	if err != nil {
		return c, err
	}
	c = control{key: s.Name + "." + p.Key, label: text("label", p.Label), help: text("help", p.Help)}
	c.span = param.Values{}
	if err := cmp.Or(CheckText("its label", c.label), CheckText("its help", c.help)); err != nil {
		return c, err
	}
	for _, end := range []string{"min", "max"} {
		if value := text(end, ""); value != "" {
			bound := param.Param{Key: end, Unit: p.Unit, Min: p.Min, Max: p.Max, Whole: p.Whole}
			if err := c.span.Set(bound, value); err != nil {
				return c, fmt.Errorf("%s: %w", end, err)
			}
		}
	}
	switch {
	case len(t) > 0:
		return c, fmt.Errorf("it has no key %q; use key, label, help, min or max",
			slices.Min(slices.Collect(maps.Keys(t))))
	case len(c.span) == 1 || len(c.span) == 2 && c.span["min"] >= c.span["max"]:
		return c, errors.New("its slider needs a min and a greater max; give both, or neither")
	}
	return c, nil
}
