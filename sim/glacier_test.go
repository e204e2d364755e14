package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

// The balance is linear, so its sum is 0 as far below the snowline as the top is above it.
func TestIceOnAPlaneEndsWhereTheSummedBalanceIsZero(t *testing.T) {
	t.Parallel()
	const width, height = 200, 160
	plane := scaled(width, height, 50, func(_, y float64) float64 { return 2000 - 0.2*y })
	for _, row := range []float64{30, 50.5, 65} { // of the snowline; the first live row is 1
		snowline := 2000 - 0.2*50*(row-(height-1)/2.0)
		line := fmt.Sprint("glacier depth=0.001 moraines=0 warming=0 melting=800 snowline=", snowline)
		ice := erode(on("cpu"), with(stages(line), "terrain.edges", "fixed"), plane).last.Layer("ice")
		last := 0
		for y := range height {
			if ice[y*width+width/2] > 0 {
				last = y
			}
		}
		within(t, "the last row of ice, less the expected one", float64(last)-(2*row-1), -2, 2)
	}
}

// crossSection is the exponent of a power law through the heights of a valley's side at two distances from its middle.
func crossSection(at func(distance float64) float64, near, far float64) float64 {
	return math.Log((at(far)-at(0))/(at(near)-at(0))) / math.Log(far/near)
}

func TestAVShapedValleyBecomesATroughInAnyDirection(t *testing.T) {
	t.Parallel()
	const side, cell = 161, 40
	for _, bearing := range []float64{0, 23, 45} {
		sin, cos := math.Sincos(bearing * math.Pi / 180)
		valley := scaled(side, side, cell, func(x, y float64) float64 {
			return 2000 + 0.5*math.Abs(x*cos+y*sin) - 0.12*(y*cos-x*sin)
		})
		o := erode(on("cpu"), stages("glacier snowline=1500 width=700 ice=false basins=0 moraines=0"), valley)
		exponentOf := func(heights []float32) float64 {
			return crossSection(func(distance float64) (sum float64) {
				for along := -800.0; along <= 800; along += 7 {
					for _, across := range []float64{-distance, distance} {
						x, y := (across*cos-along*sin)/cell+side/2, (across*sin+along*cos)/cell+side/2
						sum += float64(heights[int(math.Round(y))*side+int(math.Round(x))])
					}
				}
				return sum
			}, 200, 400)
		}
		within(t, "the exponent before", exponentOf(o.before), 0.95, 1.1)
		within(t, fmt.Sprint("and after, at ", bearing, "°"), exponentOf(o.after), 1.5, 3)
	}
}

func TestASideValleyIsLeftHanging(t *testing.T) {
	t.Parallel()
	const side, cell = 161, 40
	// The side valley comes in from the east, and its floor meets that of the main one.
	valleys := scaled(side, side, cell, func(x, y float64) float64 {
		main := 0.5*math.Abs(x) - 0.08*y
		if x > 0 {
			main = min(main, 0.15*x+0.6*math.Abs(y-1200)-96+0.8*max(x-1500, 0))
		}
		return 2000 + main
	})
	o := erode(on("cpu"), stages("glacier snowline=1500 width=700 depth=0.2 cirques=0 ice=false basins=0 moraines=0 tarns=false"), valleys)
	cut := func(east int) float64 { return -o.change(0)[(side/2+1200/cell)*side+side/2+east/cell] }
	within(t, "how much deeper the main valley is cut, in metres", cut(0)-cut(1000), 30, 500)
}

func TestATongueLeavesAMoraineAndATarnWhereItEnded(t *testing.T) {
	t.Parallel()
	const width, height = 81, 240
	valley := scaled(width, height, 40, func(x, y float64) float64 {
		return 1000 + 0.2*math.Abs(x) - 0.05*y + 0.3*max(-y-2000, 0)
	})
	recipe := stages("glacier snowline=1500 melting=200 width=600 depth=0.1 warming=0 moraines=0.04 ice=false")
	with, without := erode(on("cpu"), recipe, valley), erode(on("cpu"), with(recipe, "glacier.moraines", "0"), valley)
	var heaps []float64
	for y := range height {
		heaps = append(heaps, float64(with.after[y*width+width/2]-without.after[y*width+width/2]))
	}
	snout := slices.Index(heaps, slices.Max(heaps))
	within(t, "the moraine's height over the one asked for", heaps[snout]/(0.04*600), 0.5, 1.5)
	within(t, "the change well below it", testbed.RMS(with.change(0)[(snout+40)*width:]), 0, 0)
	within(t, "the deepest water above it", float64(slices.Max(with.last.Layer("water")[:snout*width])), 5, 150)
	within(t, "the ice that is left", total(with.last.Layer("ice")), 0, 0)
}

// Streams, rubble and outcrops all work on under the ice of the finer levels.
func TestTheIceOfABuildIsThatOfItsPreviewWithASmoothSurface(t *testing.T) {
	t.Parallel()
	recipe := preset("glacial", "terrain.aspect", "2", "snow.enabled", "false", "glacier.crevasses", "0")
	preview := erode(on("cpu"), with(recipe, "terrain.size", "512"), nil).last
	build := erode(on("cpu"), with(recipe, "terrain.size", "1024"), nil).last
	ice, m := build.Layer("ice"), build.Heightmap()
	within(t, "the build's ice over the preview's", total(ice)/4/total(preview.Layer("ice")), 0.95, 1.05)
	var onIce, onRock []float64
	for i := m.Width; i < len(ice)-m.Width; i++ {
		bend := math.Abs(float64(m.Values[i-m.Width] - 2*m.Values[i] + m.Values[i+m.Width]))
		if ice[i] > 30 {
			onIce = append(onIce, bend)
		} else if ice[i] == 0 {
			onRock = append(onRock, bend)
		}
	}
	within(t, "the share under deep ice", float64(len(onIce))/float64(len(ice)), 0.01, 0.5)
	within(t, "its mean roughness over that of the rock", testbed.Mean(onIce)/testbed.Mean(onRock), 0, 0.15)
}
