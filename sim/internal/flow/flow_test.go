package flow

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/terrain"
)

// eachNetwork floods rough, terraced ground, which is full of lakes and flats, and large enough for bands and tiles.
func eachNetwork(t *testing.T, test func(t *testing.T, n *Network)) {
	const width, height = 203, 150
	random, metres := rand.New(rand.NewPCG(1, 2)), make([]float32, width*height)
	for i := range metres {
		metres[i] = float32(math.Round(9*math.Sin(float64(i%width)/17)*math.Cos(float64(i/width)/11) +
			3*random.Float64()))
	}
	workers := pool.New(3)
	defer workers.Close()
	for edges, name := range terrain.EdgeNames {
		for _, sea := range []float64{math.Inf(-1), -6.5} {
			t.Run(fmt.Sprint(name, " ", sea), func(t *testing.T) {
				state := terrain.NewState(width, height, metres, 1, terrain.Edges(edges), sea, nil)
				n := New(terrain.New(state, terrain.Machine{Pool: workers}))
				n.Flood(Never)
				test(t, n)
			})
		}
	}
}

func TestLakesStandAtTheirLowestWayOut(t *testing.T) {
	eachNetwork(t, func(t *testing.T, n *Network) {
		want, land := append([]int32(nil), n.Level...), []int32{}
		for cell := range int32(len(want)) {
			if n.isLand(cell) {
				want[cell], land = wall, append(land, cell)
			}
		}
		for changed := true; changed; {
			changed = false
			for i := range 2 * len(land) {
				cell := land[min(i, 2*len(land)-1-i)]
				for k := range steps {
					if level := max(want[n.neighbour(cell, k)], n.terrain.Heights[cell]); level < want[cell] {
						want[cell], changed = level, true
					}
				}
			}
		}
		for cell, level := range n.Level {
			if level != want[cell] {
				t.Fatalf("cell %d has the level %d, want %d", cell, level, want[cell])
			}
		}
	})
}

func TestEveryLoadReachesBaseLevel(t *testing.T) {
	eachNetwork(t, func(t *testing.T, n *Network) {
		for _, multiple := range []bool{false, true} {
			const each = 1000
			loads, arrived := make([]int64, len(n.Level)), make([]int64, n.terrain.Pool.Size())
			n.Route(multiple, Never)
			n.Downstream(Never, func(b *Batch) {
				var handed [BatchSize]int64
				for i, cell := range b.Cells {
					if n.isLand(cell) {
						handed[i] = loads[cell] + each
					} else {
						arrived[b.Part] += loads[cell]
					}
				}
				b.Split()
				n.PassLoads(b, &handed, loads)
			})
			var missing int64
			for cell := range int32(len(loads)) {
				missing += each * int64(oneIf(n.isLand(cell)))
			}
			for _, load := range arrived {
				missing -= load
			}
			if missing != 0 {
				t.Errorf("multiple = %v: %d units did not arrive", multiple, missing)
			}
		}
	})
}
