package trunk

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// anyTerrain is a bumpy slope with many small hollows.
func anyTerrain(t *rapid.T, workers *pool.Pool) *terrain.Terrain {
	width, height := rapid.IntRange(16, 70).Draw(t, "width"), rapid.IntRange(16, 70).Draw(t, "height")
	seed, tilt := rapid.Uint32().Draw(t, "seed"), rapid.Float32Range(0, 0.3).Draw(t, "tilt")
	metres := make([]float32, width*height)
	for i := range metres {
		metres[i] = float32(portable.Hash(seed+uint32(i))%1000)/1000 + tilt*float32(i%width)
	}
	edges := rapid.SampledFrom([]terrain.Edges{terrain.Open, terrain.Fixed, terrain.Closed, terrain.Wrap}).Draw(t,
		"edges")
	sea := rapid.SampledFrom([]float64{math.Inf(-1), 0.1}).Draw(t, "sea")
	return terrain.New(terrain.NewState(width, height, metres, 1, edges, sea, workers), terrain.Machine{Pool: workers})
}

func TestEveryCellOfLandDrainsToOneMouth(t *testing.T) {
	workers := pool.New(1)
	defer workers.Close()
	rapid.Check(t, func(t *rapid.T) {
		g := anyTerrain(t, workers)
		if g.Leaks() || g.HasCoast() {
			return // a mouth that gets only its own rain is not listed
		}
		var drained float32
		reaches := Trace(g, nil, 0)
		for n, r := range reaches {
			if r.Next < 0 {
				drained += r.Area
			} else if int(r.Next) <= n || reaches[r.Next].Area <= r.Area {
				t.Fatalf("reach %d, %+v, flows into %+v", n, r, reaches[r.Next])
			}
		}
		if drained != float32(g.Width*g.Height) {
			t.Fatalf("the mouths drain %g cells of %d", drained, g.Width*g.Height)
		}
	})
}

func TestDrainingLeavesNoRiverRunningUphillAndCountsWhatItMoves(t *testing.T) {
	workers := pool.New(1)
	defer workers.Close()
	rapid.Check(t, func(t *rapid.T) {
		g := anyTerrain(t, workers)
		before, reaches := slices.Clone(g.Heights), Trace(g, nil, drainedShare)
		Drain(g, nil, 1, func(int) bool { return false })
		for _, r := range reaches {
			if r.Next >= 0 && g.Heights[reaches[r.Next].Cell] > g.Heights[r.Cell] {
				t.Fatalf("the river rises from %+v to %+v", r, reaches[r.Next])
			}
		}
		gain, top := g.Lost, slices.Max(before)
		for cell, height := range g.Heights {
			gain += int64(height - before[cell])
			if g.Bedrock[cell] == terrain.Held && height != before[cell] || height > top {
				t.Fatalf("cell %d has gone from %d to %d", cell, before[cell], height)
			}
		}
		if gain != 0 {
			t.Fatalf("%d units are not in the ledger", gain)
		}
	})
}

func TestALargeLakeEndsItsRiversAndKeepsItsBed(t *testing.T) {
	const side = 200
	workers := pool.New(1)
	defer workers.Close()
	bowl := make([]float32, side*side)
	for i := range bowl {
		bowl[i] = float32(math.Hypot(float64(i%side-side/2), float64(i/side-side/2)))
	}
	g := terrain.New(terrain.NewState(side, side, bowl, 1, terrain.Fixed, math.Inf(-1), workers), terrain.Machine{Pool: workers})
	before := slices.Clone(g.Heights)
	DrainToLakes(g, nil, 1, func(int) bool { return true })
	if !slices.Equal(g.Heights, before) {
		t.Error("the bowl has changed")
	}
	tracer := newTracer(g)
	tracer.isSink = func(int) bool { return true }
	reaches := tracer.trace(nil, drainedShare)
	if largest := slices.MaxFunc(reaches, func(a, b Reach) int { return int(a.Area - b.Area) }); int(largest.Cell) != g.Cell(side/2, side/2) || largest.Next >= 0 {
		t.Errorf("the largest reach is %+v, and no mouth in the middle", largest)
	}
}
