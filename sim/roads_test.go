package sim_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/sim"
)

// layRoad flattens and locks a straight line through the middle of the map. height takes the distance from there, in sides of the map.
func layRoad(e *sim.Engine, bearing, radius float64, height func(along float64) float64) {
	s := sim.Stroke{Radius: radius, Strength: 1, Falloff: 0.3}
	for along := -0.3; along <= 0.3; along += radius / 4 {
		s.Dabs = append(s.Dabs, sim.Dab{East: 0.5 + along*math.Cos(bearing), South: 0.5 + along*math.Sin(bearing), Height: height(along)})
	}
	for _, s.Tool = range []string{"flatten", "lock"} {
		check(e.Paint(s))
	}
}

func onRoad(bearing, along float64, size int) (x, y int) {
	return int((0.5 + along*math.Cos(bearing)) * float64(size)), int((0.5 + along*math.Sin(bearing)) * float64(size))
}

func TestARoadOfAnyWidthKeepsItsGradeAtAnySize(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		radius := rapid.SampledFrom([]float64{0.001, 0.002, 0.007, 0.015}).Draw(t, "radius")
		bearing := float64(rapid.IntRange(0, 11).Draw(t, "bearing")) * math.Pi / 12
		rise := float64(rapid.IntRange(-1, 1).Draw(t, "rise")) * 500
		size := rapid.IntRange(128, 200).Draw(t, "size")
		e := started(on("cpu"), with(paintedPyramid, "terrain.size", "64", "cycle.repeat", "1"), nil)
		defer e.Close()
		check(e.Advance(forever, rapid.SampledFrom([]float64{0, 0.6, 1}).Draw(t, "progress")))
		layRoad(e, bearing, radius, func(along float64) float64 { return 700 + along*rise })
		check(e.Advance(forever, 1))
		check(e.Resize(size))
		check(e.Advance(forever, 1))
		built := heights(e)
		for along := -0.25; along < 0.25; along += 0.5 / float64(size) {
			x, y := onRoad(bearing, along, size)
			east, south := (float64(x)+0.5)/float64(size)-0.5, (float64(y)+0.5)/float64(size)-0.5
			want := 700 + rise*(east*math.Cos(bearing)+south*math.Sin(bearing))
			if got := float64(built[y*size+x]); math.Abs(got-want) > 0.1 {
				t.Fatalf("the bed at %d,%d is at %g m, want %g m", x, y, got, want)
			}
		}
	})
}

func TestARoadRaisesNoNeedles(t *testing.T) {
	t.Parallel()
	const preview, size = 256, 700
	recipe := preset("alpine", "terrain.size", fmt.Sprint(preview))
	natural := sharpestPeak(erode(on("cpu"), with(recipe, "terrain.size", fmt.Sprint(size)), nil).after, size)
	for _, c := range []struct{ radius, bearing, progress float64 }{{0.001, 0.3, 1}, {0.002, 2, 0.8}, {0.002, math.Pi / 4, 0}, {0.007, 0, 1}} {
		e := started(on("cpu"), recipe, nil)
		check(e.Advance(forever, c.progress))
		ground := heights(e)
		layRoad(e, c.bearing, c.radius, func(along float64) (mean float64) { // it follows the ground
			for step := -20; step <= 20; step++ {
				x, y := onRoad(c.bearing, along+float64(step)*0.0005, preview)
				mean += float64(ground[y*preview+x]) / 41
			}
			return mean
		})
		check(e.Advance(forever, 1))
		check(e.Resize(size))
		check(e.Advance(forever, 1))
		built, sharpest := heights(e), 0.0
		for along := -0.32; along < 0.32; along += 5.0 / size {
			var around []float32
			x, y := onRoad(c.bearing, along, size)
			for row := y - 15; row <= y+15; row++ {
				around = append(around, built[row*size+x-15:][:31]...)
			}
			sharpest = max(sharpest, sharpestPeak(around, 31))
		}
		within(t, fmt.Sprint(c, ": the sharpest peak near the road, over the map's without it"), sharpest/natural, 0, 1)
		e.Close()
	}
}

func TestARoadGetsBanksOfCutAndFill(t *testing.T) {
	const size, cell = 256, 10
	for _, level := range []float64{-30, 30} {
		e := started(on("cpu"), stages("thermal rate=0"), scaled(size, size, cell, func(_, _ float64) float64 { return 0 }))
		layRoad(e, 0, 0.004, func(float64) float64 { return level })
		built, steepest := heights(e), 0.0
		for y := range size - 1 {
			steepest = max(steepest, math.Abs(float64(built[y*size+size/2]-built[(y+1)*size+size/2]))/cell)
		}
		within(t, "the bed", float64(built[size/2*size+size/2]), level-0.01, level+0.01)
		within(t, "the steepest bank", steepest, 0.75, 1.5)
		within(t, "the plain beyond the banks", float64(built[(size/2+6)*size+size/2]), -0.01, 0.01)
		e.Close()
	}
}
