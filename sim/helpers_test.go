package sim_test

import (
	"context"
	"math"
	"os"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

var (
	allEdges = []string{"open", "fixed", "closed", "wrap"}
	cycle    = testbed.Must(sim.ParseRecipe([]byte(testbed.Cycle)))
	forever  = context.Background()

	// thorough runs every case that the manual's figures come from, and the long runs on Mesa in full.
	thorough = os.Getenv("GULLY_TEST_THOROUGH") != ""
)

// Mesa spends longer on waking its threads than on these small maps, so it gets none, and scripts/test runs several processes instead.
func TestMain(m *testing.M) {
	check(os.Setenv("LP_NUM_THREADS", "0"))
	m.Run()
}

// with sets keys and values, given in turn.
func with(recipe *sim.Recipe, pairs ...string) *sim.Recipe {
	for i := 0; i < len(pairs); i += 2 {
		recipe = testbed.Must(recipe.With(pairs[i], pairs[i+1]))
	}
	return recipe
}

func stages(lines ...string) *sim.Recipe {
	return testbed.Must(cycle.WithStages(lines...))
}

func check(err error) { testbed.Must(0, err) }

// shape is a map of metres with cells of 1 m. x and y are measured from its centre.
func shape(width, height int, f func(x, y float64) float64) *sim.Heightmap {
	m := &sim.Heightmap{Width: width, Height: height, CellSize: 1, Values: make([]float32, width*height)}
	for i := range m.Values {
		m.Values[i] = float32(f(float64(i%width)-float64(width-1)/2, float64(i/width)-float64(height-1)/2))
	}
	return m
}

func heights(e *sim.Engine) []float32 { return testbed.Must(e.Snapshot()).Heightmap().Values }

func started(options sim.Options, recipe *sim.Recipe, source *sim.Heightmap) *sim.Engine {
	e := testbed.Must(sim.NewEngine(options))
	check(e.Start(recipe, source))
	return e
}

// notesOn starts a run, and returns its notes.
func notesOn(e *sim.Engine, recipe *sim.Recipe, source *sim.Heightmap) []string {
	check(e.Start(recipe, source))
	return e.Notes()
}

type outcome struct {
	before, after []float32
	width         int
	report        sim.Report
	last          *sim.Snapshot // with every layer
}

// again is the outcome of an engine that began with the same ground.
func (o outcome) again(e *sim.Engine) outcome {
	o.last, o.report = testbed.Must(e.Snapshot(sim.Layers()...)), e.Report()
	o.after = o.last.Heightmap().Values
	return o
}

func sameOutcome(t *testing.T, what string, got, want outcome) {
	t.Helper()
	sameBits(t, what, got.after, want.after)
	for _, layer := range sim.Layers() {
		sameBits(t, what+": "+layer, got.last.Layer(layer), want.last.Layer(layer))
	}
	if got.report.Volume != want.report.Volume {
		t.Errorf("%s: the ledger is %+v, want %+v", what, got.report.Volume, want.report.Volume)
	}
}

func (o outcome) change(border int) []float64 {
	return testbed.Change(o.before, o.after, o.width, border)
}

func erode(options sim.Options, recipe *sim.Recipe, source *sim.Heightmap) outcome {
	e := started(options, recipe, source)
	defer e.Close()
	first := testbed.Must(e.Snapshot()).Heightmap()
	check(e.Advance(forever, 1))
	return outcome{before: first.Values, width: first.Width}.again(e)
}

// erodeAtLength is erode for a run that takes Mesa minutes. Unless the tests are thorough, that driver
// must give the CPU's bits for the first fiftieth of it, and the CPU's result then stands for its own.
func erodeAtLength(t *testing.T, backend string, recipe *sim.Recipe, source *sim.Heightmap) outcome {
	e := started(on(backend), recipe, source)
	defer e.Close()
	if thorough || !gpu.IsSoftware(e.Report().Device) {
		return erode(on(backend), recipe, source)
	}
	cpu := started(on("cpu"), recipe, source)
	defer cpu.Close()
	first := testbed.Must(cpu.Snapshot()).Heightmap()
	check(e.Advance(forever, 0.02))
	check(cpu.Advance(forever, 0.02))
	sameOutcome(t, "Mesa against the CPU", outcome{}.again(e), outcome{}.again(cpu))
	check(cpu.Advance(forever, 1))
	return outcome{before: first.Values, width: first.Width}.again(cpu)
}

func on(backend string) sim.Options { return sim.Options{Backend: backend} }

func sameBits(t interface{ Fatalf(string, ...any) }, what string, got, want []float32) {
	if len(got) != len(want) {
		t.Fatalf("%s: %d cells, want %d", what, len(got), len(want))
	}
	for i := range want {
		if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
			t.Fatalf("%s: cell %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

func within(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	t.Logf("%s: %.5g", what, got)
	if !(got >= low && got <= high) {
		t.Errorf("%s is %g, want %g to %g", what, got, low, high)
	}
}
