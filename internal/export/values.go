package export

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/grid"
)

// Value is one field of an engine's import dialog.
type Value struct{ Name, Text, Unit string }

func (v Value) String() string {
	return strings.TrimSuffix(v.Name+": "+v.Text+" "+v.Unit, " ")
}

// number has all the digits that an engine's float32 keeps, and no exponent.
func number(name string, value float64, unit string) Value {
	return Value{name, strconv.FormatFloat(value, 'f', -1, 32), unit}
}

func pair(name string, a, b int) Value { return Value{Name: name, Text: fmt.Sprintf("%d x %d", a, b)} }

// blenderValues put a vertex on each pixel. A wrapping map is a cell wider, and its vertices lie between the pixels.
func blenderValues(p *Plan, m Measures) []Value {
	cell := m.Cell
	if p.IsMesh() {
		clipEnd := max(1000, 4*float64(max(p.across.samples, p.down.samples))*cell, 4*m.Range.High)
		return withSea([]Value{
			number("Scale", 1, ""),
			{Name: "Forward and Up (OBJ)", Text: "-Z, Y"},
			number("View, Clip End", clipEnd, "m"),
		}, m, 1, "m")
	}
	width, height := p.tileSize()
	sampling := "Extend, Interpolation off, Clamp off"
	if p.wraps && !p.IsTiled() {
		width, height = width+1, height+1
		sampling = "Repeat, Interpolation on, Clamp off"
	}
	return withSea([]Value{
		pair("Grid Subdivisions", width-1, height-1),
		number("Dimensions X", float64(width-1)*cell, "m"),
		number("Dimensions Y", float64(height-1)*cell, "m"),
		{Name: "Color Space", Text: "Non-Color"},
		{Name: "Texture", Text: sampling},
		number("Displace Strength", 1, ""),
		number("Midlevel", 0, ""),
	}, m, 1, "m")
}

// plainValues are what any other program would ask for.
func plainValues(p *Plan, m Measures) []Value {
	width, height := p.tileSize()
	low, high := "Lowest", "Highest"
	if p.IsInteger() {
		low, high = "Black", "White"
	}
	values := []Value{
		pair("Size", width, height),
		number("Cell size", m.Cell, "m"),
		number(low, m.Range.Low, "m"),
		number(high, m.Range.High, "m"),
	}
	return withSea(p.withTileStep(values, m.Cell, "m"), m, 1, "m")
}

// withSea adds the sea's level, if there is one, in the given unit.
func withSea(values []Value, m Measures, perMetre float64, unit string) []Value {
	if math.IsInf(m.SeaLevel, -1) {
		return values
	}
	return append(values, number("Sea Level", perMetre*m.SeaLevel, unit))
}

func (p *Plan) withTileStep(values []Value, cell float64, unit string) []Value {
	if !p.IsTiled() {
		return values
	}
	if p.across.step != p.down.step {
		return append(values,
			number("From tile to tile, east", float64(p.across.step)*cell, unit),
			number("From tile to tile, south", float64(p.down.step)*cell, unit))
	}
	return append(values, number("From tile to tile", float64(p.across.step)*cell, unit))
}

// Values are what to type into the engine's import dialog.
func (p *Plan) Values(m Measures) []Value { return p.engine.values(p, p.fileMeasures(m)) }

// fileMeasures takes a terrain's measures to those of its files.
func (p *Plan) fileMeasures(m Measures) Measures {
	m.Cell = p.spacing(m)
	m.Range = p.fileRange(m.Range)
	return m
}

// fileRange is the range that the heights are written with.
func (p *Plan) fileRange(own grid.Range) grid.Range {
	switch {
	case !p.IsInteger():
	case p.Span != nil:
		return *p.Span
	case p.For != "" && own.Low == own.High: // an engine cannot scale by 0
		own.High++
	}
	return own
}
