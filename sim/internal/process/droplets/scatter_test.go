package droplets

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/sim/internal/terrain"
)

// bothWays runs a job with the processor's vectors, and in plain Go.
func bothWays(job func()) {
	job()
	simd.Without(job)
}

func flatState(width, height int, edges terrain.Edges) *terrain.State {
	s := &terrain.State{Grid: *terrain.NewGrid(width, height, 1, edges)}
	s.Heights = make([]int32, s.Len())
	return s
}

// cone is the weight at an offset from a disc's centre, by its definition.
func cone(radius float64, x, y int) int32 {
	return int32(math.Round(peakWeight * max(radius-math.Hypot(float64(x), float64(y)), 0) / radius))
}

func TestADiscFallsOnTheCellsThatStandForThoseBeyondTheEdges(t *testing.T) {
	for _, edges := range []terrain.Edges{terrain.Closed, terrain.Wrap} {
		for _, size := range [][2]int{{7, 9}, {14, 7}, {16, 16}, {29, 19}} {
			for radius := 1.0; radius <= maxRadius; radius++ {
				d := newDisc(radius)
				want := flatState(size[0], size[1], edges)
				eachCentre := func(job func(x, y int, rise int32)) {
					for cell := range size[0] * size[1] {
						job(cell%size[0], cell/size[0], int32(cell*cell%1009-500))
					}
				}
				eachCentre(func(x, y int, rise int32) {
					for n := range d.side() * d.side() {
						i, j := n%d.side()-d.reach, n/d.side()-d.reach
						want.Heights[want.Index(want.Fold(x+i, y+j))] += rise * cone(radius, i, j)
					}
				})
				bothWays(func() {
					got := flatState(size[0], size[1], edges)
					eachCentre(func(x, y int, rise int32) { d.raise(got, x, y, rise) })
					if !slices.Equal(got.Heights, want.Heights) {
						t.Errorf("radius %v differs on %v cells, edges %d, vectors %s", radius, size, edges, simd.Name())
					}
				})
			}
		}
	}
}

func TestABatchChangesTheCellsOfItsDropsAlone(t *testing.T) {
	const side = 40
	random := rand.New(rand.NewPCG(1, 2))
	// A third are 0. Most of the rest have bytes that are 0, which must not hide them.
	sparse := func() int32 { return (random.Int32N(3) - 1) << random.IntN(32) }
	for size := 1; size <= batchDrops; size += 5 {
		radius := float64(1 + size%maxRadius)
		d, want := newDisc(radius), flatState(side, side, terrain.Closed)
		wantRunoff := make([]int32, want.Len())
		b, laid := &batchChanges{size: size}, new(column[int32])
		for i := range b.cell {
			x, y := d.reach+random.IntN(side-2*d.reach), d.reach+random.IntN(side-2*d.reach)
			cell := want.Index(x, y)
			b.cell[i], b.corner[i] = int32(cell), int32(cell)
			b.rise[i], laid[i] = sparse(), sparse()
			b.northWest[i], b.northEast[i], b.southWest[i], b.southEast[i] = 1, 20, 300, int32(i)
			if i >= size {
				continue
			}
			wantRunoff[cell] += 7
			for n := range d.side() * d.side() {
				east, south := n%d.side()-d.reach, n/d.side()-d.reach
				want.Heights[want.Index(x+east, y+south)] += b.rise[i] * cone(radius, east, south)
			}
			for corner, part := range []int32{1, 20, 300, int32(i)} {
				if laid[i] != 0 {
					want.Heights[want.Index(x+corner%2, y+corner/2)] += part
				}
			}
		}
		bothWays(func() {
			got, runoff := flatState(side, side, terrain.Closed), make([]int32, want.Len())
			b.digging.find(&b.rise, size)
			b.laying.find(laid, size)
			all := &changes{batches: []*batchChanges{b}, disc: d}
			all.wet(runoff, 7)
			(&worker{passes: passes{ground: got.HostGround()}}).apply(all)
			if !slices.Equal(got.Heights, want.Heights) || !slices.Equal(runoff, wantRunoff) {
				t.Errorf("%d drops of radius %v differ, with vectors %s", size, radius, simd.Name())
			}
		})
	}
}

func TestALockScalesEveryWeightToTheNearest(t *testing.T) {
	for weight := range int32(peakWeight + 1) {
		for freedom := range terrain.White + 1 {
			want := int32(math.Round(float64(weight) * float64(freedom) / terrain.White))
			if got := freeWeight(weight, terrain.Levels{Freedom: uint8(freedom)}); got != want {
				t.Errorf("a weight of %d at a freedom of %d is %d, want %d", weight, freedom, got, want)
			}
		}
	}
}
