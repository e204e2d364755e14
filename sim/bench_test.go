package sim_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// steepening turns the input's heights into metres on cells of 1 m. The yardstick's thresholds are scaled with them.
const steepening = 100

// kernelJob is one stage on the original program's input, mirror-tiled to a side.
type kernelJob struct {
	process string
	side    int
	values  string
	count   int // drops or passes, for the yardstick; 0 where it has no such job
}

var kernelJobs = []kernelJob{
	{"rainfall", 512, "drops=2000000 scale=83.3", 2_000_000},
	{"droplets", 512, "radius=3 lifetime=30 drops=262144", 512 * 512},
	{"droplets", 2048, "radius=3 lifetime=30 drops=4194304", 2048 * 2048},
	// The yardstick's talus is 0.004 a cell, and it moves 0.06 of the excess.
	{"thermal", 2048, "angle=21.8014 rate=0.3 iterations=100", 100},
	// Its critical slope is 0.01 a cell, and its Courant number 0.004. This is one step of 100 sub-steps.
	{"hillslope", 2048, "critical_slope=1 slope_cap=0.9 diffusivity=0.01 years=39.8 step_years=39.8 talus=false", 100},
	{"water", 1024, "seconds=0.2", 0},
	{"rivers", 512, "routing=single years=1000 step_years=100", 0},
}

func (j kernelJob) name() string { return fmt.Sprintf("%s-%d", j.process, j.side) }

func (j kernelJob) recipe() *sim.Recipe {
	recipe := stages(j.process + " " + j.values)
	switch {
	case j.process == "thermal" || j.process == "hillslope" || j.process == "rivers":
		return with(recipe, "terrain.edges", "fixed") // as the yardstick's and Landlab's are
	case testing.Short() && j.count > 1e6:
		return with(recipe, j.process+".drops", fmt.Sprint(j.count/4))
	}
	return recipe
}

func mirrorTiled(b *testing.B, side int, scale float32) *sim.Heightmap {
	input := load(b, "rainfall/input.r32")
	fold := func(at int) int { return min(at%(2*input.Width), 2*input.Width-1-at%(2*input.Width)) }
	m := &sim.Heightmap{Width: side, Height: side, CellSize: 1, Values: make([]float32, side*side)}
	for i := range m.Values {
		m.Values[i] = scale * input.Values[fold(i/side)*input.Width+fold(i%side)]
	}
	return m
}

// tally is the time that some updates took.
type tally struct{ seconds, updates float64 }

func (t tally) nanoseconds() float64 { return 1e9 * t.seconds / t.updates }

// run adds one run on the CPU, from its first step to its last. Like the yardstick, it is asked for the heights alone.
func (t *tally) run(recipe *sim.Recipe, source *sim.Heightmap, threads int) {
	t.runPart(recipe, source, threads, 1)
}

func (t *tally) runPart(recipe *sim.Recipe, source *sim.Heightmap, threads int, share float64) {
	e := started(sim.Options{Backend: "cpu", Threads: threads}, recipe, source)
	defer e.Close()
	e.ExpectOnly()
	start := time.Now()
	check(e.Advance(forever, share))
	t.seconds += time.Since(start).Seconds()
	t.updates += float64(e.Report().Stages[0].Updates)
}

// yardstick times the scalar baseline program, if GULLY_YARDSTICK names it. With -short it does a twentieth of the job, and the tally is scaled up.
func (j kernelJob) yardstick(b *testing.B) (t tally, ok bool) {
	program := os.Getenv("GULLY_YARDSTICK")
	if program == "" || j.count == 0 {
		return t, false
	}
	input, part := filepath.Join(b.TempDir(), "input.r32"), 1
	check(os.WriteFile(input, testbed.Must(binary.Append(nil, binary.LittleEndian, mirrorTiled(b, j.side, 1).Values)), 0o600))
	if testing.Short() {
		part = 20
	}
	out := testbed.Must(exec.Command(program, j.process, input, fmt.Sprint(j.count/part)).Output())
	testbed.Must(fmt.Sscanf(string(out), "%g seconds %g updates", &t.seconds, &t.updates))
	return tally{t.seconds * float64(part), t.updates * float64(part)}, true
}

func eachKernel(b *testing.B, bench func(b *testing.B, j kernelJob, source *sim.Heightmap)) {
	for _, j := range kernelJobs {
		b.Run(j.name(), func(b *testing.B) {
			bench(b, j, mirrorTiled(b, j.side, steepening))
			b.ReportMetric(0, "ns/op") // it would count the setting up
		})
	}
}

// BenchmarkKernel times each process on two threads, for each drop step or for each cell and pass.
func BenchmarkKernel(b *testing.B) {
	eachKernel(b, func(b *testing.B, j kernelJob, source *sim.Heightmap) {
		var ours tally
		for b.Loop() {
			ours.run(j.recipe(), source, 2)
		}
		b.ReportMetric(ours.nanoseconds(), "ns/update")
		b.ReportMetric(ours.seconds/float64(b.N), "s")
		b.ReportMetric(ours.updates/float64(b.N*j.side*j.side), "updates/cell")
		if baseline, ok := j.yardstick(b); ok {
			b.ReportMetric(baseline.nanoseconds(), "yardstick-ns/update")
			b.ReportMetric(baseline.nanoseconds()/ours.nanoseconds(), "x-yardstick")
		}
		if j.process == "water" {
			var plain tally
			share := map[bool]float64{false: 1, true: 0.1}[testing.Short()]
			simd.Without(func() { plain.runPart(j.recipe(), source, 1, share) })
			b.ReportMetric(plain.nanoseconds()/ours.nanoseconds(), "x-plain")
		}
	})
}

// BenchmarkThreads times each process on one thread and on two.
func BenchmarkThreads(b *testing.B) {
	eachKernel(b, func(b *testing.B, j kernelJob, source *sim.Heightmap) {
		var one, two tally
		for b.Loop() {
			one.run(j.recipe(), source, 1)
			two.run(j.recipe(), source, 2)
		}
		b.ReportMetric(one.nanoseconds(), "one-ns/update")
		b.ReportMetric(two.nanoseconds(), "two-ns/update")
		b.ReportMetric(one.seconds/two.seconds, "x-one-thread")
	})
}
