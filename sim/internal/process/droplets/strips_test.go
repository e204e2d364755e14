package droplets

import (
	"testing"
	"time"
)

func TestBandsShareTheRowsByTheirSpeeds(t *testing.T) {
	const rows = 600
	const fewest = 16 + 20 + 25 + 31 // as a strip may have a quarter more rows than the next
	for _, c := range []struct{ slowness, want int }{{1, rows / 2}, {2, rows / 3}, {1000, fewest}} {
		d := newDivision(rows, 2)
		bands := []*band{{first: 0, count: 4}, {first: 4, count: 4}}
		for range 2000 {
			bands[0].busy = time.Duration(c.slowness*d.tops[4]) * time.Microsecond
			bands[1].busy = time.Duration(rows-d.tops[4]) * time.Microsecond
			d.balance(bands)
			for i := range d.strips {
				if moved := d.nextTops[i] - d.tops[i]; d.nextRows(i) < leastStripRows || moved*moved > 1 {
					t.Fatalf("the strips go from %v to %v", d.tops, d.nextTops)
				}
			}
		}
		if got := d.tops[4]; got < c.want-2 || got > c.want+2 {
			t.Errorf("a band that is %d times as slow has %d rows, want %d", c.slowness, got, c.want)
		}
	}
}
