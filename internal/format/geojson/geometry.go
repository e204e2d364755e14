package geojson

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
)

// Shape is what a part is.
type Shape string

// The shapes.
const (
	Point   Shape = "point"
	Line    Shape = "line"
	Polygon Shape = "polygon"
)

// Part is one point, line or polygon. It has a position at least.
type Part struct {
	Shape     Shape
	Positions []Position // of a polygon's outer ring, which usually ends where it begins
	Holes     int
}

// Position is in the file's own coordinates.
type Position struct {
	X, Y, Z float64
	HasZ    bool
}

var errPosition = errors.New("a position is not two or three numbers")

// UnmarshalJSON also takes numbers in quotes, and leaves out a fourth.
func (p *Position) UnmarshalJSON(data []byte) error {
	const farthest = 1e12
	var numbers [3]json.Number
	if json.Unmarshal(data, &numbers) != nil {
		return errPosition
	}
	p.HasZ = numbers[2] != ""
	for i, value := range []*float64{&p.X, &p.Y, &p.Z} {
		number, err := numbers[i].Float64()
		if err != nil && (i < 2 || p.HasZ) || math.Abs(number) > farthest {
			return errPosition
		}
		*value = number
	}
	return nil
}

func (f *Feature) addParts(geometry *object) error {
	if geometry == nil {
		return nil
	}
	kind := strings.ToLower(geometry.Type)
	if kind == "geometrycollection" {
		for _, member := range geometry.Geometries {
			if err := f.addParts(member); err != nil {
				return err
			}
		}
		return nil
	}
	shape, isKnown := shapes[strings.TrimPrefix(kind, "multi")]
	if !isKnown {
		return fmt.Errorf("there is no geometry %.40q; use Point, LineString or Polygon", geometry.Type)
	}
	parts := []json.RawMessage{geometry.Coordinates}
	var err error
	if strings.HasPrefix(kind, "multi") && !isEmpty(geometry.Coordinates) {
		parts, err = listsIn(geometry.Coordinates)
	}
	for i := 0; i < len(parts) && err == nil; i++ {
		err = f.addPart(shape, parts[i])
	}
	if err != nil {
		return fmt.Errorf("its coordinates are not those of a %s; write each position like [1000, 900]", geometry.Type)
	}
	return nil
}

var shapes = map[string]Shape{"point": Point, "linestring": Line, "polygon": Polygon}

func isEmpty(coordinates json.RawMessage) bool {
	inside := strings.Trim(string(coordinates), "[] \t\r\n")
	return inside == "" || inside == "null"
}

// list is a JSON array, not yet decoded. As it refuses any other value, the limit on brackets bounds a slice of them.
type list json.RawMessage

func (l *list) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return errPosition
	}
	*l = append(list(nil), data...)
	return nil
}

func listsIn(coordinates json.RawMessage) (members []json.RawMessage, err error) {
	var lists []list
	err = json.Unmarshal(coordinates, &lists)
	for _, l := range lists {
		members = append(members, json.RawMessage(l))
	}
	return members, err
}

func (f *Feature) addPart(shape Shape, coordinates json.RawMessage) (err error) {
	if isEmpty(coordinates) {
		return nil
	}
	part := Part{Shape: shape}
	switch shape {
	case Point:
		part.Positions = make([]Position, 1)
		err = json.Unmarshal(coordinates, &part.Positions[0])
	case Line:
		err = json.Unmarshal(coordinates, &part.Positions)
	case Polygon:
		var rings []json.RawMessage
		if rings, err = listsIn(coordinates); err == nil {
			part.Holes = len(rings) - 1
			err = json.Unmarshal(rings[0], &part.Positions)
		}
	}
	if len(part.Positions) > 0 {
		f.Parts = append(f.Parts, part)
	}
	return err
}
