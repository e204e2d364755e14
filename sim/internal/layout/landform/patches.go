package landform

import (
	"math"
	"sync"

	"github.com/gully/gully/sim/internal/portable"
)

// patchSide is the places of a lattice that are worked out together, each way.
const patchSide = 40

// keptPlaces limits a set's patches to 64 MB. Beyond that they are worked out each time.
const keptPlaces = 1 << 24

// The costly fields of a form.
const (
	shapeField = iota
	topField
	distanceField
	clearedField
)

// patches keeps the lattices of the costly fields, as every fine level needs the same ones.
type patches struct {
	sync.Mutex
	known  map[patchKey][]float32 // nil where there is nothing to work on
	places int
}

type patchKey struct {
	form    *footprint
	field   int
	spacing float64
	x, y    int // of its first place
}

// Forget frees what the set has kept to be quicker.
func (s *Set) Forget() {
	s.patches.Lock()
	defer s.patches.Unlock()
	s.patches.known, s.patches.places = nil, 0
}

func (p *patches) get(key patchKey, fill func() []float32) []float32 {
	p.Lock()
	values, found := p.known[key]
	p.Unlock()
	if found {
		return values
	}
	if values = fill(); values != nil {
		values = append([]float32(nil), values...)
	}
	p.Lock()
	defer p.Unlock()
	if p.known == nil {
		p.known = map[patchKey][]float32{}
	}
	if p.places < keptPlaces {
		const entry = 32 // places that take as much memory as a key
		p.known[key] = values
		p.places += len(values) + entry
	}
	return values
}

// kept is field for one that is costly. Where fill returns nil for a part of the window, that part is at blank.
func (w *window) kept(field int, spacing float64, blank float32, fill func(l *lattice) []float32) []float32 {
	return w.field(spacing, func(l *lattice) (values []float32) {
		if l == &w.lattice {
			return fill(l)
		}
		// The patches begin at the corner of the form's box, with room for a cubic, and end at the other.
		box := w.form.box
		node := func(metres float64) int { return int(math.Floor(metres / spacing)) }
		west, north := node(box.Min.East-w.form.origin.East)-3, node(box.Min.South-w.form.origin.South)-3
		east, south := node(box.Max.East-w.form.origin.East)+5, node(box.Max.South-w.form.origin.South)+5
		for y := north + (l.y-north)/patchSide*patchSide; y < l.y+l.rows; y += patchSide {
			for x := west + (l.x-west)/patchSide*patchSide; x < l.x+l.columns; x += patchSide {
				part := lattice{l.zero, l.step, x, y, min(patchSide, east-x), min(patchSide, south-y)}
				key := patchKey{w.form, field, spacing, x, y}
				patch := w.tile.patches.get(key, func() []float32 {
					// Beside a blank patch, lower values would make a step, and the cubic would overshoot the blank.
					values := fill(&part)
					for i, value := range values {
						values[i] = portable.Greatest(value, blank)
					}
					return values
				})
				if patch == nil {
					continue
				}
				if values == nil {
					values = w.tile.scratch(l.columns * l.rows)
					for i := range values {
						values[i] = blank
					}
				}
				from, to := max(x, l.x), min(x+part.columns, l.x+l.columns)
				for row := max(y, l.y); row < min(y+part.rows, l.y+l.rows); row++ {
					copy(values[(row-l.y)*l.columns+from-l.x:], patch[(row-y)*part.columns+from-x:][:to-from])
				}
			}
		}
		return values
	})
}
