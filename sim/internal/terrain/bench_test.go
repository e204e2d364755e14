package terrain

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

func hills(side int) grid.Map {
	m := grid.Map{Width: side, Height: side, CellSize: 1, Values: make([]float32, side*side)}
	for i := range m.Values {
		m.Values[i] = float32(100 + 50*math.Sin(float64(i%side)/40) + 50*math.Cos(float64(i/side)/30))
	}
	return m
}

// BenchmarkPasses times each pass over the whole map on one thread: in the cache, and far beyond it.
func BenchmarkPasses(b *testing.B) {
	workers := pool.New(1)
	defer workers.Close()
	for _, side := range []int{256, 2048} {
		ground, coarse := hills(side), hills(side/2)
		zeros, row := make([]float32, side+2*margin), make([]float32, side)
		next := New(NewState(side/2, side/2, coarse.Values, 2, Open, 20, workers), Machine{Pool: workers}).
			BeginRefinement(ground, false)
		quantiser := next.Quantiser()
		for at, metres := range ground.Values {
			quantiser.Set(at%side, at/side, metres, 0, 0)
		}
		next.ReleaseCoarser(coarse)
		t := next.Complete(0, func(*State) {})
		locked := New(t.Clone(), t.Machine)
		locked.SetMasks(&MaskMaps{
			LockMetres: ground.Values, Freedom: make([]uint8, side*side), Leeway: slices.Repeat([]float32{1}, side*side),
			Pool: workers,
		})
		higher := slices.Clone(t.Heights)
		for cell := range higher {
			higher[cell]++
		}
		read := func(f *field.Field) func() {
			return func() {
				for y := range side {
					t.NextLevelRow(f, y, row)
				}
			}
		}
		for _, pass := range []struct {
			name string
			run  func()
		}{
			{"record", t.Record},
			{"account nothing", func() { t.Account(false) }},
			{"account all", func() {
				t.Heights, higher = higher, t.Heights
				t.Account(false)
			}},
			{"measure", func() { t.Relief() }},
			{"ledger", func() { t.Ledger() }},
			{"sea", t.Enforce},
			{"sea and lock", locked.Enforce},
			{"uplift", func() { locked.RaiseMasked(1) }},
			{"shift", func() { t.Shift(func() func(int) []float32 { return func(int) []float32 { return zeros } }) }},
			{"heights", read(field.Heights)},
			{"wear", read(field.Wear)},
			{"inherit", read(field.Flow)},
		} {
			b.Run(fmt.Sprint(pass.name, "/", side), func(b *testing.B) {
				pass.run() // which touches any new memory
				for b.Loop() {
					pass.run()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*side*side), "ns/cell")
			})
		}
	}
}
