package mend

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/internal/heap"
	"github.com/gully/gully/internal/pool"
)

// FillDraining is Fill that dams no valley. Where the surface would hold back water deeper than leastDam,
// it is stretched again over a bed that falls along the water's way out. Known cells keep their heights.
func FillDraining(values []float32, width int, leastDam float32, workers *pool.Pool) {
	const mostVisits = 1 << 23 // cells, in all searches together: a few seconds
	d := drainage{
		values: values, width: width, marks: make([]mark, len(values)), leastDam: leastDam, visitsLeft: mostVisits,
	}
	for i, value := range values {
		if value != value {
			d.marks[i] = filled
		}
	}
	Fill(values, width, workers)
	hasBeds := false
	for _, inlet := range d.inlets() {
		if way := d.wayOut(inlet); way != nil && d.layBed(way) {
			hasBeds = true
		}
	}
	if !hasBeds {
		return
	}
	for i, m := range d.marks {
		if m&(filled|bed) == filled {
			values[i] = float32(math.NaN())
		}
	}
	Fill(values, width, workers)
}

// mark holds a cell's flags, and in its lowest bits the side from which a search has come.
type mark uint8

const (
	sideBits mark = 3
	filled   mark = 1 << (iota + 1)
	bed
	visited
	pastVoid // the search has crossed a filled cell on its way here
	searched // a search from this very level has been here
)

type drainage struct {
	values     []float32
	width      int
	marks      []mark
	leastDam   float32
	visitsLeft int
}

func (d *drainage) steps() [4]int { return [...]int{-1, 1, -d.width, d.width} }

func (d *drainage) isOnBorder(i int) bool {
	return i < d.width || i >= len(d.values)-d.width || i%d.width == 0 || i%d.width == d.width-1
}

func (d *drainage) isOnRim(i int) bool {
	if d.marks[i]&filled != 0 || d.isOnBorder(i) {
		return false
	}
	steps := d.steps()
	return slices.ContainsFunc(steps[:], func(step int) bool { return d.marks[i+step]&filled != 0 })
}

// inlets returns the cells in which a valley meets a void, from the lowest up:
// those of its rim with nothing lower on the rim or in the void beside them.
func (d *drainage) inlets() (inlets []int) {
	w := d.width
	around := []int{-w - 1, -w, -w + 1, -1, 1, w - 1, w, w + 1}
	for i, height := range d.values {
		isLower := func(step int) bool {
			return d.values[i+step] < height && (d.marks[i+step]&filled != 0 || d.isOnRim(i+step))
		}
		if d.isOnRim(i) && !slices.ContainsFunc(around, isLower) {
			inlets = append(inlets, i)
		}
	}
	slices.SortStableFunc(inlets, func(a, b int) int { return cmp.Compare(d.values[a], d.values[b]) })
	return inlets
}

// wayOut finds the way from an inlet to lower ground or the border that crosses the least ground above the inlet.
// It returns its cells, from the end back to the inlet.
func (d *drainage) wayOut(inlet int) []int {
	if d.marks[inlet]&searched != 0 {
		return nil
	}
	level := d.values[inlet]
	seen := []int{inlet}
	var shore heap.Min[float32, int]
	shore.Push(0, inlet)
	d.marks[inlet] |= visited
	defer func() {
		for _, i := range seen {
			d.marks[i] &^= visited | pastVoid | sideBits
		}
	}()
	const widestSearch = 1 << 20 // cells; a true basin has no way out
	for ; d.visitsLeft > 0 && len(shore) > 0 && len(seen) < widestSearch; d.visitsLeft-- {
		cost, i := shore.Pop()
		height := d.values[i]
		crossed := d.marks[i] & pastVoid
		if height == level {
			d.marks[i] |= searched
		}
		// A slight hollow upstream is no way out.
		isLower := height < level-d.leastDam || crossed != 0 && height < level
		if isLower || d.isOnBorder(i) && (d.marks[i]&filled != 0 || height <= level) {
			return d.wayBack(i, inlet)
		}
		if d.isOnBorder(i) {
			continue
		}
		for side, step := range d.steps() {
			next := i + step
			if d.marks[next]&visited != 0 {
				continue
			}
			d.marks[next] |= visited | crossed | mark(side)
			if d.marks[next]&filled != 0 {
				d.marks[next] |= pastVoid
			}
			seen = append(seen, next)
			shore.Push(cost+d.costOf(next, level), next)
		}
	}
	return nil
}

// costOf is the cost of leading water at a level across a cell.
// Cutting known ground costs far more than cutting filled ground, and each step costs a little.
func (d *drainage) costOf(i int, level float32) float32 {
	const known, step = 32, 0.125
	above := max(d.values[i]-level, 0)
	if d.marks[i]&filled == 0 {
		above = float32(above * known)
	}
	return above + float32(step*d.leastDam)
}

func (d *drainage) wayBack(from, to int) []int {
	way := []int{from}
	for i := from; i != to; {
		i -= d.steps()[d.marks[i]&sideBits]
		way = append(way, i)
	}
	return way
}

// layBed lowers the filled cells of a way to an even fall, but not below known ground further down it.
// It reports whether they were a dam.
func (d *drainage) layBed(way []int) bool {
	top := d.values[way[len(way)-1]]
	bottom := min(d.values[way[0]], top)
	heights := make([]float32, len(way))
	isDam := false
	sill := bottom
	for n, i := range way {
		if d.marks[i]&filled == 0 {
			sill = max(sill, d.values[i])
		}
		even := bottom + float32((top-bottom)*float32(n))/float32(max(len(way)-1, 1))
		heights[n] = min(d.values[i], max(sill, even))
		isDam = isDam || d.values[i] > max(sill, top)+d.leastDam
	}
	if !isDam {
		return false
	}
	for n, i := range way {
		if d.marks[i]&filled != 0 {
			d.values[i] = heights[n]
			d.marks[i] |= bed
		}
	}
	return true
}
