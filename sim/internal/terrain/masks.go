package terrain

import "slices"

// White is the highest level of a mask.
const White = 255

// MaskMaps are masks with a value for each cell of the map, north row first. One that is off is nil.
type MaskMaps struct {
	Start                           []float32 // the heights that the lock keeps, in metres; they must not change afterwards
	Leeway                          []float32 // how far a cell may move from there, in metres; set with Freedom
	Freedom, Rain, Hardness, Uplift []uint8
	Strength                        float64 // how many times harder white is
	Strata                          *Strata
}

// Levels are a cell's masks. A shader reads them as one word.
type Levels struct {
	Freedom, Rain, Hardness uint8
	Uplift                  uint8 // with the freedom in it
}

// Masks are laid out as the heights are, the rim included. Copies of a state share them, and never change them in place.
type Masks struct {
	Levels []Levels
	// Hard is set if there are strata or a hardness mask.
	Hard bool
	// Hardening is what each level of hardness adds to 1.
	Hardening float32

	// These are nil without a lock.
	start  []float32 // of the map
	anchor []int32   // the same in units
	leeway []float32 // metres

	// These are nil without strata.
	Shift []float32 // of the column at each cell, in slices
	// Column sums the slices' erodibility, less its mean, from the bottom up to each slice and to the top.
	Column          []float32
	MeanErodibility float32
	perMetre        float64 // slices
}

// SetMasks puts masks on a state that is in main memory. It moves no ground: Confine does.
func (s *State) SetMasks(maps *MaskMaps) {
	m := &Masks{Levels: make([]Levels, s.Len()), Hard: maps.Hardness != nil || maps.Strata != nil, Hardening: float32((maps.Strength - 1) / White)}
	level := func(levels []uint8, at int, otherwise uint8) uint8 {
		if levels == nil {
			return otherwise
		}
		return levels[at]
	}
	s.eachPlace(func(cell, at int) {
		freedom := level(maps.Freedom, at, White)
		uplift := (int(level(maps.Uplift, at, White))*int(freedom) + White/2) / White
		m.Levels[cell] = Levels{freedom, level(maps.Rain, at, White), level(maps.Hardness, at, 0), uint8(uplift)}
	})
	if maps.Freedom != nil {
		s.layLock(m, maps)
	}
	if maps.Strata != nil {
		s.layStrata(m, maps.Strata)
	}
	s.Masks = m
}

// eachPlace visits the live cells and the rim, each with the cell of the map that gives it its masks.
func (g *Grid) eachPlace(visit func(cell, at int)) {
	nearest := func(live, cells int) int {
		if g.Edges == Wrap {
			return (live + cells) % cells
		}
		return min(max(live-g.inset, 0), cells-1)
	}
	for y := -1; y <= g.Rows; y++ {
		row := nearest(y, g.Height) * g.Width
		for x := -1; x <= g.Columns; x++ {
			visit(g.Index(x, y), row+nearest(x, g.Width))
		}
	}
}

// Share turns a level into a number from 0 to 1.
func Share(level uint8) float32 { return float32(float32(level) * (1.0 / White)) }

// reanchored returns the masks with the lock's heights in other units.
func (m *Masks) reanchored(convert func(heights []int32)) *Masks {
	if m == nil {
		return nil
	}
	c := *m
	c.anchor = slices.Clone(m.anchor)
	convert(c.anchor)
	return &c
}
