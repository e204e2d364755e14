package export

import (
	"fmt"
	"math"
	"slices"

	"github.com/gully/gully/internal/relief"
	"github.com/gully/gully/sim"
)

const (
	slopeMap     = "slope"
	normalMap    = "normal"
	occlusionMap = "occlusion"
	colourMap    = "colour"
	splatMap     = "splat"
)

// Maps lists what can be written beside the heights: the layers of a run, and then what any terrain has.
var Maps = append(sim.Layers(), slopeMap, normalMap, occlusionMap, colourMap, splatMap)

func isLayer(name string) bool { return slices.Contains(sim.Layers(), name) }

// picture is a map, and how it becomes pixels.
type picture struct {
	field
	unit     string // of a field with one channel, as floats hold it
	meaning  string // of the pixels
	channels int    // of a pixel
	depth    int    // the bytes of each
	paint    func(pixel []byte, sample []float32)
}

func (j *job) pictureOf(name string) (picture, error) {
	ground := landform{j.ground, j.wraps}
	switch name {
	case slopeMap:
		return j.grey(ground.slope(), "degrees", "black to white is 0 to 90 degrees", func(degrees float64) float64 { return degrees / 90 }), nil
	case occlusionMap:
		return j.grey(ground.occlusion(), "shares of the sky's light", "white is open to the whole sky", func(share float64) float64 { return share }), nil
	case normalMap:
		return normals(ground.gradient(), j.engine.greenSouth), nil
	case waterMap:
		return j.water(), nil
	case colourMap, splatMap:
		return j.painted(name)
	}
	return j.layer(name)
}

// grey takes a function from the field's values to shares of white.
func (j *job) grey(f field, unit, meaning string, shade func(value float64) float64) picture {
	p := picture{field: f, unit: unit, meaning: meaning, channels: 1, depth: 2}
	p.paint = func(pixel []byte, sample []float32) {
		level := toLevel(shade(float64(sample[0])), math.MaxUint16)
		pixel[0], pixel[1] = byte(level>>8), byte(level)
	}
	if j.engine.layered {
		p.depth, p.paint = 1, func(pixel []byte, sample []float32) { pixel[0] = toByte(shade(float64(sample[0]))) }
	}
	return p
}

func toByte(share float64) byte { return byte(toLevel(share, math.MaxUint8)) }

// toLevel compares, as min and max are slow on floats.
func toLevel(share float64, white uint16) uint16 {
	switch {
	case share >= 1:
		return white
	case share > 0:
		return uint16(float64(share*float64(white)) + 0.5)
	}
	return 0
}

// layer has flow, which spans many powers of ten, on a logarithmic scale.
func (j *job) layer(name string) (picture, error) {
	m := j.ground
	if m.Values = j.terrain.Layer(name); m.Values == nil {
		return picture{}, fmt.Errorf("there is no %s map without erosion; write it with gully erode", name)
	}
	f, span := fieldOf(m.Values, m.Width), m.Range()
	top := max(span.High, -span.Low)
	meaning, scale := fmt.Sprintf("black to white is 0 to %.6g m", top), max(top, math.SmallestNonzeroFloat32)
	switch name {
	case "flow":
		perLog := 1 / math.Log1p(scale/m.CellSize)
		return j.grey(f, "metres", meaning+", as log(1 + flow/cell)", func(flow float64) float64 { return math.Log1p(flow/m.CellSize) * perLog }), nil
	case "change":
		meaning = fmt.Sprintf("black to white is -%.6g to %.6[1]g m", top)
		return j.grey(f, "metres", meaning, func(rise float64) float64 { return 0.5 + rise/(2*scale) }), nil
	}
	return j.grey(f, "metres", meaning, func(depth float64) float64 { return depth / scale }), nil
}

func normals(gradient field, greenSouth bool) picture {
	north, meaning := 1.0, "red is east and green north (OpenGL, Y+)"
	if greenSouth {
		north, meaning = -1, "red is east and green south (DirectX, Y-)"
	}
	return picture{field: gradient, meaning: meaning, channels: 3, depth: 1, paint: func(pixel []byte, rise []float32) {
		east, south := float64(rise[0]), float64(rise[1])
		half := 0.5 / math.Sqrt(1+float64(east*east)+float64(south*south))
		pixel[0], pixel[1], pixel[2] = toByte(0.5-float64(east*half)), toByte(0.5+float64(north*south*half)), toByte(0.5+half)
	}}
}

func (j *job) painted(name string) (_ picture, err error) {
	if j.surface == nil {
		if j.surface, err = relief.NewSurface(j.ctx, j.terrain.Snapshot, j.palette(), j.wraps); err != nil {
			return picture{}, err
		}
	}
	p := picture{field: field{channels: relief.SurfaceChannels, rows: j.surface.Rows}, depth: 1}
	if name == colourMap {
		p.channels, p.meaning = 3, "unlit, in sRGB and the "+j.palette()+" palette"
		if j.engine.roughAlpha {
			p.channels = 4
			p.meaning += "; alpha is a neutral roughness"
		}
		p.paint = paintColour
		return p, nil
	}
	materials := relief.Materials(j.palette())
	p.channels, p.meaning = len(materials), "red, green, blue and alpha are "+list(materials[:], "and")+", and add up to 255"
	if j.engine.layered {
		p.meaning = "the weights of " + list(materials[:], "and") + ", which add up to 255"
	}
	p.paint = func(pixel []byte, sample []float32) { apportion(pixel, sample[len(sample)-len(pixel):]) }
	return p, nil
}

// paintColour gives a pixel that has an alpha the middle value, which leaves a material's own roughness as it is.
func paintColour(pixel []byte, sample []float32) {
	for c := range 3 {
		pixel[c] = toByte(float64(sample[c]))
	}
	if len(pixel) == 4 {
		pixel[3] = toByte(0.5)
	}
}

// apportion rounds the running sum and not each share, so the weights add up to 255, and each is within 1 of its due.
func apportion(weights []byte, shares []float32) {
	var total, sum float64
	for _, share := range shares {
		total += float64(max(share, 0))
	}
	var given byte
	for i, share := range shares {
		due := byte(math.MaxUint8)
		if sum += float64(max(share, 0)); sum < total {
			due = toByte(sum / total)
		}
		weights[i], given = due-given, due
	}
}
