package parity

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"text/tabwriter"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// wide has the rows of the editor's preview.
var wide = Size{512, 64}

// countedRows is the most of each kernel. They are taken first from the ground without masks, and from that with all.
const countedRows = 8

// countedRuns are whole processes, with all that they do outside their kernels.
var countedRuns = [][2]string{
	{"rainfall", `stage = [{process = "rainfall", drops = 30000}]`},
	{"droplets", `stage = [{process = "droplets"}]`},
	{"thermal", `stage = [{process = "thermal", angle = 15, rate = 0.05}]`},
	{"hillslope", `stage = [{process = "hillslope", talus = false, years = 100000}]`},
	{"water", `stage = [{process = "water", seconds = 100}]`},
	{"rivers", `stage = [{process = "rivers", years = 2500, step_years = 500}]`},
	{"rivers-local", `scales = {enabled = true, feature_count = 16}
		stage = [{from_level = 2, repeat = 8, stage = [
			{process = "rivers", years = 1000, step_years = 1e9, max_area = 700, local_above = 16},
		]}]`},
}

func TestNEONRunsAThirdOfTheInstructions(t *testing.T) {
	if os.Getenv("GULLY_TEST_THOROUGH") == "" {
		t.Skip("GULLY_TEST_THOROUGH is not set")
	}
	t.Log("\n" + runGuest(t, "count", func(yield func(Case)) {
		sent := map[string]int{}
		runs := erosions(wide, erodeOnCPU)
		for _, w := range slices.Concat(runs[:2], runs[len(runs)-2:], runs[2:len(runs)-2], looks(wide)) {
			for _, s := range testbed.Must(w.Record(t.Context(), 1)).Samples {
				lanes := kernel.Find(s.Kernel).Describe().Lanes
				if lanes > 0 && s.Area.Dy() == 1 && s.Area.Dx() >= 2*lanes && sent[s.Kernel] < countedRows {
					sent[s.Kernel]++
					yield(Case{s, w.Name})
				}
			}
		}
	}, "-plugin", buildCounter(t)))
}

// buildCounter finds by trial a version of the plugins' interface that this qemu takes.
func buildCounter(t *testing.T) string {
	testbed.NeedTool(t, "qemu-aarch64")
	plugin := filepath.Join(t.TempDir(), "count.so")
	var said []byte
	for version := 1; version <= 4; version++ {
		runTool(t, exec.Command(cmp.Or(os.Getenv("CC"), "cc"), "-O2", "-shared", "-fPIC",
			fmt.Sprint("-DVERSION=", version), "-o", plugin, "testdata/count.c"))
		said, _ = exec.Command("qemu-aarch64", "-plugin", plugin, plugin).CombinedOutput() // it is no program
		if bytes.Contains(said, []byte("ELF")) {
			return plugin
		}
	}
	testbed.Lacks(t, "a qemu that takes plugins", errors.New(string(said)))
	return ""
}

// counter asks testdata/count.c for its counts.
type counter struct{ pipe [2]int }

func (c counter) read() (thread, all int64) {
	const question = 0x67756c6c79
	var answer [16]byte
	_, _, _ = syscall.RawSyscall(syscall.SYS_GETPID, question, uintptr(c.pipe[1]), 0) // which cannot fail
	testbed.Must(syscall.Read(c.pipe[0], answer[:]))
	return int64(binary.LittleEndian.Uint64(answer[:])), int64(binary.LittleEndian.Uint64(answer[8:]))
}

// ofKernel is the instructions of a call. The less of two tries leaves out what Go's scheduler does meanwhile.
func (c counter) ofKernel(s kernel.Sample, form func(*kernel.Replay)) int64 {
	least := int64(math.MaxInt64)
	for range 2 {
		r := s.Replay()
		runtime.Gosched()
		before, _ := c.read()
		form(r)
		after, _ := c.read()
		least = min(least, after-before)
	}
	return least
}

// ofRun is the instructions of a run, and the updates of its last stage.
func (c counter) ofRun(toml string) (instructions, updates int64) {
	engine := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu", Threads: 1}))
	defer engine.Close()
	recipe := testbed.Must(sim.ParseRecipe([]byte(wide.toml() + "terrain.cell = 20\n" + toml)))
	testbed.Must(0, engine.Start(recipe, nil))
	testbed.Must(engine.Snapshot())
	_, before := c.read()
	testbed.Must(0, engine.Advance(context.Background(), 1))
	_, after := c.read()
	stages := engine.Report().Stages
	return after - before, stages[len(stages)-1].Updates
}

// ofLoop is the instructions that a row's whole vectors add to those of its first, and the cells that they add.
func (c counter) ofLoop(s kernel.Sample, form func(*kernel.Replay)) (instructions, cells int64) {
	lanes, first := kernel.Find(s.Kernel).Describe().Lanes, s
	s.Area.Max.X -= s.Area.Dx() % lanes
	first.Area.Max.X = first.Area.Min.X + lanes
	return c.ofKernel(s, form) - c.ofKernel(first, form), int64(s.Area.Dx() - lanes)
}

type tally struct{ cells, plain, neon int64 }

func (t tally) String() string {
	each := func(count int64) float64 { return float64(count) / float64(t.cells) }
	return fmt.Sprintf("%.1f\t%.1f\t%.3f", each(t.plain), each(t.neon), float64(t.neon)/float64(t.plain))
}

func countInGuest() error {
	runtime.LockOSThread()
	debug.SetGCPercent(-1)
	var c counter
	testbed.Must(0, syscall.Pipe(c.pipe[:]))
	tallies := map[string]tally{}
	received := 0
	err := eachParcel(func(p parcel) {
		s := *p.Case.Sample
		t := tallies[s.Kernel]
		plain, cells := c.ofLoop(s, (*kernel.Replay).RunPlain)
		neon, _ := c.ofLoop(s, func(r *kernel.Replay) { r.RunVector() })
		tallies[s.Kernel] = tally{t.cells + cells, t.plain + plain, t.neon + neon}
		if received += len(s.Pages); received > 1<<14 {
			received = 0
			runtime.GC()
		}
	})
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "kernel\tplain Go a cell\tNEON a cell\tshare")
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[name]
		_, _ = fmt.Fprintf(table, "%s\t%v\n", name, t)
		if 3*t.neon > t.plain {
			err = errors.Join(err, fmt.Errorf("%s runs more than a third", name))
		}
	}
	_, _ = fmt.Fprintln(table, "\nprocess\tplain Go an update\tNEON an update\tshare")
	for _, run := range countedRuns {
		var t tally
		t.neon, t.cells = c.ofRun(run[1])
		simd.Without(func() { t.plain, _ = c.ofRun(run[1]) })
		_, _ = fmt.Fprintf(table, "%s\t%v\n", run[0], t)
		runtime.GC()
	}
	return errors.Join(err, table.Flush())
}
