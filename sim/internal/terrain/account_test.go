package terrain

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/pool"
)

func TestAccountEntersTheMapAloneAndLeavesACopyOfAllHeights(t *testing.T) {
	const side = 40
	workers := pool.New(2)
	defer workers.Close()
	for edges := range Edges(len(EdgeNames)) {
		g := New(NewState(side, side, hills(side).Values, 1, edges, math.Inf(-1), workers), Machine{Pool: workers})
		before := slices.Clone(g.Heights)
		change := func(x, y int) int32 { return int32((x+2*y)%5 - 3) }
		var want Ledger
		for y := range g.Rows {
			for x := range g.Columns {
				g.Heights[g.Index(x, y)] += change(x, y)
				if metres := float64(change(x, y)) * g.Quantum; image.Pt(x, y).In(g.liveMap()) {
					want.Eroded += max(-metres, 0)
					want.Deposited += max(metres, 0)
				} else {
					want.Exported += metres
				}
			}
		}
		pending := g.Ledger()
		g.Account(false)
		if got := g.Ledger(); got != want || pending != want {
			t.Errorf("%s: the ledger is %+v and then %+v, not %+v", EdgeNames[edges], pending, got, want)
		}
		for y := range g.Rows {
			for x := range g.Columns {
				cell := g.Index(x, y)
				var net float32
				if image.Pt(x, y).In(g.liveMap()) {
					net = float32(float64(change(x, y)) * g.Quantum)
				}
				if g.wear[cell] != max(-net, 0) || g.deposit[cell] != max(net, 0) ||
					g.Bedrock[cell] != before[cell]+min(change(x, y), 0) {
					t.Fatalf("%s: the layers of (%d, %d) are wrong", EdgeNames[edges], x, y)
				}
			}
		}
		if copied, _ := g.CopyHeights(); !slices.Equal(copied, g.Heights) {
			t.Errorf("%s: the copy differs from the heights", EdgeNames[edges])
		}
	}
}
