package local

import (
	"sync"
	"sync/atomic"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

var windows = sync.Pool{New: func() any { return new(window) }}

// worker is one thread's window, and the tile that is in it.
type worker struct {
	*rules
	*window
	tile
	terrain *terrain.Terrain
	old     []int32 // its heights when the step began
}

func erodeOnHost(g *terrain.Terrain, r *rules) {
	old, _ := g.CopyHeights()
	all := tiles(&g.Grid, tileSide)
	workers := make([]worker, g.Pool.Size())
	var lost atomic.Int64
	g.Pool.Each(len(all), func(part, item int) {
		w := &workers[part]
		if w.window == nil {
			*w = worker{rules: r, window: windows.Get().(*window), terrain: g, old: old}
			w.clearMasks()
		}
		w.tile = all[item]
		lost.Add(w.erode())
	})
	for _, w := range workers {
		if w.window != nil {
			windows.Put(w.window)
		}
	}
	g.Lost += lost.Load()
}

// erode returns what the tile has lost. Each pass follows a row behind the one before, so the rows that they share stay
// in the cache.
func (w *worker) erode() (lost int64) {
	kernels := &goKernels
	if w.terrain.AVX2 {
		kernels = &avx2Kernels
	}
	rows := int(w.down) + 2*halo
	for front := range rows + len(passes) {
		if front < rows {
			w.eachRun(front, 0, w.load)
		}
		for n, p := range passes {
			switch row, inset := front-1-n, int(p.inset); {
			case row < inset || row >= rows-inset:
			case p.kind != hardenPass:
				kernels[p.kind](w.window, w.rules, int(p.side), row*pitch+inset, int(w.across)+2*(halo-inset))
			case w.terrain.IsHard():
				w.eachRun(row, inset, w.harden)
			}
		}
		if y := front - len(passes) - halo; y >= 0 && y < int(w.down) {
			lost += w.store(y)
		}
	}
	return lost
}

// eachRun visits a row of the window, less some cells at both ends, in runs that lie in a row on the terrain too, from
// (x, y) on.
func (w *worker) eachRun(row, inset int, visit func(first, n, x, y int)) {
	g := w.terrain
	// Beyond the live cells lies the far side of the map if the edges wrap, and else the rim.
	fold := func(at, live int) int {
		if g.Edges == terrain.Wrap {
			return (at%live + live) % live
		}
		return min(max(at, -1), live)
	}
	y := fold(int(w.north)-halo+row, g.Rows)
	end := int(w.across) + 2*halo - inset
	for column, n := inset, 0; column < end; column += n {
		x := fold(int(w.west)-halo+column, g.Columns)
		n = 1
		if x >= 0 && x < g.Columns {
			n = min(end-column, g.Columns-x)
		}
		visit(row*pitch+column, n, x, y)
	}
}

func (w *worker) clearMasks() {
	for i := range cells {
		w.rain[i], w.freedom[i], w.erodibility[i] = 1, 1, 1
		w.below[i], w.above[i] = unbounded, unbounded
	}
}

func (w *worker) load(first, n, x, y int) {
	g := w.terrain
	cell := g.Index(x, y)
	area := w.area[first:][:n]
	copy(w.heights[first:][:n], w.old[cell:])
	copy(w.level[0][first:][:n], w.old[cell:])
	copy(w.bedrock[first:][:n], g.Bedrock[cell:])
	g.RoutedFlow(x, y, area)
	perCell := w.perCell
	for i := range n {
		area[i] *= perCell
	}
	for i := 0; g.HasRainMask() && i < n; i++ {
		w.rain[first+i] = terrain.Share(g.Masks.Levels[cell+i].Rain)
	}
	if g.HasLakes() {
		g.Dryness(x, y, w.freedom[first:][:n])
	}
	for i := 0; g.HasLock() && i < n; i++ {
		below, above := g.Room(cell+i, w.old[cell+i])
		freedom := g.Freedom(cell + i)
		if g.HasLakes() {
			freedom *= w.freedom[first+i]
		}
		w.freedom[first+i] = freedom
		w.below[first+i], w.above[first+i] = float32(below), float32(above)
	}
}

// strata is what the assembly needs of a terrain that has no other masks.
type strata struct {
	perUnit, risen, mean float32
	column, shift        *float32
	plain                []float32 // nil unless they have a mask
}

// harden looks at the rock between each cell and its receivers.
func (w *worker) harden(first, n, x, y int) {
	g := w.terrain
	rock := g.Rock()
	cell := g.Index(x, y)
	if done := n &^ 7; g.AVX2 && g.Masks.Levels == nil && done > 0 {
		s := strata{rock.PerUnit, terrain.White * rock.Risen, rock.Mean, &g.Masks.Column[0], &g.Masks.Shift[cell], nil}
		if g.Masks.Plain != nil {
			s.plain = g.Masks.Plain[cell:]
		}
		hardenAVX2(w.window, &s, first, done)
		first += done
		n -= done
		cell += done
	}
	for i := first; i < first+n; i, cell = i+1, cell+1 {
		fall := float32(w.slope[i]*portable.Recip(portable.Greatest(w.nearness[i], tiny))) -
			float32(w.heights[i]-w.bedrock[i])
		w.erodibility[i] = rock.Erodibility(g.Masks, cell, w.bedrock[i], fall)
	}
}

// store returns what a row of the tile has lost.
func (w *worker) store(y int) (lost int64) {
	g := w.terrain
	n := int(w.across)
	cellSize := w.cellSize
	first := (y+halo)*pitch + halo
	cell := g.Index(int(w.west), int(w.north)+y)
	heights, old := g.Heights[cell:][:n], w.heights[first:][:n]
	for x, lowering := range w.extra[cutSide][first:][:n] {
		units := int32(lowering)
		heights[x] = old[x] - units
		lost += int64(units)
	}
	if w.recording == 1 {
		flow := g.Flow[cell:][:n]
		for x, area := range w.area[first:][:n] {
			flow[x] += float32(area * cellSize)
		}
	}
	return lost
}
