package sim_test

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// These tests hold a build's rivers and lakes to its own ground, and to its preview.

// shore is a queue of cells, the lowest first.
type shore struct {
	cells  []int
	levels []float64
}

func (s *shore) Len() int           { return len(s.cells) }
func (s *shore) Less(a, b int) bool { return s.levels[s.cells[a]] < s.levels[s.cells[b]] }
func (s *shore) Swap(a, b int)      { s.cells[a], s.cells[b] = s.cells[b], s.cells[a] }
func (s *shore) Push(cell any)      { s.cells = append(s.cells, cell.(int)) }
func (s *shore) Pop() any {
	last := s.cells[len(s.cells)-1]
	s.cells = s.cells[:len(s.cells)-1]
	return last
}

// drainByTheBook floods a square map from its border (Barnes and others 2014), and sends each cell's water down the steepest way.
// It returns the level of the water, and the cells that each drains.
func drainByTheBook(heights []float32, size int) (levels, areas []float64) {
	levels, areas = make([]float64, len(heights)), make([]float64, len(heights))
	seen, queue := make([]bool, len(heights)), &shore{levels: levels}
	isBorder := func(cell int) bool { return min(cell%size, cell/size) == 0 || max(cell%size, cell/size) == size-1 }
	around := func(cell int, visit func(other int, distance float64)) {
		for y := max(cell/size-1, 0); y <= min(cell/size+1, size-1); y++ {
			for x := max(cell%size-1, 0); x <= min(cell%size+1, size-1); x++ {
				if other := y*size + x; other != cell {
					visit(other, math.Hypot(float64(x-cell%size), float64(y-cell/size)))
				}
			}
		}
	}
	for cell, height := range heights {
		if isBorder(cell) {
			levels[cell], seen[cell] = float64(height), true
			heap.Push(queue, cell)
		}
	}
	var order []int
	for queue.Len() > 0 {
		cell := heap.Pop(queue).(int)
		order = append(order, cell)
		around(cell, func(other int, _ float64) {
			if !seen[other] {
				levels[other], seen[other] = max(float64(heights[other]), levels[cell]+1e-8), true
				heap.Push(queue, other)
			}
		})
	}
	for _, cell := range slices.Backward(order) {
		areas[cell]++
		if isBorder(cell) {
			continue
		}
		next, steepest := cell, 0.0
		around(cell, func(other int, distance float64) {
			if slope := (levels[cell] - levels[other]) / distance; slope > steepest {
				next, steepest = other, slope
			}
		})
		areas[next] += areas[cell]
	}
	return levels, areas
}

func TestTheLargeRiversOfABuildCarryTheirAreaAndHaveNoPonds(t *testing.T) {
	t.Parallel()
	size := 1024
	if thorough {
		size = 2048
	}
	for _, name := range []string{"alpine", "canyon", "hills"} {
		s := erode(on("cpu"), preset(name, "terrain.size", fmt.Sprint(size), "terrain.seed", "7"), nil).last
		ground, flow := s.Heightmap(), s.Layer("flow")
		levels, areas := drainByTheBook(ground.Values, size)
		var shares []float64
		var ponded float64
		for cell, area := range areas {
			x, y := cell%size, cell/size
			if area < 0.002*float64(size*size) || min(x, y) < 2 || max(x, y) >= size-2 {
				continue
			}
			var greatest float32
			for row := y - 2; row <= y+2; row++ {
				greatest = max(greatest, slices.Max(flow[row*size+x-2:][:5]))
			}
			shares = append(shares, float64(greatest)/ground.CellSize/area)
			if levels[cell]-float64(ground.Values[cell]) > 0.25 {
				ponded++
			}
		}
		slices.Sort(shares)
		within(t, name+": the median flow, over the area drained", shares[len(shares)/2], 0.8, 1.25)
		within(t, name+": the share of the rivers in ponds", ponded/float64(len(shares)), 0, 0.02)
	}
}

// basin is a slope with a ring of hills on it, 4 km wide.
var basin = scaled(256, 256, 16, func(x, y float64) float64 {
	return 300 + 0.05*y + 120*math.Exp(-math.Pow((math.Hypot(x, y)-1100)/300, 2))
})

