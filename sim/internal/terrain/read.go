package terrain

import (
	"sync"

	"github.com/gully/gully/internal/field"
)

// Metres returns the map's heights, north row first. In the sea they are those of its floor.
func (t *Terrain) Metres() []float32 {
	t.downloadHeights()
	return t.newMap(func(out []float32, _, at int) { t.ReadRow(0, at/t.Width, out) })
}

// ReadRow gives some of the map's heights, from the cell (x, y) on, as Metres does.
func (s *State) ReadRow(x, y int, out []float32) {
	cell := s.Cell(x, y)
	at := y*s.Width + x
	for i, units := range s.Heights[cell:][:len(out)] {
		out[i] = float32(s.metres(units))
	}
	s.restoreLocked(out, cell, at)
	for i := 0; s.heldMetres != nil && i < len(out); i++ {
		if s.Bedrock[cell+i] == Held {
			out[i] = s.heldMetres[at+i]
		}
	}
}

// AddSea returns the depths on the land, which may be nil, with those of the sea. It is nil if there is no water at
// all.
func (t *Terrain) AddSea(depths []float32) []float32 {
	if !t.HasCoast() && (depths == nil || t.heldMetres == nil) {
		return depths
	}
	t.downloadCoast()
	return t.newMap(func(out []float32, cell, at int) {
		if depths != nil {
			copy(out, depths[at:])
		}
		for x := 0; t.heldMetres != nil && x < len(out); x++ {
			if t.Bedrock[cell+x] == Held {
				out[x] = float32(max(t.seaLevel-float64(t.heldMetres[at+x]), 0))
			}
		}
	})
}

// Depths returns the water on the land, or nil if there has never been any.
func (t *Terrain) Depths() []float32 {
	if t.Water == nil {
		return nil
	}
	t.Download(t.Buffers.Water, Words(t.Water))
	return t.newMap(func(out []float32, cell, _ int) { copy(out, t.Water[cell:]) })
}

// newMap makes a map a row at a time, on any thread. The row begins at the index cell in the grid, and at in the map.
func (t *Terrain) newMap(row func(out []float32, cell, at int)) []float32 {
	values := NewArray[float32](t.Width * t.Height)
	t.Pool.Rows(t.Height, t.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			row(values[y*t.Width:][:t.Width], t.Cell(0, y), y*t.Width)
		}
	})
	return values
}

// LargestChange returns how far the map lies below and above some heights on its grid at most, in metres, with some
// layers of snow or ice on it. It makes no copy of the map.
func (t *Terrain) LargestChange(from []float32, covers []*field.Field) (cut, fill float64) {
	t.downloadHeights()
	for _, f := range covers {
		t.Download(*t.Buffers.Of(f), Words(t.Floats(f)))
	}
	var mutex sync.Mutex
	t.Pool.Rows(t.Height, t.Width, func(_, first, end int) {
		var low, high float32
		row := make([]float32, t.Width)
		for y := first; y < end; y++ {
			t.ReadRow(0, y, row)
			for _, f := range covers {
				for x, depth := range t.Floats(f)[t.Cell(0, y):][:t.Width] {
					row[x] += depth
				}
			}
			for x, was := range from[y*t.Width:][:t.Width] {
				if change := row[x] - was; change < low {
					low = change
				} else if change > high {
					high = change
				}
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		cut, fill = max(cut, -float64(low)), max(fill, float64(high))
	})
	return cut, fill
}
