package local

import (
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

// hills returns a terrain in cells of 1 m, and a law that cuts it.
func hills(width, height int, edges terrain.Edges, on terrain.Machine) (*terrain.Terrain, Law) {
	landscape := noise.New(param.Defaults(noise.Params), 1, float64(width)/float64(height), edges == terrain.Wrap)
	heights := landscape.On(width, height, 0, float64(width)/5).Heights(on.Pool)
	g := terrain.New(terrain.NewState(width, height, heights, 1, edges, math.Inf(-1), on.Pool), on)
	return g, Law{Power: 0.01, Exponent: 0.5, MaxArea: 500, Deposition: 1, Softness: 1, BedSlope: 0.03 / g.Quantum}
}

// The map is too wide for one tile and too tall for the ring of rows, and each count of threads divides it in another
// way.
func TestTheTilesLeaveNoMark(t *testing.T) {
	sameAsOnOneThread := func(t *testing.T, edges terrain.Edges, threads int, device gpu.Device) {
		erode := func(on terrain.Machine) *terrain.Terrain {
			defer on.Pool.Close()
			g, law := hills(tileWidth+13, ringRows+9, edges, on)
			Erode(g, law, true)
			g.MoveTo(nil)
			return g
		}
		got := erode(terrain.Machine{Pool: pool.New(threads), Device: device})
		want := erode(terrain.Machine{Pool: pool.New(1)})
		if want.Lost == 0 || got.Lost != want.Lost || !slices.Equal(got.Heights, want.Heights) ||
			!slices.Equal(got.Flow, want.Flow) {
			t.Errorf("%s edges differ on %d threads, and lose %d for %d",
				terrain.EdgeNames[edges], threads, got.Lost, want.Lost)
		}
	}
	for edges := range terrain.EdgeNames {
		for _, threads := range []int{3, 16} {
			sameAsOnOneThread(t, terrain.Edges(edges), threads, nil)
		}
	}
	t.Run("device", func(t *testing.T) {
		testbed.NeedGL(t)
		device := testbed.Must(gpu.Open())
		defer device.Close()
		sameAsOnOneThread(t, terrain.Wrap, 1, device)
	})
}

func BenchmarkErode(b *testing.B) {
	const side = 1009
	workers := pool.New(1)
	defer workers.Close()
	g, law := hills(side, side, terrain.Open, terrain.Machine{Pool: workers})
	for b.Loop() {
		Erode(g, law, false)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*side*side), "ns/cell")
}
