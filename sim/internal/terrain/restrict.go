package terrain

import (
	"slices"

	"github.com/gully/gully/internal/portable"
)

// Restriction keeps a stage to a part of the map. Processes see it as a lock on the ground as it stands.
type Restriction struct {
	// Freedom is how much of its work the stage does on each cell of the map.
	Freedom []uint8
	// Leeway is how far a cell of half freedom may move, in metres. It falls to 0 with the freedom, so that a stage which
	// runs until nothing changes still fades out.
	Leeway float64
	// ScalesUplift is set if the stage raises the land. It is not otherwise, as the strata lie where uplift has put them.
	ScalesUplift bool
	// OwnStrata replaces the terrain's strata with Strata, which may be nil.
	OwnStrata bool
	Strata    *Strata
}

// IsRestricted reports whether the masks are those of a Restriction.
func (s *State) IsRestricted() bool { return s.unrestricted != nil }

// Restrict brings the terrain to main memory, and combines its masks with a restriction until Unrestrict.
// No turn may be open, and no brush may work on it meanwhile.
func (t *Terrain) Restrict(r Restriction) {
	t.Unrestrict()
	t.MoveTo(nil)
	if t.risen != 0 { // with masks, uplift is entered at once
		t.Record()
	}
	m := &Masks{}
	if t.Masks != nil {
		*m = *t.Masks
	}
	t.restrictLevels(m, r)
	t.restrictLock(m, r)
	if r.OwnStrata {
		m.removeStrata()
	}
	if r.Strata != nil {
		t.setStrata(m, r.Strata, t.Pool)
		m.hard = true
	}
	t.unrestricted = &struct{ *Masks }{t.Masks}
	t.Masks = m
	t.owned.lock = false
	t.copyBedrockToRim()
}

// Unrestrict gives the terrain its own masks again, if it is restricted. It is then in main memory.
func (t *Terrain) Unrestrict() {
	if t.IsRestricted() {
		t.MoveTo(nil)
		t.Masks, t.unrestricted = t.unrestricted.Masks, nil
	}
}

func (t *Terrain) restrictLevels(m *Masks, r Restriction) {
	ground := t.HostGround()
	m.Levels = newPadded(&t.Grid, t.Pool, func(row []Levels, y int) {
		cell := t.Cell(0, y)
		for x, freedom := range r.Freedom[y*t.Width:][:t.Width] {
			l := ground.LevelsAt(cell + x)
			l.Freedom = Multiply(l.Freedom, freedom)
			if r.ScalesUplift {
				l.Uplift = Multiply(l.Uplift, freedom)
			}
			row[x] = l
		}
	})
}

// restrictLock lets each cell move only as far as both the restriction and the terrain's own lock allow.
func (t *Terrain) restrictLock(m *Masks, r Restriction) {
	var leeways [White + 1]float32
	for level := range White {
		leeways[level] = float32(r.Leeway * float64(level) / float64(White-level))
	}
	leeways[White] = Boundless
	m.lockMetres = t.Metres()
	m.lockHeights = slices.Clone(t.Heights)
	m.leeway = newPadded(&t.Grid, t.Pool, func(row []float32, y int) {
		for x, freedom := range r.Freedom[y*t.Width:][:t.Width] {
			row[x] = leeways[freedom]
		}
	})
	ground := t.HostGround()
	t.Pool.Rows(t.Rows+2, t.Stride, func(_, from, to int) {
		for cell := from * t.Stride; cell < to*t.Stride; cell++ {
			switch {
			case t.Bedrock[cell] == Held: // base level takes all that comes
				m.leeway[cell] = Boundless
			case t.HasLock():
				m.lockHeights[cell], m.leeway[cell] = t.withinLock(&ground, cell, m.leeway[cell])
			}
		}
	})
	CopyToRim(&t.Grid, m.lockHeights)
	CopyToRim(&t.Grid, m.leeway)
}

// withinLock returns the middle and half the width of the heights that the lock allows a cell, and that are within some
// metres of its present one.
func (s *State) withinLock(ground *Ground, cell int, metres float32) (kept int32, leeway float32) {
	height := s.Heights[cell]
	reach := int32(portable.Least(metres*s.perQuantum, maxLeeway))
	below, above := ground.Room(cell, height)
	switch {
	case reach <= min(below, above):
		return height, metres
	case reach >= max(below, above):
		return s.Masks.lockHeights[cell], s.Masks.leeway[cell]
	}
	below, above = min(below, reach), min(above, reach)
	return height + (above-below)/2, float32(float64((above+below)/2) * s.Quantum)
}
