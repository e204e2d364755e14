package terrain

import "slices"

// minEditHeight is as far down as a brush may dig, in units. With maxHeight, four differences still fit in an int32.
const minEditHeight = -maxHeight / 2

// Editor changes the heights of a state in main memory, with their sediment, and enters that in the ledger as edited.
// No turn may be open.
type Editor struct {
	*State
	// eroding keeps the ground within what the lock allows. Otherwise the new heights become the locked ones.
	eroding bool
	row     []float32
}

// Edit brings the terrain to main memory for a brush.
func (t *Terrain) Edit(eroding bool) *Editor {
	t.MoveTo(nil)
	if t.risen != 0 {
		t.Record()
	}
	return &Editor{State: &t.State, eroding: eroding}
}

// WriteRow sets some of the map's heights, from the cell (x, y) on. Holds must be true of them.
func (e *Editor) WriteRow(x, y int, metres []float32) {
	e.row = slices.Grow(e.row[:0], len(metres))[:len(metres)]
	e.ReadRow(x, y, e.row)
	ground := e.HostGround()
	for i, height := range metres {
		if height != e.row[i] {
			e.set(&ground, x+i, y, height)
		}
	}
}

func (e *Editor) set(ground *Ground, x, y int, metres float32) {
	cell := e.Cell(x, y)
	at := y*e.Width + x
	units := e.Sea
	if metres >= e.shore {
		units = max(e.units(float64(metres)), e.Sea+1)
	}
	if e.eroding && e.Bedrock[cell] == Held {
		return
	}
	if e.eroding && e.HasLock() {
		floor, ceiling := ground.Bounds(cell)
		units = max(min(max(units, floor), ceiling), e.Sea+1)
	}
	was := e.metresAt(cell, at)
	rise := units - e.Heights[cell]
	border := e.onBorder(x, y)
	if border && e.Edges == Fixed {
		e.Heights[cell], e.accounted[cell] = units, units
	} else {
		if units == e.Sea {
			e.accountCell(x, y)
		}
		e.reshape(cell, units, &e.mapLand)
	}
	if e.Bedrock[cell] == Held {
		e.ownHeld()[at] = metres
	}
	if e.HasLock() && !e.eroding {
		m := e.ownLock()
		m.lockMetres[at] = metres
		if e.Bedrock[cell] != Held && m.lockHeights[cell] != units {
			m.lockMetres[at] = float32(e.metres(m.lockHeights[cell]))
		}
	}
	e.earlier.Edited += e.metresAt(cell, at) - was
	if border && e.Edges == Open {
		e.moveMargin(x, y, rise)
	}
}

// metresAt is the height of a cell of the map, in metres.
func (s *State) metresAt(cell, at int) float64 {
	if s.Bedrock[cell] == Held {
		return float64(s.heldMetres[at])
	}
	return s.metres(s.Heights[cell])
}

// reshape gives a live cell another height, and counts it if it becomes land or sea.
func (e *Editor) reshape(cell int, units int32, land *int64) {
	rise := units - e.Heights[cell]
	wasSea := e.Bedrock[cell] == Held
	switch isSea := units == e.Sea; {
	case isSea == wasSea && isSea:
		return
	case isSea == wasSea:
		surfaces := e.hostSurfaces()
		surfaces.move(cell, rise)
		e.Bedrock[cell] = max(e.Bedrock[cell], noSea)
		if e.Water != nil && rise > 0 { // raising a lake's bed does not raise its surface
			e.Water[cell] = max(e.Water[cell]-float32(rise)*float32(e.Quantum), 0)
		}
	case isSea:
		e.Heights[cell], e.Bedrock[cell], e.accounted[cell] = units, Held, units
		*land--
		if e.Water != nil {
			e.Water[cell] = 0
		}
	default:
		e.Heights[cell], e.Bedrock[cell], e.accounted[cell] = units, units, units
		*land++
	}
	e.ceiling = max(e.ceiling, int64(units))
	if e.HasLock() && !e.eroding {
		kept := &e.ownLock().lockHeights[cell]
		*kept = min(max(*kept+rise, e.Sea+1), maxHeight)
		if wasSea {
			*kept = units
		}
	}
}

// moveMargin takes the hidden ground beyond a cell of the border along with it, so that it becomes neither a dam nor a
// cliff.
func (e *Editor) moveMargin(x, y int, rise int32) {
	reach := func(at, cells, live int) (from, to int) {
		from, to = margin+at, margin+at
		switch at {
		case 0:
			from = -1
		case cells - 1:
			to = live
		}
		return from, to
	}
	moved := func(height int32) int32 {
		return min(max(height+rise, min(height, minEditHeight), e.Sea), max(height, maxHeight))
	}
	west, east := reach(x, e.Width, e.Columns)
	north, south := reach(y, e.Height, e.Rows)
	for y := north; y <= south; y++ {
		for x := west; x <= east; x++ {
			if i, ok := e.rimIndex(x, y); ok {
				e.ownRim()[i] = moved(e.initialRim[i])
			} else if cell := e.Index(x, y); e.inMargin(x, y) {
				units := moved(e.Heights[cell])
				e.marginBaseline += int64(units - e.Heights[cell])
				e.reshape(cell, units, &e.marginLand)
			}
		}
	}
}

// Close brings the rim up to date.
func (e *Editor) Close() {
	e.refreshRim()
	e.copyBedrockToRim()
	if e.owned.lock {
		CopyToRim(&e.Grid, e.Masks.lockHeights)
	}
}

// owned says which shared arrays a state has copied for itself, so that an editor may change them in place.
type owned struct{ held, rim, lock bool }

func (s *State) ownHeld() []float32 {
	if !s.owned.held {
		shared := s.heldMetres
		s.heldMetres = make([]float32, s.Width*s.Height)
		s.owned.held = true
		copy(s.heldMetres, shared)
	}
	return s.heldMetres
}

func (s *State) ownRim() []int32 {
	if !s.owned.rim {
		s.initialRim = slices.Clone(s.initialRim)
		s.owned.rim = true
	}
	return s.initialRim
}

func (s *State) ownLock() *Masks {
	if !s.owned.lock {
		m := *s.Masks
		m.lockMetres, m.lockHeights = slices.Clone(m.lockMetres), slices.Clone(m.lockHeights)
		s.Masks = &m
		s.owned.lock = true
	}
	return s.Masks
}
