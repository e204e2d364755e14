package landform

import (
	"math"
	"sync"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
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
	pullField
	clearedField
	clearedTopField
)

// patches keeps the lattices of the costly fields, as every fine level needs the same ones, and so does every frame
// while another form is dragged.
type patches struct {
	sync.Mutex
	known  map[patchKey][]float32 // nil where there is nothing to work on
	places int
}

type patchKey struct {
	form  *footprint
	field int
	part  lattice
}

// Forget frees what the set has kept to be quicker.
func (s *Set) Forget() {
	s.patches.Lock()
	defer s.patches.Unlock()
	s.patches.known, s.patches.places = nil, 0
}

// TakeOver moves to the set what another on the same site has kept for the forms that both have.
func (s *Set) TakeOver(other *Set) {
	other.patches.Lock()
	known := other.patches.known
	other.patches.known, other.patches.places = nil, 0
	other.patches.Unlock()

	named, same := map[string]*footprint{}, map[*footprint]*footprint{}
	for _, f := range s.forms {
		named[f.extent().object.Name] = f.extent()
	}
	for _, f := range other.forms {
		if ours := named[f.extent().object.Name]; ours != nil && ours.isSame(f.extent()) {
			same[f.extent()] = ours
		}
	}
	for key, values := range known {
		if key.form = same[key.form]; key.form != nil {
			s.patches.put(key, values)
		}
	}
}

// get returns values that must not be changed.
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
	p.put(key, values)
	return values
}

func (p *patches) put(key patchKey, values []float32) {
	p.Lock()
	defer p.Unlock()
	if p.known == nil {
		p.known = map[patchKey][]float32{}
	}
	if p.places < keptPlaces {
		const entry = 40 // places that take as much memory as a key
		p.known[key] = values
		p.places += len(values) + entry
	}
}

// kept is field for one that is costly. Where fill returns nil for a part of the window, that part is at blank.
// The values must not be changed.
// The window shrinks to where the field lies above blank, which spoils the fields that it has given before.
func (w *window) kept(field int, spacing float64, blank float32, fill func(l *lattice) []float32) []float32 {
	const previewCells = 724 // the most that a preview's level has
	isFine := max(w.tile.grid.Width, w.tile.grid.Height) > previewCells
	switch {
	case !isFine && spacing < w.cell():
		return w.tile.patches.get(patchKey{w.form, field, w.lattice}, func() []float32 { return fill(&w.lattice) })
	case spacing < w.cell()/2: // short of that, the patches that a finer level has left are quicker
		return fill(&w.lattice)
	}
	l := w.around(spacing)
	nodes := w.patched(&l, field, blank, fill)
	if nodes == nil || !w.crop(&l, nodes, blank) {
		return nil
	}
	return w.interpolate(&l, nodes)
}

// whole is kept for a field that has no blank, and so leaves the window as it is.
func (w *window) whole(field int, spacing float64, of func(at layout.Point) float64) []float32 {
	return w.kept(field, spacing, float32(math.Inf(-1)), w.byPlace(of))
}

// patched puts the values of a lattice together from patches.
func (w *window) patched(l *lattice, field int, blank float32, fill func(l *lattice) []float32) (values []float32) {
	spacing := l.step.East
	// The patches begin at the corner of the form's box, with room for a cubic, and end at the other.
	box := w.form.box
	node := func(metres float64) int { return int(math.Floor(metres / spacing)) }
	west, north := node(box.Min.East-w.form.origin.East)-3, node(box.Min.South-w.form.origin.South)-3
	east, south := node(box.Max.East-w.form.origin.East)+5, node(box.Max.South-w.form.origin.South)+5
	for y := north + (l.y-north)/patchSide*patchSide; y < l.y+l.rows; y += patchSide {
		for x := west + (l.x-west)/patchSide*patchSide; x < l.x+l.columns; x += patchSide {
			part := lattice{l.zero, l.step, x, y, min(patchSide, east-x), min(patchSide, south-y)}
			key := patchKey{w.form, field, part}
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
}
