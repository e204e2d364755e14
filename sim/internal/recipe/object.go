package recipe

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/param"
)

var shownParam = param.Param{Key: enabledParam.Key, Label: "Shown", Switch: true, Max: 1, Default: 1,
	Help: "Whether the object is there: a hidden one changes nothing, and is black as a mask."}

// objectParams has those of each kind, with the ones that a preset fills in.
var objectParams = func() map[*layout.Kind][]param.Param {
	all := map[*layout.Kind][]param.Param{}
	for _, kind := range layout.Kinds {
		all[kind] = slices.Concat([]param.Param{shownParam}, kind.Params, borrowedParams(kind))
	}
	return all
}()

// NewObject returns an object that is named after its kind, and has no points yet.
func NewObject(kind *layout.Kind) Section {
	s := Section{Name: kind.Name, Label: kind.Label, Help: kind.Help, Params: objectParams[kind], Kind: kind}
	switch kind {
	case layout.Stamp:
		s.TextKeys = []string{FileKey, PresetKey}
	case layout.Region:
		s.TextKeys = []string{PresetKey}
	}
	return s.withDefaults()
}

// Object is for a section that has a Kind.
func (s Section) Object() layout.Object {
	return layout.Object{Name: s.Name, Kind: s.Kind, Knots: s.Knots, Values: s.Values}
}

// shapesGround reports an object that is in the ground that erodes, and is not hidden.
func (s Section) shapesGround() bool { return s.Kind != nil && s.Kind.ShapesGround && s.Enabled() }

// Objects lists those that are not hidden, in order.
func (r *Recipe) Objects() (objects []layout.Object) {
	for _, s := range r.layout {
		if s.Kind != nil && s.Enabled() {
			objects = append(objects, s.Object())
		}
	}
	return objects
}

// AddObject appends an object, and gives its name. If name is "", it is named after its kind.
// pairs are keys, each followed by its value.
func (r *Recipe) AddObject(kind, name string, knots []layout.Knot, pairs ...string) (*Recipe, string, error) {
	k, err := layout.FindKind(Fold(kind))
	if err != nil {
		return nil, "", err
	}
	changed, s, err := r.withNew(r.unlikeOthers(NewObject(k)), name, k.Name)
	if err != nil {
		return nil, "", err
	}
	if *s, err = s.withKnots(knots); err != nil {
		return nil, "", err
	}
	name = s.Name
	if len(pairs)%2 != 0 {
		return nil, "", fmt.Errorf("%s.%s has no value", name, pairs[len(pairs)-1])
	}
	changed, err = changed.checkLayout()
	for i := 0; i < len(pairs) && err == nil; i += 2 {
		changed, err = changed.With(name+"."+pairs[i], pairs[i+1])
	}
	return changed, name, err
}

// unlikeOthers gives a new object the seed after that of the last of its kind, or the two would be twins.
func (r *Recipe) unlikeOthers(s Section) Section {
	if r.IsNone() || !s.Has(seedKey) {
		return s
	}
	for _, other := range slices.Backward(r.layout) {
		if other.Kind == s.Kind {
			s.Values[seedKey] = float64(uint32(other.Values[seedKey]) + 1)
			break
		}
	}
	return s
}

func (s Section) withKnots(knots []layout.Knot) (_ Section, err error) {
	if s.Knots, err = s.Kind.Tidy(knots); err != nil {
		return s, fmt.Errorf("%s: %w", s.Name, err)
	}
	return s, nil
}

func (s Section) withPointsText(text string) (Section, error) {
	return s.withPoints(decodeList(text))
}

// withPoints takes a list of points from TOML, or one point alone.
func (s Section) withPoints(value any) (Section, error) {
	list, isList := value.([]any)
	if _, isPoint := asKnot(value); isPoint {
		list = []any{value}
	} else if !isList {
		return s, fmt.Errorf("%s has no list of points; write it like points = [[1000, 900], [1500, 950]]", s.Name)
	}
	knots := make([]layout.Knot, len(list))
	for i, item := range list {
		var ok bool
		if knots[i], ok = asKnot(item); !ok {
			return s, fmt.Errorf("%s: point %d is not two or three numbers; write it like [1000, 900]", s.Name, i+1)
		}
	}
	return s.withKnots(knots)
}

func asKnot(value any) (_ layout.Knot, ok bool) {
	items, _ := value.([]any)
	var numbers [3]float64
	if len(items) < 2 || len(items) > len(numbers) {
		return layout.Knot{}, false
	}
	for i, item := range items {
		switch number := item.(type) {
		case int64:
			numbers[i] = float64(number)
		case float64:
			numbers[i] = number
		default:
			return layout.Knot{}, false
		}
	}
	at := layout.Point{East: numbers[0], South: numbers[1]}
	return layout.Knot{Point: at, Height: numbers[2], HasHeight: len(items) == 3}, true
}

// FormatKnots returns points as a recipe has them.
func FormatKnots(knots []layout.Knot) string {
	number := func(value float64) string {
		if math.Abs(value) < 1e-4 && value != 0 { // which would take many digits
			return strconv.FormatFloat(value, 'e', -1, 64)
		}
		return strconv.FormatFloat(value+0, 'f', -1, 64)
	}
	points := make([]string, len(knots))
	for i, k := range knots {
		points[i] = "[" + number(k.East) + ", " + number(k.South)
		if k.HasHeight {
			points[i] += ", " + number(k.Height)
		}
		points[i] += "]"
	}
	return listOf(points)
}

// parseObjects adds the tables of [[object]] to a recipe that is being built.
func (r *Recipe) parseObjects(value any) error {
	list, err := asList("object", value)
	if len(list) > maxObjects {
		return errTooManyObjects
	}
	for n, item := range list {
		t, err := asTable("object", item)
		if err != nil {
			return err
		}
		word, ok := t.take("kind")
		if !ok {
			return fmt.Errorf(`object %d has no kind; add one, such as kind = "peak"`, n+1)
		}
		kind, err := layout.FindKind(Fold(fmt.Sprint(word)))
		if err != nil {
			return fmt.Errorf("object %d: %w", n+1, err)
		}
		s := r.unlikeOthers(NewObject(kind))
		if s.Name, err = r.nameFrom(t, kind.Name, list); err != nil {
			return err
		}
		points, _ := t.take(PointsKey)
		if s, err = s.withPoints(points); err != nil {
			return err
		}
		if err := s.setAll(t, ""); err != nil {
			return err
		}
		r.layout = append(r.layout, s)
	}
	return err
}

// nameFrom takes the name from the table of an object or a mask. If it has none, it is named after what it is,
// with a number that no other table of its list has asked for.
func (r *Recipe) nameFrom(t table, what string, list []any) (string, error) {
	if name, ok := t.take("name"); ok {
		return Fold(fmt.Sprint(name)), r.checkName(Fold(fmt.Sprint(name)), what)
	}
	taken := map[string]bool{}
	for _, s := range r.layout {
		taken[s.Name] = true
	}
	for _, item := range list {
		other, _ := item.(map[string]any)
		if name, ok := other["name"].(string); ok {
			taken[Fold(name)] = true
		}
	}
	name := what
	for n := 2; taken[name]; n++ {
		name = what + strconv.Itoa(n)
	}
	return name, nil
}
