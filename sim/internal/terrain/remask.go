package terrain

import "slices"

// Remask replaces the masks of a state in main memory during a run. It keeps its strata, but not their mask. It moves no
// ground: where the lock leaves a cell less leeway than before, the cell's present height becomes the locked one.
func (s *State) Remask(maps *MaskMaps) {
	old := s.Masks
	m := s.newMasks(maps)
	if old != nil && old.Column != nil {
		m.hard = true
		m.Shift, m.Column, m.mean, m.perMetre = old.Shift, old.Column, old.mean, old.perMetre
		s.maskStrata(m, maps)
	}
	if maps.Freedom != nil {
		s.setLeeway(m, maps)
		s.relock(m)
	}
	s.Masks = m
	s.owned.lock = maps.Freedom != nil
	s.copyBedrockToRim()
}

func (s *State) relock(m *Masks) {
	tighter := func(int) bool { return true }
	m.lockMetres = make([]float32, s.Width*s.Height)
	m.lockHeights = slices.Clone(s.Heights)
	if s.HasLock() {
		tighter = func(cell int) bool { return m.leeway[cell] < s.Masks.leeway[cell] }
		for cell, kept := range s.Masks.lockHeights {
			if !tighter(cell) {
				m.lockHeights[cell] = kept
			}
		}
	}
	for y := range s.Height {
		row := m.lockMetres[y*s.Width:][:s.Width]
		cell := s.Cell(0, y)
		s.ReadRow(0, y, row)
		for x := range row {
			if !tighter(cell + x) {
				row[x] = s.Masks.lockMetres[y*s.Width+x]
			}
		}
	}
	CopyToRim(&s.Grid, m.lockHeights)
}

// LockMetres returns the heights that the lock keeps, or nil without a lock. The caller must not change them.
func (s *State) LockMetres() []float32 {
	if !s.HasLock() {
		return nil
	}
	return s.Masks.lockMetres
}

// Locks reads how white the lock is, from 0 to 1.
type Locks struct{ *State }

// ReadRow gives some cells of the map, from (x, y) on.
func (l Locks) ReadRow(x, y int, out []float32) {
	ground := l.HostGround()
	for i := range out {
		out[i] = Share(White - ground.LevelsAt(l.Cell(x+i, y)).Freedom)
	}
}
