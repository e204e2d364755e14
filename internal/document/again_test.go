package document

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gully/gully/sim"
)

// design steers and paints during a run, and digs a lake at its end.
func (d harness) design() *State {
	d.steer("thermal.angle", "12")
	d.Step()
	d.idle()
	d.Paint(dab("raise", 0.2, 0.7))
	d.EndGesture()
	d.Run()
	d.idle()
	d.Paint(dab("lower", 0.5, 0.5))
	d.EndGesture()
	return d.idle()
}

func TestRunAgainGivesTheSameTerrainWithEachEditWhereItWasMade(t *testing.T) {
	for _, recipe := range []*sim.Recipe{small, tiny} {
		d := newHarness(Options{Recipe: recipe})
		want := d.design()
		isAsDesigned := func(what string) {
			t.Helper()
			got := d.idle()
			if !same(got, want) || len(got.Takes) != 1 || !reflect.DeepEqual(got.Timeline.Edits, want.Timeline.Edits) {
				t.Errorf("%s gives another terrain, or %d takes with the edits %v", what, len(got.Takes), got.Timeline.Edits)
			}
		}
		d.Run()
		isAsDesigned("Run Again")

		d.SetPace(time.Hour)
		d.Run()
		d.until(func(s *State) bool { return s.Running && !s.Recomputing && s.Playhead < 1 })
		d.Pause()
		d.Step()
		d.idle()
		d.SetPace(0)
		d.Run()
		isAsDesigned("a pause and a step on the way")

		d.Reset()
		d.Run()
		if got := d.idle(); same(got, want) || len(got.Takes) != 2 || len(got.Timeline.Edits) != 2 || got.Timeline.Edits[1].At != 0 {
			t.Errorf("Reset leaves %d takes, and the edits %v", len(got.Takes), got.Timeline.Edits)
		}
		d.Close()
	}
}

func TestAnEditDuringRunAgainKeepsTheLaterOnes(t *testing.T) {
	d := newHarness(Options{Recipe: tiny})
	defer d.Close()
	before := d.design().Timeline.Edits
	d.SetPace(time.Hour)
	d.Run()
	d.until(func(s *State) bool { return s.Running && !s.Recomputing && s.Playhead < 1 })
	d.SetValue("droplets.drops", "90")
	d.EndGesture()
	d.Paint(dab("raise", 0.8, 0.8))
	d.EndGesture()
	d.SetPace(0)
	got := d.idle()
	if edits := got.Timeline.Edits; len(edits) != len(before)+2 || !reflect.DeepEqual(edits[len(edits)-1], before[len(before)-1]) {
		t.Errorf("the edits are %v", edits)
	}
	if got.Playhead != 1 || !slices.Equal(heights(got), replay(got.Moment)) {
		t.Errorf("at %g the terrain is not that of the take's log", got.Playhead)
	}
}

func TestARunOnAFileReportsItsLargestCutAndFill(t *testing.T) {
	d := newHarness(Options{Recipe: tiny})
	defer d.Close()
	d.Run()
	if notes := d.idle().Notes; notes != "" {
		t.Errorf("a run on noise says %q", notes)
	}
	d.Open(sampleFile(t, "in.png"), "terrain.cell", "100", "terrain.height_min", "0", "terrain.height_max", "900")
	d.idle()
	d.Run()
	run := d.idle()
	for _, end := range []*State{run, d.build("96")} {
		var cut, fill, saidCut, saidFill float32
		for i, was := range direct(sized(end.Recipe, end.Sizes.Output()), 0).Heightmap().Values {
			cut, fill = max(cut, was-heights(end)[i]), max(fill, heights(end)[i]-was)
		}
		_, numbers, _ := strings.Cut(end.Notes, "largest cut is ")
		_, err := fmt.Sscanf(numbers, "%g m, and the largest fill %g m", &saidCut, &saidFill)
		if err != nil || max(saidCut/cut, cut/saidCut, saidFill/fill, fill/saidFill) > 1.005 { // three digits
			t.Errorf("a cut of %g m and a fill of %g m are reported as %q", cut, fill, end.Notes)
		}
	}
}
