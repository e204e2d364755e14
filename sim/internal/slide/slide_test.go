package slide

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/sim/internal/terrain"
)

// patchwork has plains, even slopes and rough ground, so that some vectors rest and others move.
func patchwork(width, height int, edges terrain.Edges, sea float64, rock string) *terrain.State {
	random := rand.New(rand.NewPCG(1, 2))
	metres, hardness := make([]float32, width*height), make([]uint8, width*height)
	strata := &terrain.Strata{Period: 1000, Shift: func(row []float32, y int) {
		for x := range row {
			row[x] = float32(x)/9 - float32(y)/7
		}
	}}
	for i := range metres {
		x, y := float64(i%width), float64(i/width)
		metres[i] = float32(40*max(math.Sin(x/23+y/17), -0.5) + 3*random.Float64()*max(math.Sin(x/11)*math.Sin(y/5), 0))
		hardness[i] = uint8(random.Uint32())
	}
	for i := range strata.Erodibility {
		strata.Erodibility[i] = []float64{1, 0.3, 1, 0.55}[i/40%4]
	}
	s := terrain.NewState(width, height, metres, 1, edges, sea, nil)
	maps := map[string]*terrain.MaskMaps{
		"strata": {Strata: strata}, "hardness": {Hardness: hardness, Strength: 3},
		"masked": {Strata: strata, Bedded: hardness},
		"both":   {Strata: strata, Hardness: hardness, Strength: 3},
	}[rock]
	if maps != nil {
		maps.Pool = pool.New(1)
		s.SetMasks(maps)
	}
	return s
}

func TestSameBitsAtAnyWidthAndThreadCount(t *testing.T) {
	type result struct {
		lost     int64
		steepest float64
	}
	run := func(s *terrain.State, threads int) ([]int32, result) {
		g := terrain.New(s.Clone(), terrain.Machine{Pool: pool.New(threads)})
		defer g.Pool.Close()
		solver, talus := New(g), Talus(&g.Grid, MaxRate, 0.6)
		for _, law := range []Law{talus, Creep(&g.Grid, 0.004, 1.5, 0.9), talus, talus.Loose()} {
			solver.Pass(law, 0)
		}
		return g.Heights, result{g.Lost, solver.Steepest()}
	}
	// The widths end rows at and around the end of a vector.
	for i, size := range [][2]int{{16, 16}, {41, 600}, {511, 40}, {512, 40}, {500, 24}, {1030, 66}} {
		edges, sea := terrain.Edges(i%4), []float64{math.Inf(-1), -10, math.Inf(-1)}[i%3]
		for _, rock := range []string{"none", "strata", "hardness", "both", "masked"} {
			s := patchwork(size[0], size[1], edges, sea, rock)
			var wantHeights []int32
			var want result
			simd.Without(func() { wantHeights, want = run(s, 1) })
			for _, threads := range []int{1, 2, 3, 7, 16} {
				if heights, got := run(s, threads); got != want || !slices.Equal(heights, wantHeights) {
					t.Errorf("%s: %+v, want %+v and the same heights", fmt.Sprint(size, rock, threads), got, want)
				}
			}
		}
	}
}

// On a ramp with closed edges, the top row loses what creeps through one face, which is in proportion to the
// erodibility.
func TestMaskedBedsFadeEvenlyToPlainRock(t *testing.T) {
	const side, erodibility = 16, 0.25
	strata := &terrain.Strata{Period: 1000, Shift: func(row []float32, _ int) { clear(row) }}
	for i := range strata.Erodibility {
		strata.Erodibility[i] = erodibility
	}
	ramp := make([]float32, side*side)
	for i := range ramp {
		ramp[i] = -float32(i/side) / 2
	}
	workers := pool.New(1)
	loss := func(level uint8) float64 {
		s := terrain.NewState(side, side, ramp, 1, terrain.Closed, math.Inf(-1), nil)
		s.SetMasks(&terrain.MaskMaps{Strata: strata, Bedded: slices.Repeat([]uint8{level}, len(ramp)), Pool: workers})
		g := terrain.New(s, terrain.Machine{Pool: workers})
		New(g).Pass(Creep(&g.Grid, 0.1, 0, 0.9), 0)
		return -float64(g.Metres()[side/2])
	}
	for _, level := range []uint8{51, 102, 255} {
		want := 1 - (1-erodibility)*float64(level)/255
		if got := loss(level) / loss(0); !(math.Abs(got-want) < 0.002) {
			t.Errorf("under the level %d, rock creeps at %g of plain rock's rate, want %g", level, got, want)
		}
	}
}

// Vectors skip level ground by gaps that are counted in a byte, so the plain here is wider than one can count. Across a
// straight cliff, a pass moves rate·(Δh - the stable difference).
func TestACliffBeyondAWidePlainSlumps(t *testing.T) {
	const width, height, cliff, slope = 700, 16, 8, 0.5
	workers := pool.New(1)
	for _, foot := range []int{3, 255, 256, 264, 521, width - 1} {
		metres := make([]float32, width*height)
		for i := range metres {
			if i%width >= foot {
				metres[i] = cliff
			}
		}
		s := terrain.NewState(width, height, metres, 1, terrain.Closed, math.Inf(-1), nil)
		s.SetMasks(&terrain.MaskMaps{Hardness: make([]uint8, len(metres)), Strength: 2, Pool: workers})
		g := terrain.New(s, terrain.Machine{Pool: workers})
		New(g).Pass(Talus(&g.Grid, MaxRate, slope), 0)
		if got := float64(g.Metres()[5*width+foot-1]); !(math.Abs(got-MaxRate*(cliff-slope)) < 1e-5) {
			t.Errorf("the foot of a cliff at %d gains %g m, want %g", foot, got, MaxRate*(cliff-slope))
		}
	}
}
