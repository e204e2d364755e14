package timeline

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/sim"
)

func TestAScrubSnapsToBookmarksOfItsTakeAndToTheEnds(t *testing.T) {
	take := Take{Timeline: sim.Timeline{End: 0.8}, Flags: []Flag{{At: 0.3, OnTake: true}, {At: 0.5}}}
	a := newAxis(1000+2*inset, take.End)
	for x, want := range map[float32]float64{-50: 0, 4: 0, 10: 0.01, 296: 0.3, 304: 0.3, 306: 0.306, 502: 0.502,
		797: 0.8, 950: 0.8} {
		if got := a.snapped(inset+x, take); math.Abs(got-want) > 1e-6 {
			t.Errorf("%g points along is %g, want %g", x, got, want)
		}
	}
}

func TestEveryEditIsInAMarkBesideItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		end, width := rapid.Float64Range(0, 40).Draw(t, "end"), float32(rapid.IntRange(0, 3000).Draw(t, "width"))
		at, a := end*rapid.Float64Range(0, 1).Draw(t, "share"), newAxis(width, end)
		edits := []sim.Edit{{At: at}, {At: at, Stroke: &sim.Stroke{}}, {At: at, Stroke: &sim.Stroke{}}}
		for i, b := range binned(edits, a) {
			if b == (bin{strokes: 2, values: 1}) && math.Abs(float64(i*binWidth)-at/a.length*float64(a.width)) <= binWidth/2+0.5 {
				return
			}
		}
		t.Error("the edits have no mark")
	})
}
