package export

import (
	"fmt"
	"strconv"

	"github.com/gully/gully/internal/heightmap"
)

// Value is one field of an engine's import dialog.
type Value struct{ Name, Text, Unit string }

func (v Value) String() string {
	if v.Unit == "" {
		return v.Name + ": " + v.Text
	}
	return v.Name + ": " + v.Text + " " + v.Unit
}

// number has all the digits that an engine's float32 keeps, and no exponent.
func number(name string, value float64, unit string) Value {
	return Value{name, strconv.FormatFloat(value, 'f', -1, 32), unit}
}

func pair(name string, a, b int) Value { return Value{Name: name, Text: fmt.Sprintf("%d x %d", a, b)} }

// unrealValues are in centimetres. At a Z scale of 100, black to white is 512 m, around the actor's location.
func unrealValues(p *Plan, cell float64, span heightmap.Range) []Value {
	width, height := p.tileSize()
	quads, sections := unrealSection(max(width, height))
	values := []Value{
		number("Location Z", 100*(span.Low+span.High)/2, ""),
		number("Scale X and Y", 100*cell, ""),
		number("Scale Z", 100*(span.High-span.Low)/512, ""),
		{"Section Size", fmt.Sprintf("%dx%[1]d", quads), "quads"},
		{Name: "Sections Per Component", Text: fmt.Sprintf("%dx%[1]d", sections)},
		pair("Number of Components", (width-1)/(quads*sections), (height-1)/(quads*sections)),
		pair("Overall Resolution", width, height),
	}
	return p.withSpacing(values, 100*cell, "cm")
}

// unityValues span the vertices, which are one cell fewer than the samples.
func unityValues(p *Plan, cell float64, span heightmap.Range) []Value {
	side, _ := p.tileSize()
	return []Value{
		{Name: "Depth", Text: "Bit 16"},
		{Name: "Resolution", Text: strconv.Itoa(side)},
		{Name: "Byte Order", Text: "Windows"},
		{Name: "Flip Vertically", Text: "off"},
		number("Terrain Size X (width)", p.across.reach(cell), "m"),
		number("Terrain Size Y (height)", span.High-span.Low, "m"),
		number("Terrain Size Z (length)", p.down.reach(cell), "m"),
		number("Position Y", span.Low, "m"),
	}
}

func godotValues(p *Plan, cell float64, _ heightmap.Range) []Value {
	values := []Value{number("Vertex Spacing", cell, "m"), number("Import Scale", 1, ""), number("Height Offset", 0, "")}
	return p.withSpacing(values, cell, "m")
}

// blenderValues put one vertex of a grid on each pixel. A wrapping map is a cell wider, and its vertices lie between the pixels.
func blenderValues(p *Plan, cell float64, span heightmap.Range) []Value {
	if p.IsMesh() {
		return []Value{
			number("Scale", 1, ""), {Name: "Forward and Up (OBJ)", Text: "-Z, Y"},
			number("View, Clip End", max(1000, 4*float64(max(p.across.samples, p.down.samples))*cell, 4*span.High), "m"),
		}
	}
	width, height := p.tileSize()
	sampling := "Extend, Interpolation off, Clamp off"
	if p.wraps && !p.IsTiled() {
		width, height, sampling = width+1, height+1, "Repeat, Interpolation on, Clamp off"
	}
	return []Value{
		pair("Grid Subdivisions", width-1, height-1),
		number("Dimensions X", float64(width-1)*cell, "m"),
		number("Dimensions Y", float64(height-1)*cell, "m"),
		{Name: "Color Space", Text: "Non-Color"},
		{Name: "Texture", Text: sampling},
		number("Displace Strength", 1, ""),
		number("Midlevel", 0, ""),
	}
}

// plainValues are what any other program would ask for.
func plainValues(p *Plan, cell float64, span heightmap.Range) []Value {
	width, height := p.tileSize()
	values := []Value{pair("Size", width, height), number("Cell size", cell, "m"), number("Lowest", span.Low, "m"), number("Highest", span.High, "m")}
	if p.IsInteger() {
		values[2].Name, values[3].Name = "Black", "White"
	}
	return p.withSpacing(values, cell, "m")
}

func (p *Plan) withSpacing(values []Value, cell float64, unit string) []Value {
	if !p.IsTiled() {
		return values
	}
	if p.across.step != p.down.step {
		return append(values, number("From tile to tile, east", float64(p.across.step)*cell, unit), number("From tile to tile, south", float64(p.down.step)*cell, unit))
	}
	return append(values, number("From tile to tile", float64(p.across.step)*cell, unit))
}

// Values are what to type into the engine's import dialog, for a terrain with that cell size and range.
func (p *Plan) Values(cell float64, own heightmap.Range) []Value {
	if p.engine.values == nil {
		return plainValues(p, cell, p.span(own))
	}
	return p.engine.values(p, cell, p.span(own))
}

// span is the range that the heights are written with.
func (p *Plan) span(own heightmap.Range) heightmap.Range {
	switch {
	case !p.IsInteger():
	case p.Span != nil:
		return *p.Span
	case p.For != "" && own.Low == own.High: // an engine cannot scale by 0
		own.High++
	}
	return own
}
