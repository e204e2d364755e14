package cli

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestARunOnAFileReportsItsLargestCutAndFill(t *testing.T) {
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		inScratch(t)
		const input = "in.png --cell 10 --height-range 0:200 --size 96 "
		gully(t, "convert "+input+"-o before.r32")
		_, log := gully(t, "erode "+input+"-o after.r32 --report r.json --stage 'thermal angle=5 iterations=7' --backend "+backend)
		var report sim.Report
		testbed.Must(0, json.Unmarshal(content("r.json"), &report))
		change := testbed.Change(values("before.r32", "96x64"), values("after.r32", "96x64"), 96, 0)
		cut, fill := -slices.Min(change), slices.Max(change)
		if math.Abs(report.LargestCut-cut) > 1e-4 || math.Abs(report.LargestFill-fill) > 1e-4 || !strings.Contains(log, job.DescribeChange(report)) {
			t.Errorf("a cut of %g m and a fill of %g m are reported as %g and %g m, and %s", cut, fill, report.LargestCut, report.LargestFill, log)
		}
	})
}

func TestErodeSaysThatAnOldProjectReplaysToOtherDetail(t *testing.T) {
	inScratch(t)
	gully(t, "erode "+plainRun+"-o a.gully")
	amend("a.gully", func(p *project.Project) {
		p.Terrain.Heightmap().Values[100] += 8
		p.Outdated = true
	})
	if log := same(t, "erode a.gully", "erode "+plainRun); !strings.Contains(log, "up to 8 m") || !strings.Contains(log, "corrects faults") {
		t.Errorf("the replay says %s", log)
	}
	if _, log := gully(t, "erode a.gully --seed 3 -o b.gully"); !strings.Contains(log, "corrects faults") || testbed.Must(project.Read("b.gully")).Outdated {
		t.Errorf("a changed replay says %s, or is saved as outdated", log)
	}
}
