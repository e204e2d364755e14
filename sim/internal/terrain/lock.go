package terrain

import (
	"slices"

	"github.com/gully/gully/internal/portable"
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

// Freedom is 0 for a locked cell, and 1 for a free one. cell is an Index.
func (s *State) Freedom(cell int) float32 {
	if s.Masks == nil {
		return 1
	}
	return Share(s.Masks.At(cell).Freedom)
}

// Bounds are the lowest and the highest height that a lock allows a cell of land. There must be a lock.
func (s *State) Bounds(cell int) (floor, ceiling int32) {
	kept := s.Masks.lockHeights[cell]
	leeway := int32(portable.Least(s.Masks.leeway[cell]*s.perQuantum, maxLeeway))
	return kept - leeway, kept + leeway
}

// LockArrays are what Bounds reads, for assembly. They are nil without a lock, but there must be masks.
func (s *State) LockArrays() (lockHeights []int32, leeway []float32, perQuantum float32) {
	return s.Masks.lockHeights, s.Masks.leeway, s.perQuantum
}

// Leeway is how far the lock lets a cell move from its locked height, in metres. There must be a lock.
func (s *State) Leeway(cell int) float32 { return s.Masks.leeway[cell] }

// Room is how far the lock lets a cell fall and rise from a height.
func (s *State) Room(cell int, height int32) (below, above int32) {
	floor, ceiling := s.Bounds(cell)
	return max(height-floor, 0), max(ceiling-height, 0)
}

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
