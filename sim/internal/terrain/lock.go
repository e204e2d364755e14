package terrain

import (
	"slices"
)

// BankSlope is how fast leeway grows over free ground, in m/m: the most that a lock adds to the slope beside it.
const BankSlope = 0.5

// Boundless is the leeway of a cell that no lock holds, in metres.
const Boundless = 1e12

// maxLeeway, in units, is beyond all ground, and near enough for differences to fit.
const maxLeeway = 1 << 29

func (s *State) setLock(m *Masks, maps *MaskMaps) {
	m.lockMetres = maps.LockMetres
	m.lockHeights = slices.Clone(s.Heights)
	low, high := s.Datum-maxHeight*s.Quantum, s.Datum+maxHeight*s.Quantum
	maps.Pool.Rows(s.Height, s.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			row := mapRow(&s.Grid, m.lockHeights, y)
			for x, metres := range maps.LockMetres[y*s.Width:][:s.Width] {
				row[x] = max(s.units(min(max(float64(metres), low), high)), s.Sea+1)
			}
		}
	})
	CopyToRim(&s.Grid, m.lockHeights)
	s.setLeeway(m, maps)
}

func (s *State) setLeeway(m *Masks, maps *MaskMaps) {
	m.leeway = newPadded(&s.Grid, maps.Pool, func(row []float32, y int) { copy(row, maps.Leeway[y*s.Width:]) })
	maps.Pool.Rows(s.Rows+2, s.Stride, func(_, from, to int) {
		for cell := from * s.Stride; cell < to*s.Stride; cell++ {
			if s.Bedrock[cell] == Held { // base level takes all that comes
				m.leeway[cell] = Boundless
			}
		}
	})
	CopyToRim(&s.Grid, m.leeway)
}

func (s *State) HasLock() bool { return s.Masks != nil && s.Masks.lockHeights != nil }

// Confine brings the heights of a state in main memory within what the lock allows. Sediment keeps its depth, and
// nothing counts as wear, deposit or export. It returns what the map gained, in metres of height times cells, for the
// caller to enter in the ledger.
func (s *State) Confine() (gained float64) {
	if !s.HasLock() {
		return 0
	}
	c := confining{s.hostSurfaces(), s.HostGround()}
	var moved Shifted
	for y := range s.Rows {
		moved = confineKernel.Merge(moved, confineRow(&c, 0, s.Columns, y))
	}
	s.ceiling = max(s.ceiling, int64(moved.Highest.Int()))
	s.marginBaseline += int64(moved.MarginGain)
	s.refreshRim()
	s.copyBedrockToRim()
	return float64(moved.Gain) * s.Quantum
}

type confining struct {
	surfaces
	ground Ground
}

//gully:kernel
func confine(c *confining, x, y int) Shifted {
	cell := c.grid.Index(x, y)
	floor, ceiling := c.ground.Bounds(cell)
	return c.moveTo(x, y, min(max(c.heights.At[cell], floor), ceiling))
}

// restoreLocked gives the locked land in a row of the map its exact heights, which units only approximate.
func (s *State) restoreLocked(out []float32, cell, at int) {
	for x := 0; s.HasLock() && x < len(out); x++ {
		if m := s.Masks; m.leeway[cell+x] == 0 && s.Heights[cell+x] == m.lockHeights[cell+x] {
			out[x] = m.lockMetres[at+x]
		}
	}
}
