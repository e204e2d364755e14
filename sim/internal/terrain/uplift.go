package terrain

import (
	"math"
	"sync/atomic"
)

var upliftKernel = NewKernel("lift", glsl("uplift.glsl"))

// AccountUplift enters an uplift that a process has added to the height of all live land. MakeRoom must have allowed
// for it. With masks, use RaiseMasked, which does both.
func (s *State) AccountUplift(units int32) {
	s.risen += units
	s.ceiling += int64(units)
	s.uplifted += int64(units) * s.mapLand
	s.marginBaseline += int64(units) * s.marginLand
}

// TakeUnits takes the whole units out of an uplift that is owed, in metres.
func (g *Grid) TakeUnits(owed *float64) int32 {
	units := math.Floor(*owed / g.Quantum)
	*owed -= units * g.Quantum
	return int32(units)
}

// ApplyUplift lifts the land of a terrain in main memory by the whole units of what is owed.
func (t *Terrain) ApplyUplift(owed *float64) {
	t.MakeRoom(*owed)
	units := t.TakeUnits(owed)
	if units == 0 {
		return
	}
	if t.Masks != nil {
		t.RaiseMasked(units)
		return
	}
	t.SumRows(func(row int) int64 {
		for x, height := range t.Heights[row:][:t.Columns] {
			if height > t.Sea {
				t.Heights[row+x] += units
			}
		}
		return 0
	})
	t.AccountUplift(units)
	t.RefreshRim()
	t.Record()
}

func (s *State) HasRisen() bool {
	return s.FullUplift != 0 || s.uplifted != 0 || s.earlier.Uplifted != 0
}

// uplift is an uplift of rounds·White + rest units. The shader reads it as uniforms.
type uplift struct {
	rounds, rest int32
	phase        int32 // the units so far, modulo White: it carries each level's fraction of a unit to the next lift
	risen        float32

	columns, rows, stride, hidden, masks int32
}

// RaiseMasked raises the land of a terrain with masks, each cell by its share of that many units. MakeRoom must have
// allowed for it.
func (t *Terrain) RaiseMasked(units int32) {
	if units == 0 {
		return
	}
	l := &uplift{
		rounds:  units / White,
		rest:    units % White,
		phase:   int32(math.Mod(math.Floor(t.FullUplift/t.Quantum), White)),
		columns: int32(t.Columns),
		rows:    int32(t.Rows),
		stride:  int32(t.Stride),
		hidden:  int32(max(t.inset, 0)),
		masks:   t.MasksAt(),
	}
	t.FullUplift += float64(float64(units) * t.Quantum)
	t.ceiling += int64(units)
	l.risen = t.Rock().Risen
	if t.Device != nil {
		t.Dispatch(upliftKernel, t.Columns, t.Rows, l, t.Buffers.Bedrock, t.Buffers.accounted)
	} else {
		t.raiseOnHost(l)
	}
	t.RefreshRim()
	t.refreshBedrockRim()
}

// raiseOnHost is uplift.glsl on the CPU.
func (t *Terrain) raiseOnHost(l *uplift) {
	var rises [White + 1]int32
	for level := range int32(len(rises)) {
		rises[level] = l.rounds*level + (l.phase+l.rest)*level/White - l.phase*level/White
	}
	var margin atomic.Int64
	t.uplifted += t.SumRows(func(row int) int64 {
		y := row/t.Stride - 1
		locked := t.HasLock()
		raise := func(from, to int) (sum int64) {
			for cell := row + from; cell < row+to; cell++ {
				if t.Bedrock[cell] == Held {
					continue
				}
				rise := rises[t.Masks.At(cell).Uplift]
				if locked {
					_, above := t.Room(cell, t.Heights[cell])
					rise = min(rise, above)
				}
				t.move(cell, rise)
				sum += int64(rise)
			}
			return sum
		}
		hidden := int(l.hidden)
		if t.inMargin(hidden, y) {
			margin.Add(raise(0, t.Columns))
			return 0
		}
		margin.Add(raise(0, hidden) + raise(t.Columns-hidden, t.Columns))
		return raise(hidden, t.Columns-hidden)
	})
	t.marginBaseline += margin.Load()
}
