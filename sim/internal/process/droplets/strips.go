package droplets

import (
	"slices"
	"sort"
	"time"
)

const (
	// leastStripRows is over twice the reach of the widest disc, so the drops of two strips never touch the same cell
	// of one between them.
	leastStripRows = 2 * maxRadius
	// usualStripRows is few enough for a strip to stay in the cache, and enough that a drop seldom leaves it.
	usualStripRows = 64
	// leastStrips is what a band takes if there are several, so that its two ends differ.
	leastStrips = 2
)

// strip holds the drops on some rows.
type strip struct {
	// leaving has a list for each way out, for even and for odd rounds: a neighbour empties one while the other fills.
	leaving [2][2]outbox
	dropList
	lead time.Duration // how much longer the band that begins here has taken than the one before, since its top moved
	_    [64]byte
}

// division is a map's strips. Their borders move, so that all threads take equally long. That changes no result.
type division struct {
	strips []strip
	// These have the first row of each strip and then the map's end, in this round and in the next.
	tops, nextTops []int
}

// newDivision gives each of that many threads the same number of strips.
func newDivision(rows, threads int) division {
	count := threads * max(rows/threads/usualStripRows, min(threads, leastStrips))
	d := division{strips: make([]strip, count)}
	for i := range count + 1 {
		d.tops = append(d.tops, rows*i/count)
	}
	d.nextTops = slices.Clone(d.tops)
	return d
}

func (d *division) stripAt(y int32) *strip {
	return &d.strips[sort.SearchInts(d.tops, int(y>>cellBits)+1)-1]
}

// beside returns the strip to the north or the south of strip i, across the edge if need be.
func (d *division) beside(i, way int) *strip {
	return &d.strips[(i+2*way-1+len(d.strips))%len(d.strips)]
}

// balance ends a round, and plans the strips of the one after the next. A band that keeps taking longer than its
// neighbour gives it rows, and within a band the strips stay about equal.
func (d *division) balance(bands []*band) {
	if !slices.Equal(d.tops, d.nextTops) { // a store would take the cache line from the other threads
		copy(d.tops, d.nextTops)
	}
	for part, b := range bands {
		if part > 0 {
			lead := &d.strips[b.first].lead
			*lead += b.busy - bands[part-1].busy
			if lead.Abs() > b.busy/4 {
				d.moveTop(b.first, *lead > 0)
				*lead = 0
			}
		}
		for i := b.first + 1; i < b.first+b.count; i++ {
			above, below := d.nextRows(i-1), d.nextRows(i)
			if 4*max(above, below) > 5*min(above, below) {
				d.moveTop(i, below > above)
			}
		}
	}
}

func (d *division) nextRows(i int) int { return d.nextTops[i+1] - d.nextTops[i] }

// moveTop moves the first row of a strip by one, unless a strip would get too narrow.
func (d *division) moveTop(i int, south bool) {
	if south && d.nextRows(i) > leastStripRows {
		d.nextTops[i]++
	} else if !south && d.nextRows(i-1) > leastStripRows {
		d.nextTops[i]--
	}
}
