package terrain

import (
	"slices"

	"github.com/gully/gully/internal/pool"
)

// White is the highest level of a mask.
const White = 255

// MaskMaps are masks with a value for each cell of the map, north row first. One that is off is nil.
type MaskMaps struct {
	// LockMetres is the heights that the lock keeps, in metres. They must not change afterwards.
	LockMetres                      []float32
	Leeway                          []float32 // how far a cell may move from there, in metres; set with Freedom
	Freedom, Rain, Hardness, Uplift []uint8
	Strength                        float64 // how many times harder white is
	Strata                          *Strata
	Bedded                          []uint8    // how much of the strata shows; nil if all of them do
	Pool                            *pool.Pool // lays them out
}

// Levels are a cell's masks. A shader reads them as one word.
type Levels struct {
	_                       [0]int32 // aligns it as one
	Freedom, Rain, Hardness uint8
	Uplift                  uint8 // already multiplied by the freedom
}

// Masks are laid out as the heights are, the rim included. Copies of a state share them, and never change them in place
// while they do.
type Masks struct {
	// Levels is nil if there are only strata, and Ground.LevelsAt then gives every cell the same. A lock, rain or hardness mask
	// implies it.
	Levels        []Levels
	hard, hasRain bool
	hardening     float32

	// These are nil without a lock.
	lockMetres  []float32 // of the map
	lockHeights []int32   // the same in units
	leeway      []float32 // metres

	// These are nil without strata.
	Shift []float32 // of the column at each cell, in slices
	// Plain is how far the beds have faded to plain rock at each cell, from 0 to 1. It is nil unless they have a mask.
	Plain []float32
	// Column sums the slices' erodibility, less its mean, from the bottom up to each slice and to the top.
	Column   []float32
	mean     float32
	perMetre float64 // slices
}

// SetMasks puts masks on a state that is in main memory. It moves no ground: Confine does.
func (s *State) SetMasks(maps *MaskMaps) {
	m := s.newMasks(maps)
	if maps.Freedom != nil {
		s.setLock(m, maps)
	}
	if maps.Strata != nil {
		s.setStrata(m, maps.Strata, maps.Pool)
		s.maskStrata(m, maps)
	}
	s.Masks = m
	s.copyBedrockToRim()
}

func (s *State) newMasks(maps *MaskMaps) *Masks {
	m := &Masks{}
	if maps.Hardness != nil {
		m.hardening = float32((maps.Strength - 1) / White)
	}
	m.hard = maps.Hardness != nil || maps.Strata != nil
	m.hasRain = maps.Rain != nil
	if maps.Freedom == nil && maps.Rain == nil && maps.Hardness == nil && maps.Uplift == nil {
		return m
	}
	level := func(levels []uint8, at int, otherwise uint8) uint8 {
		if levels == nil {
			return otherwise
		}
		return levels[at]
	}
	m.Levels = newPadded(&s.Grid, maps.Pool, func(row []Levels, y int) {
		for x := range row {
			at := y*len(row) + x
			freedom := level(maps.Freedom, at, White)
			row[x] = Levels{
				Freedom:  freedom,
				Rain:     level(maps.Rain, at, White),
				Hardness: level(maps.Hardness, at, 0),
				Uplift:   Multiply(level(maps.Uplift, at, White), freedom),
			}
		}
	})
	return m
}

// newPadded makes an array of the grid, and calls fill for each row of the map, on any thread. The margin and the rim
// take the nearest cell's value, or the one across the seam.
func newPadded[T any](g *Grid, workers *pool.Pool, fill func(row []T, y int)) []T {
	nearest := func(at, cells int) int {
		if g.Edges == Wrap {
			return (at + cells) % cells
		}
		return min(max(at, 0), cells-1)
	}
	cells := make([]T, g.Len())
	pad := g.inset + 1
	whole := func(y int) []T { return cells[g.Index(-1, g.inset+y):][:g.Columns+2] }
	workers.Rows(g.Height, g.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			row := mapRow(g, cells, y)
			wide := whole(y)
			fill(row, y)
			for n := range pad {
				wide[n], wide[pad+g.Width+n] = row[nearest(n-pad, g.Width)], row[nearest(g.Width+n, g.Width)]
			}
		}
	})
	for n := range pad {
		for _, y := range [...]int{-1 - n, g.Height + n} {
			copy(whole(y), whole(nearest(y, g.Height)))
		}
	}
	return cells
}

// Multiply returns the level whose share is nearest to the product of two levels' shares.
func Multiply(a, b uint8) uint8 { return uint8((int(a)*int(b) + White/2) / White) }

// Share turns a level into a number from 0 to 1.
func Share(level uint8) float32 { return float32(float32(level) * (1.0 / White)) }

// requantised returns the masks with the lock's heights in other units.
func (m *Masks) requantised(convert func(heights []int32)) *Masks {
	if m == nil {
		return nil
	}
	c := *m
	c.lockHeights = slices.Clone(m.lockHeights)
	convert(c.lockHeights)
	return &c
}

// IsHard reports whether there are strata or a hardness mask.
func (s *State) IsHard() bool { return s.Masks != nil && s.Masks.hard }

// HasRainMask reports whether the rain differs from place to place.
func (s *State) HasRainMask() bool { return s.Masks != nil && s.Masks.hasRain }

// copyBedrockToRim lets the cells on both sides of a seam see the same sediment.
func (s *State) copyBedrockToRim() {
	if s.Bedrock != nil {
		CopyToRim(&s.Grid, s.Bedrock)
	}
}

// refreshBedrockRim is copyBedrockToRim wherever the terrain is.
func (t *Terrain) refreshBedrockRim() {
	if t.Device == nil {
		t.copyBedrockToRim()
	} else {
		t.CopyBufferToRim(t.Buffers.Bedrock, 0)
	}
}

// attachMasks appends the masks to the bedrock's buffer, as a kernel could not spare a storage block for each. Ground
// finds them there in the same order.
func (t *Terrain) attachMasks() {
	m := t.Masks
	if m == nil {
		return
	}
	arrays := [...][]int32{
		Words(m.Levels), m.lockHeights, Words(m.leeway), Words(m.Shift), Words(m.Column), Words(m.Plain),
	}
	words := t.Len()
	for _, array := range arrays {
		words += len(array)
	}
	d, bare := t.Device, t.Buffers.Bedrock
	t.Buffers.Bedrock = d.NewBuffer(words)
	d.Copy(t.Buffers.Bedrock, bare, t.Len())
	d.Free(bare)
	at := t.Len()
	for _, array := range arrays {
		d.WriteAt(t.Buffers.Bedrock, at, array)
		at += len(array)
	}
}
