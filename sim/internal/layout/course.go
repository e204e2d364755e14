package layout

import (
	"math"

	"github.com/gully/gully/internal/portable"
)

// Meanders, in widths of the river. Real ones repeat after 10 to 14 widths.
const (
	bendLength = 11
	fullSwing  = 4 // how far the greatest meander takes the river from its axis
)

// Course is where a river runs. Its two paths have as many points, which belong together.
type Course struct {
	Axis       *Path     // the drawn curve, in even steps
	Line       *Path     // the middle of the water, which winds about the axis and has the same ends
	Swings     []float64 // how far the bends near each point reach from the axis, in metres
	Wavelength float64   // of the bends, in metres
}

// Course returns that of a river. It depends on nothing but the river's shape, so it moves and turns with it.
func (o Object) Course() Course {
	const fewestSteps, mostSteps, stepsPerKnot, stepsPerWidth, stepsPerBend = 64, 1024, 12, 4, 16
	drawn, _ := o.Path()
	width := o.Values["width"]
	steps := min(max(math.Round(stepsPerWidth*drawn.Length()/width), fewestSteps), mostSteps)
	steps = max(steps, float64(stepsPerKnot*len(o.Knots)))
	axis := drawn.Resampled(drawn.Length() / (steps - 0.5))
	c := Course{Axis: axis, Line: axis, Swings: make([]float64, len(axis.Points))}
	c.Wavelength = max(bendLength*width, stepsPerBend*drawn.Length()/steps)
	if swing := o.Values["meander"] * fullSwing * width; swing > 0 {
		c.wind(swing)
	}
	return c
}

// wind gives the line bends of uneven length and size. They fade out at its ends, and where the axis turns sharply.
func (c *Course) wind(swing float64) {
	axis, quarter := c.Axis, float64(c.Wavelength/4)
	at := func(metres float64) Point { return axis.At(axis.SpotAt(metres)) }
	points := make([]Point, len(axis.Points))
	for i, along := range axis.Along {
		behind := unit(axis.Points[i].Sub(at(along - quarter)))
		ahead := unit(at(along + quarter).Sub(axis.Points[i]))
		tightness := behind.Distance(ahead) * swing / quarter
		fade := SmoothStep(min(along, axis.Length()-along) / (c.Wavelength / 2))
		bends := along / c.Wavelength
		wobble := func(amount, perBend float64, key uint32) float64 {
			return float64(amount * Wobble(Point{East: bends * perBend}, key))
		}
		size := 0.6 + wobble(0.45, 1.3, 1)
		drift := wobble(0.5, 0.9, 2)
		phase := float64(0.85*bends) + wobble(0.35, 0.9, 3) + wobble(0.7, 0.27, 7)
		sin, _ := portable.SinCos(360 * (phase - math.Floor(phase)))
		// A fuller wave than the sine has rounder bends.
		wave := float64(sin * (1.12 - float64(0.12*sin*sin)))
		reach := swing * fade / (1 + float64(3*tightness))
		c.Swings[i] = reach * (size + math.Abs(drift))
		way := unit(behind.Add(ahead))
		points[i] = axis.Points[i].Add(Point{-way.South, way.East}.Times(reach * (float64(size*wave) + drift)))
	}
	c.Line = NewPath(points)
}

// unit leaves a way of no length as it is.
func unit(way Point) Point { return way.Times(1 / max(way.Length(), 1e-12)) }

// Wobble is smooth noise from -1 to 1 that changes over a distance of 1. Each key gives another.
func Wobble(at Point, key uint32) float64 {
	x, y := math.Floor(at.East), math.Floor(at.South)
	corner := func(across, down int64) float64 {
		place := uint32(int64(x)+across)*0x9e3779b1 + uint32(int64(y)+down)*0x85ebca77
		return float64(float64(portable.Hash(place+key*0xc2b2ae3d))/(1<<31)) - 1
	}
	u := SmoothStep(at.East - x)
	return Mix(Mix(corner(0, 0), corner(1, 0), u), Mix(corner(0, 1), corner(1, 1), u), SmoothStep(at.South-y))
}
