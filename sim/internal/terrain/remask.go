package terrain

import "slices"

// Remask replaces the masks of a state in main memory during a run, but for its strata. It moves no ground: where the lock
// leaves a cell less leeway than before, it keeps the height that the cell has now.
func (s *State) Remask(maps *MaskMaps) {
	old, m := s.Masks, s.newMasks(maps)
	if old != nil && old.Column != nil {
		m.hard, m.Shift, m.Column, m.mean, m.perMetre = true, old.Shift, old.Column, old.mean, old.perMetre
	}
	if maps.Freedom != nil {
		s.layLeeway(m, maps)
		s.catch(m)
	}
	s.Masks, s.owned.lock = m, maps.Freedom != nil
	s.surroundBedrock()
}

func (s *State) catch(m *Masks) {
	tighter := func(int) bool { return true }
	m.start, m.anchor = make([]float32, s.Width*s.Height), slices.Clone(s.Heights)
	if s.HasLock() {
		tighter = func(cell int) bool { return m.leeway[cell] < s.Masks.leeway[cell] }
		for cell, anchor := range s.Masks.anchor {
			if !tighter(cell) {
				m.anchor[cell] = anchor
			}
		}
	}
	for y := range s.Height {
		row, cell := m.start[y*s.Width:][:s.Width], s.Cell(0, y)
		s.ReadRow(0, y, row)
		for x := range row {
			if !tighter(cell + x) {
				row[x] = s.Masks.start[y*s.Width+x]
			}
		}
	}
	Surround(&s.Grid, m.anchor)
}

// Kept returns the heights that the lock keeps, which must not be changed, or nil without a lock.
func (s *State) Kept() []float32 {
	if !s.HasLock() {
		return nil
	}
	return s.Masks.start
}

// Locks reads how white the lock is, from 0 to 1.
type Locks struct{ *State }

// ReadRow gives some cells of the map, from (x, y) on.
func (l Locks) ReadRow(x, y int, out []float32) {
	for i := range out {
		out[i] = Share(White - l.Masks.At(l.Cell(x+i, y)).Freedom)
	}
}
