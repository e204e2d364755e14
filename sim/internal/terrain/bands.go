package terrain

import "image"

// Band is some live rows, from From up to To.
type Band struct{ From, To int }

// Bands divides the rows among the threads, for a stencil that works in place and so pays for each seam. Each band has
// two rows or more. Rows differ in cost, so a large map has more bands than threads.
func (t *Terrain) Bands() []Band {
	const usualRows, mostForThread, leastCells = 96, 8, 8192
	count := t.Pool.Size()
	if count > 1 {
		count *= min(max(t.Rows/usualRows/count, 1), mostForThread)
	}
	bands := make([]Band, max(min(count, t.Rows/2, t.Rows*t.Columns/leastCells), 1))
	for i := range bands {
		bands[i] = Band{t.Rows * i / len(bands), t.Rows * (i + 1) / len(bands)}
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
