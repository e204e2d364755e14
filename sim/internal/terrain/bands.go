package terrain

import "image"

// Band is some live rows, from From up to To.
type Band struct{ From, To int }

// Bands divides the rows among the threads, for a stencil that works in place and so pays for each seam. Each band has
// two rows or more. Rows differ in cost, so each thread's share is halved again and again: the pool has a thread that
// is done take the others' last bands, which are then the thinnest.
func (t *Terrain) Bands() (bands []Band) {
	const fewestRows, leastCells = 24, 2048
	shares := max(min(t.Pool.Size(), t.Rows/2, t.Rows*t.Columns/leastCells), 1)
	halvings := 0
	for shares > 1 && t.Rows/shares>>halvings >= 2*fewestRows {
		halvings++
	}
	for i := range shares {
		from, to := t.Rows*i/shares, t.Rows*(i+1)/shares
		for range halvings {
			middle := (from + to) / 2
			bands = append(bands, Band{from, middle})
			from = middle
		}
		bands = append(bands, Band{from, to})
	}
	return bands
}

// RefreshRimOf is a band's part of RefreshRim, in main memory. Threads may do theirs at once.
func (s *State) RefreshRimOf(b Band) { s.refreshRimOf(image.Rect(0, b.From, s.Columns, b.To)) }

// SumRows shares the live rows among the threads, and adds up what job returns for each. It is given the row's first
// cell.
func (t *Terrain) SumRows(job func(row int) int64) (total int64) {
	sums := make([]int64, t.Pool.Size())
	t.Pool.Rows(t.Rows, t.Columns, func(part, from, to int) {
		var sum int64
		for y := from; y < to; y++ {
			sum += job(t.Index(0, y))
		}
		sums[part] = sum
	})
	for _, sum := range sums {
		total += sum
	}
	return total
}