// wetPyramid fills its hollows on the first level only, so the finer ones have to carry the water.
var wetPyramid = testbed.Must(sim.ParseRecipe([]byte(`scales = {enabled = true, feature_count = 4, keep = 1}
	terrain.size = 64
	stage = [
		{name = "wet", to_level = 1, stage = [{process = "water", seconds = 1, lakes = true, rain = 0}]},
		{name = "dry", from_level = 2, stage = [{process = "rivers", years = 300, step_years = 1e9, deposition = 0}, {process = "thermal", iterations = 2}]},
	]`)))

// lakeAt returns the lowest and the highest surface of the water that is joined to a place on the middle row, and its share of the map.
func lakeAt(s *sim.Snapshot, east float64) (low, high, share float64) {
	ground, depths := s.Heightmap(), slices.Clone(s.Layer("water"))
	size := ground.Width
	low, high = math.Inf(1), math.Inf(-1)
	for cells := []int{size/2*size + int(east*float64(size))}; len(cells) > 0; cells = cells[1:] {
		cell := cells[0]
		if cell < 0 || cell >= len(depths) || depths[cell] < 0.5 {
			continue
		}
		surface := float64(ground.Values[cell] + depths[cell])
		low, high, share = min(low, surface), max(high, surface), share+1/float64(len(depths))
		depths[cell] = 0
		cells = append(cells, cell-1, cell+1, cell-size, cell+size)
	}
	return low, high, share
}

func TestALakeIsLevelAndAsLargeAtEverySize(t *testing.T) {
	t.Parallel()
	e := started(on("cpu"), wetPyramid, basin)
	defer e.Close()
	check(e.Advance(forever, 1))
	level, _, area := lakeAt(testbed.Must(e.Snapshot("water")), 0.5)
	within(t, "the lake's share of the preview", area, 0.1, 0.25)
	for _, size := range []int{128, 256, 377} {
		check(e.Resize(size))
		for _, progress := range []float64{0, 1} { // the first is only enlarged
			check(e.Advance(forever, cmp.Or(progress, e.Progress())))
			low, high, share := lakeAt(testbed.Must(e.Snapshot("water")), 0.5)
			what := fmt.Sprint(size, " at ", progress, ": ")
			within(t, what+"the spread of the surface in metres", high-low, 0, 0.01)
			within(t, what+"its level, less the preview's", low-level, -6, 6) // a twentieth of the rim's height
			within(t, what+"its area, over the preview's", share/area, 0.9, 1.1)
		}
	}
}

func TestALakeThatIsDugLateIsInThePreviewAndInTheBuild(t *testing.T) {
	t.Parallel()
	e := started(on("cpu"), wetPyramid, basin)
	defer e.Close()
	check(e.Advance(forever, 1))
	pit := dab("lower", 0.1, 0.5, 0.07)
	pit.Dabs = slices.Repeat(pit.Dabs, 3)
	check(e.Paint(pit))
	level, _, area := lakeAt(testbed.Must(e.Snapshot("water")), 0.1)
	within(t, "the lake's share of the preview, over the brush's", area/(math.Pi*0.07*0.07), 0.5, 1)
	check(e.Resize(256))
	check(e.Advance(forever, 1))
	low, high, share := lakeAt(testbed.Must(e.Snapshot("water")), 0.1)
	within(t, "the spread of the surface in metres", high-low, 0, 0.01)
	within(t, "its level, less the preview's", low-level, -4, 4)
	within(t, "its area, over the preview's", share/area, 0.85, 1.15)
}

func TestNoWaterHangsWhereItsDamHasGone(t *testing.T) {
	t.Parallel()
	e := started(on("cpu"), with(wetPyramid, "terrain.edges", "fixed"), basin)
	defer e.Close()
	check(e.Advance(forever, 1))
	breach := sim.Stroke{Tool: "flatten", Radius: 0.05, Strength: 1, Falloff: 0.3}
	for south := 0.0; south < 0.5; south += 0.01 {
		breach.Dabs = append(breach.Dabs, sim.Dab{East: 0.5, South: south, Height: 150 + 100*south})
	}
	check(e.Paint(breach))
	for _, size := range []int{64, 256} {
		check(e.Resize(size))
		check(e.Advance(forever, 1))
		s := testbed.Must(e.Snapshot("water"))
		ground := s.Heightmap().Values
		levels, _ := drainByTheBook(ground, size)
		var hanging float64
		for cell, depth := range s.Layer("water") {
			hanging = max(hanging, float64(ground[cell]+depth)-levels[cell])
		}
		within(t, fmt.Sprint(size, ": the most water above a hollow's brim, in metres"), hanging, 0, 0.01)
	}
}
