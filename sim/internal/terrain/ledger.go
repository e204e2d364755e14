package terrain

// Ledger accounts for the map's material, in units of height times cells.
// Eroded - Deposited = Exported + what the running process has in transit, exactly.
type Ledger struct {
	Eroded, Deposited int64 // the net fall and rise of each cell over each turn, added up
	Exported          int64 // what left the map, less what came back from the margin
}

// Ledger returns the account so far, the running turn included.
func (s *State) Ledger() Ledger {
	eroded, deposited := s.change(0, s.Height)
	return Ledger{s.eroded + eroded, s.deposited + deposited, s.Lost + s.marginVolume() - s.firstMargin}
}

// EndTurn books what a process has changed since the last call.
func (t *Terrain) EndTurn() {
	t.RefreshRim()
	if t.Device != nil {
		t.Device.Dispatch(tallyKernel, t.Width, 1, t.uniforms(), t.Buffers.Heights, t.Buffers.Counters, t.Buffers.before)
		return
	}
	sums := make([][2]int64, t.Crew.Size())
	t.Crew.Rows(t.Height, t.Width, func(part, from, to int) {
		sums[part][0], sums[part][1] = t.change(from, to)
		for y := from; y < to; y++ {
			copy(t.mapRow(t.before, y), t.mapRow(t.Heights, y))
		}
	})
	for _, sum := range sums {
		t.eroded, t.deposited = t.eroded+sum[0], t.deposited+sum[1]
	}
}

// change is tally.glsl on the CPU, for some rows of the map.
func (s *State) change(from, to int) (eroded, deposited int64) {
	for y := from; y < to; y++ {
		before := s.mapRow(s.before, y)
		for x, height := range s.mapRow(s.Heights, y) {
			eroded += int64(max(before[x]-height, 0))
			deposited += int64(max(height-before[x], 0))
		}
	}
	return eroded, deposited
}

func (s *State) marginVolume() (volume int64) {
	if s.Edges != Open {
		return 0
	}
	for y := range s.Rows {
		row := s.Heights[s.Index(0, y):][:s.Columns]
		if y < margin || y >= margin+s.Height {
			volume += Sum(row)
		} else {
			volume += Sum(row[:margin]) + Sum(row[margin+s.Width:])
		}
	}
	return volume
}

// Sum adds cells up without overflow.
func Sum(cells []int32) (total int64) {
	for _, height := range cells {
		total += int64(height)
	}
	return total
}
