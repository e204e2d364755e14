package sim_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

var slope32 = shape(32, 32, func(x, y float64) float64 { return 100 + 3*x + y })

func TestALockHoldsTheCellsThatItsExtentPutsUnderWhite(t *testing.T) {
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	white := &sim.Heightmap{Width: 5, Height: 3, Values: slices.Repeat([]float32{1}, 15)}
	rapid.Check(t, func(t *rapid.T) {
		eighths := func(name string, low, high int) float64 { return float64(rapid.IntRange(low, high).Draw(t, name)) / 8 }
		x := sim.Extent{Left: eighths("left", -300, 30), Top: eighths("top", -300, 20)}
		x.Right, x.Bottom = x.Left+eighths("width", 8, 800), x.Top+eighths("height", 8, 800)
		// Padding to twice the width mirrors half of the source on either side.
		columns := rapid.SampledFrom([]int{32, 64}).Draw(t, "columns")
		recipe := with(stages("thermal"), "terrain.fit", "pad", "terrain.size", fmt.Sprint(columns), "terrain.aspect", fmt.Sprint(columns/32))
		check(e.Start(recipe, slope32, sim.Mask{Name: "lock", Image: white, Extent: x}))
		overlaps := func(cell int, from, to, pixels float64) bool {
			cell = max(min(cell, 63-cell), -1-cell)
			return from+(to-from)*float64(cell)/32 < pixels && from+(to-from)*float64(cell+1)/32 > 0
		}
		for i, shade := range testbed.Must(e.Snapshot("lock_mask")).Layer("lock_mask") {
			column, row := i%columns-(columns-32)/2, i/columns
			if want := overlaps(column, x.Left, x.Right, 5) && overlaps(row, x.Top, x.Bottom, 3); want != (shade == 1) {
				t.Fatalf("the source's cell %d,%d has a shade of %g", column, row, shade)
			}
		}
	})
	for _, bad := range []sim.Extent{{Right: -1, Bottom: 1}, {Right: 1}, {Right: math.NaN(), Bottom: 1}, {Right: 1e9, Bottom: 1}} {
		if e.Start(stages("thermal"), slope32, sim.Mask{Name: "lock", Image: white, Extent: bad}) == nil {
			t.Errorf("the extent %v was taken", bad)
		}
	}
}

func TestAMaskThatEndsUpEmptySaysSo(t *testing.T) {
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	plain := func(shade float32) *sim.Heightmap {
		return &sim.Heightmap{Width: 1, Height: 1, Values: []float32{shade}}
	}
	speck := &sim.Heightmap{Width: 512, Height: 512, Values: make([]float32, 512*512)}
	speck.Values[100_000] = 0.05
	for _, name := range sim.MaskNames() {
		key := name + "_mask."
		for i, c := range []struct {
			image   *sim.Heightmap
			pairs   []string
			isEmpty bool
		}{
			{plain(0), nil, true},
			{plain(1), []string{key + "invert", "true"}, true},
			{nil, []string{key + "above", "5000"}, true},
			{plain(1), []string{key + "below", "-50"}, true},
			{nil, nil, false},
			{plain(0.01), nil, false},
			{plain(0), []string{key + "invert", "true"}, false},
			{nil, []string{key + "above", "130"}, false},
			{speck, []string{"scales.enabled", "true", "terrain.size", "512"}, false},
		} {
			var masks []sim.Mask
			if c.image != nil {
				masks = []sim.Mask{{Name: name, Image: c.image}}
			}
			check(e.Start(with(stages("rivers"), c.pairs...), slope32, masks...))
			if notes := strings.Join(e.Notes(), "; "); strings.Contains(notes, "the "+name+" mask is empty") != c.isEmpty {
				t.Errorf("case %d of the %s mask says %q", i, name, notes)
			}
		}
	}
}
