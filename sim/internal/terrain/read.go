package terrain

import (
	"sync"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/portable"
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

// Layer returns a map of a field, including what has not been recorded or accounted for yet. Call Sync first.
func (t *Terrain) Layer(f *field.Field) []float32 {
	if f != field.Wear && f != field.Deposit {
		return t.NetLayer(f)
	}
	recorded := t.wear
	sign := int32(1)
	quantum := float32(t.Quantum)
	if f == field.Deposit {
		recorded = t.deposit
		sign = -1
	}
	return t.newMap(func(out []float32, cell, _ int) {
		for x := range out {
			if t.Bedrock[cell+x] != Held {
				out[x] = recorded[cell+x] + float32(max(sign*t.fall(cell+x), 0))*quantum
			}
		}
	})
}

// NetLayer is Layer for a pyramid, which cuts and refills the same ground many times. Wear is net of
// refilling, and deposit is the sediment that lies on a cell, or that lay there on a coarser level.
func (t *Terrain) NetLayer(f *field.Field) []float32 {
	return t.newMap(func(out []float32, _, at int) { t.netRow(f, at/t.Width, out) })
}

// netRow is a row of NetLayer. Products with the quantum are exact, so fusing changes nothing.
func (t *Terrain) netRow(f *field.Field, y int, out []float32) {
	cell := t.Cell(0, y)
	n := len(out)
	quantum := float32(t.Quantum)
	risen := t.risen
	heights, bedrock := t.Heights[cell:][:n], t.Bedrock[cell:][:n]
	switch {
	case f == field.Flow && t.flowTurns == 0:
		t.InheritedFlow(t.inset, t.inset+y, out)
		return
	case f == field.Deposit:
		t.sample(&t.CoarseGrid, t.inheritedDeposit, t.inset, t.inset+y, out)
		for x, rock := range bedrock {
			if rock != Held {
				out[x] = portable.Greatest(float32(max(heights[x]-rock-risen, 0))*quantum, out[x])
			}
		}
		return
	case f == field.Flow:
		copy(out, t.Flow[cell:])
		for x := 0; t.Runoff != nil && x < n; x++ {
			out[x] += float32(float32(uint32(t.Runoff[cell+x])) * t.RunoffUnit)
		}
		perFlowTurn := t.perFlowTurn()
		for x := range out {
			out[x] *= perFlowTurn
		}
	case f == field.Wear:
		accounted, wear, deposit := t.accounted[cell:][:n], t.wear[cell:][:n], t.deposit[cell:][:n]
		for x, height := range heights {
			fall := accounted[x] + risen - height
			out[x] = max(wear[x]+float32(max(fall, 0))*quantum-(deposit[x]+float32(max(-fall, 0))*quantum), 0)
		}
	case f == field.Sediment:
		for x, rock := range bedrock {
			out[x] = float32(max(heights[x]-rock-risen, 0)) * quantum
		}
	case t.Has(f):
		copy(out, t.Floats(f)[cell:])
	}
	for x := 0; t.heldMetres != nil && x < n; x++ {
		if bedrock[x] == Held {
			out[x] = 0
		}
	}
}

func (s *State) perFlowTurn() float32 { return 1 / float32(max(s.flowTurns, 1)) }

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

// LargestChange returns how far the map lies below and above some heights on its grid at most, in metres. It makes no
// copy of the map.
func (t *Terrain) LargestChange(from []float32) (cut, fill float64) {
	t.downloadHeights()
	var mutex sync.Mutex
	t.Pool.Rows(t.Height, t.Width, func(_, first, end int) {
		var low, high float32
		row := make([]float32, t.Width)
		for y := first; y < end; y++ {
			t.ReadRow(0, y, row)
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
