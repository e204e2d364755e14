// Package layout has the objects that an artist places on the map, and their geometry in metres.
// Its subpackages turn them into heights.
package layout

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/limits"
	"github.com/gully/gully/sim/internal/param"
)

// Shape says what an object's points are.
type Shape string

// The shapes.
const (
	Single  Shape = "point"
	Line    Shape = "line"
	Outline Shape = "outline"
)

// Kind declares one sort of object.
type Kind struct {
	Name, Label, Help string
	Shape             Shape
	Params            []param.Param
	// TakesHeights is set if a point may have a third number.
	TakesHeights bool
	// ShapesGround is set if the object is in the ground that erodes. Others can change without a new run.
	ShapesGround bool
}

// Kinds are in the order in which the editor offers them.
var Kinds = []*Kind{Peak, Ridge, Plateau, Basin, Stamp, Pad, Road, River, Lake, Region}

// FindKind takes a name in lower case. Its error lists those that there are.
func FindKind(name string) (*Kind, error) {
	var names []string
	for _, k := range Kinds {
		if k.Name == name {
			return k, nil
		}
		names = append(names, k.Name)
	}
	return nil, fmt.Errorf("there is no kind of object %.40q; use one of %s", name, strings.Join(names, ", "))
}

// Region is only a mask.
var Region = &Kind{
	Name: "region", Label: "Region", Shape: Outline,
	Help: "An area that stages can keep to, or that erodes as another preset does.",
	Params: []param.Param{
		{Key: "feather", Label: "Feather", Unit: "m", Max: 1e6, SliderMax: 2000, Default: 200,
			Help: "The width of the band along the outline in which the region fades out."},
		rounded(false),
	},
}

func rounded(usually bool) param.Param {
	p := param.Param{Key: "rounded", Label: "Rounded", Switch: true, Max: 1,
		Help: "Whether the outline is a smooth curve through its points, or has straight sides."}
	if usually {
		p.Default = 1
	}
	return p
}

// height declares a height above zero, with what it is if it is not given.
func height(help, auto string) param.Param {
	return param.Param{Key: "height", Label: "Height", Unit: "m", Min: -grid.MaxMetres, Max: grid.MaxMetres,
		SliderMax: 3000, Auto: auto, Help: help}
}

// Knot is one of the points that an object is given.
type Knot struct {
	Point
	Height    float64
	HasHeight bool
}

// Object is one thing on the map. It never changes.
type Object struct {
	Name   string
	Kind   *Kind
	Knots  []Knot
	Values param.Values
}

// OfKind lists those objects that are of some kinds, in their order.
func OfKind(objects []Object, kinds ...*Kind) (some []Object) {
	for _, o := range objects {
		if slices.Contains(kinds, o.Kind) {
			some = append(some, o)
		}
	}
	return some
}

// Path returns an object's line or outline, and the place in its points of each knot.
func (o Object) Path() (_ *Path, knots []int) {
	points := make([]Point, len(o.Knots))
	for i, k := range o.Knots {
		points[i] = k.Point
	}
	closed := o.Kind.Shape == Outline
	if o.Kind.Shape == Line || o.Values["rounded"] == 1 {
		points, knots = Curve(points, closed)
		return NewPath(points), knots
	}
	if closed {
		points = append(points, points[0])
	}
	for i := range points {
		knots = append(knots, i)
	}
	return NewPath(points), knots
}

// The limits on an object's points. They may rise, but never fall.
const (
	MaxKnots = limits.ObjectPoints
	farthest = 1e8 // metres from the map's corner
)

// Tidy checks the points of an object. It leaves out any that is within a millimetre of the one before, and the end of
// an outline that comes back to its start.
func (k *Kind) Tidy(given []Knot) (knots []Knot, err error) {
	repeats := func(a, b Knot) bool { return a.Distance(b.Point) < 0.001 }
	for i, knot := range given {
		switch {
		case !(math.Abs(knot.East) <= farthest && math.Abs(knot.South) <= farthest && math.Abs(knot.Height) <= grid.MaxMetres):
			return nil, fmt.Errorf("point %d is out of range; give metres from the map's north-west corner", i+1)
		case knot.HasHeight && !k.TakesHeights:
			return nil, fmt.Errorf("point %d has a third number, which a %s has no use for; give [east, south]",
				i+1, k.Name)
		case i == 0 || !repeats(knot, knots[len(knots)-1]):
			knots = append(knots, knot)
		}
	}
	for k.Shape == Outline && len(knots) > 1 && repeats(knots[0], knots[len(knots)-1]) {
		knots = knots[:len(knots)-1]
	}
	switch count := len(knots); {
	case count > MaxKnots:
		return nil, fmt.Errorf("it has %d points, and the limit is %d; simplify it, or split it", count, MaxKnots)
	case k.Shape == Single && count != 1:
		return nil, fmt.Errorf("a %s has one point, and this has %d; write it like [[1000, 900]]", k.Name, count)
	case k.Shape == Line && count < 2:
		return nil, fmt.Errorf("a %s is a line of two points or more, and this has %d; add some", k.Name, count)
	case k.Shape == Outline && count < 3:
		return nil, fmt.Errorf("a %s is an outline of three points or more, and this has %d; add some", k.Name, count)
	case k.Shape == Outline:
		return knots, checkOutline(Object{Kind: k, Knots: knots})
	}
	return knots, nil
}

func checkOutline(o Object) error {
	sides, _ := o.Path()
	if first, second, found := sides.crossing(); found {
		return fmt.Errorf("its outline crosses itself, where the side from point %d to %d meets that from %d to %d; "+
			"move one of those", first+1, first+2, second+1, (second+1)%len(o.Knots)+1)
	}
	if math.Abs(sides.Area()) <= 1e-9*sides.Length()*sides.Length() {
		return errors.New("its outline encloses nothing, as its points lie on one line; move one aside")
	}
	return nil
}
