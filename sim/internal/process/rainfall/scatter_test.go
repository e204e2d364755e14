package rainfall

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/sim/internal/process"
)

const testCells = 64

// crowdedDrops returns cells of which two in three are the same one, and an amount for each.
func crowdedDrops(count int) (cells, amounts []int32) {
	random := rand.New(rand.NewPCG(uint64(count), 1))
	for range count {
		cells = append(cells, max(random.Int32N(3*testCells)-2*testCells, 0))
		amounts = append(amounts, random.Int32N(2001)-1000)
	}
	return cells, amounts
}

func TestScattersCountAndErodeEveryDrop(t *testing.T) {
	check := func() {
		for _, count := range []int{0, 1, 3, 4, 7, 101, blockDrops - 1, blockDrops} {
			cells, taken := crowdedDrops(count)
			wantCrowds, wantHeights := make([]uint8, testCells), make([]int32, testCells)
			for i, cell := range cells {
				wantCrowds[cell] = uint8(min(int(wantCrowds[cell])+1, process.Jammed))
				wantHeights[cell] -= taken[i]
			}
			if count == blockDrops && wantCrowds[0] != process.Jammed {
				t.Fatal("no cell is jammed")
			}
			crowds, heights := make([]uint8, testCells), make([]int32, testCells)
			countOn(crowds, cells)
			if !slices.Equal(crowds, wantCrowds) {
				t.Errorf("%d drops in %s: the crowds are %v, want %v", count, simd.Name(), crowds, wantCrowds)
			}
			erodeOn(heights, crowds, cells, taken)
			if !slices.Equal(heights, wantHeights) || slices.Max(crowds) != 0 {
				t.Errorf("%d drops in %s left heights %v and crowds %v", count, simd.Name(), heights, crowds)
			}
		}
	}
	check()
	simd.Without(check)
}

// BenchmarkScatters shows what the assembly gains over Go, for a block whose cells are in the cache.
func BenchmarkScatters(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	cells, taken := make([]int32, blockDrops), make([]int32, blockDrops)
	for i := range cells {
		cells[i] = int32(i/16*64) + random.Int32N(8) // two or three to a cell, as in a run
	}
	crowds, heights := make([]uint8, 4*blockDrops), make([]int32, 4*blockDrops)
	measure := func() {
		b.Run(simd.Name(), func(b *testing.B) {
			for b.Loop() {
				countOn(crowds, cells)
				erodeOn(heights, crowds, cells, taken)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*blockDrops), "ns/drop")
		})
	}
	measure()
	simd.Without(measure)
}
