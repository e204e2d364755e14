// Package extension_test adds a layer and a process to their tables, and looks for them everywhere else.
// It is a package of its own, so that no other test sees them.
package extension_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/registry"
	"github.com/gully/gully/sim/internal/terrain"
)

var ash = &field.Field{
	Name: "ash", Label: "Ash", Unit: "m", Refine: field.Interpolated,
	Scale: field.Linear, Colours: []uint32{0xffffff, 0xff0000},
}

// ashfall lays a quarter of a metre on the western half of the map in each step.
var ashfall = &process.Process{
	Name: "ashfall", Label: "Ashfall", Dry: true, Fields: []*field.Field{ash},
	Length: "showers", Trial: "showers=2",
	Params: []param.Param{{Key: "showers", Label: "Showers", Min: 1, Max: 100, Default: 4, Whole: true}},
	Cost:   func(values param.Values, grid *terrain.Grid) float64 { return values["showers"] * float64(grid.Len()) },
	Begin: func(setting process.Inputs, from process.Saved) process.Turn {
		done, _ := from.(showers)
		return &turn{terrain: setting.Terrain, done: done}
	},
}

func TestMain(m *testing.M) {
	field.All = append(field.All, ash)
	registry.All = append(registry.All, ashfall)
	m.Run()
}

// ashKernel stands in for a generated shader, as the generator reads no tests. Its one uniform is the stride.
var ashKernel = &gpu.Kernel{Name: "ash", Writes: []bool{true}, Source: `void invocation(int x, int y) {
	int cell = (y + 1) * word(0) + x + 1;
	write0(cell, floatBitsToInt(intBitsToFloat(read0(cell)) + 0.25));
}`}

// stepsOnDevice counts the steps that the shader has taken.
var stepsOnDevice int

type showers int

func (showers) Bytes() int       { return 0 }
func (showers) InTransit() int64 { return 0 }

type turn struct {
	terrain     *terrain.Terrain
	done, total showers
}

func (t *turn) Step() {
	t.done++
	g := t.terrain
	if g.Device != nil {
		call := &gpu.Call{Uniforms: []int32{int32(g.Stride)}, Arrays: []gpu.Span{{Buffer: *g.Buffers.Of(ash), Words: g.Len()}}}
		g.Device.Dispatch(ashKernel, g.Columns/2, g.Rows, call)
		stepsOnDevice++
		return
	}
	for y := range g.Rows {
		for x := range g.Columns / 2 {
			g.Floats(ash)[g.Index(x, y)] += 0.25
		}
	}
}

func (t *turn) Tune(values param.Values, _ bool) { t.total = showers(values["showers"]) }
func (t *turn) Share() float64                   { return process.Share(float64(t.done), float64(t.total)) }
func (t *turn) Save() process.Saved              { return t.done }
func (t *turn) Updates() int64                   { return 0 }
func (t *turn) Close()                           {}

const side = 128

// threeLevels has 32, 64 and 128 cells. Each gets four showers, so 3 m of ash end up in the west.
func threeLevels() *sim.Recipe {
	return testbed.Must(sim.ParseRecipe([]byte(`terrain.size = 128
		scales = {enabled = true, feature_count = 2}
		stage = [{process = "ashfall"}]`)))
}

func runUntil(t *testing.T, backend string, progress float64) *sim.Engine {
	e := testbed.Must(sim.NewEngine(sim.Options{Backend: backend}))
	t.Cleanup(e.Close)
	testbed.Must(0, e.Start(threeLevels(), nil))
	testbed.Must(0, e.Advance(t.Context(), progress))
	return e
}

func ashOf(e *sim.Engine) []float32 { return testbed.Must(e.Snapshot("ash")).Layer("ash") }

func checkAsh(t *testing.T, depths []float32) {
	t.Helper()
	for y := range side {
		if west, east := depths[y*side+side/4], depths[y*side+3*side/4]; west != 3 || east != 0 {
			t.Fatalf("row %d has %g m in the west and %g m in the east, want 3 and 0", y, west, east)
		}
	}
}

func TestANewLayerCrossesLevels(t *testing.T) {
	if levels := testbed.Must(sim.Foresee(threeLevels(), nil)).Levels; len(levels) != 3 {
		t.Fatalf("the levels are %v", levels)
	}
	checkAsh(t, ashOf(runUntil(t, "cpu", 1)))
}

func TestANewLayerIsInCheckpoints(t *testing.T) {
	first := runUntil(t, "cpu", 0.6)
	midway := testbed.Must(first.Checkpoint())
	then := ashOf(first)
	testbed.Must(0, first.Advance(t.Context(), 1))

	second := runUntil(t, "cpu", 0)
	testbed.Must(0, second.Restore(t.Context(), midway))
	if slices.Max(then) == 0 || !slices.Equal(ashOf(second), then) || second.Report().Seconds > 0 {
		t.Fatal("the checkpoint does not hold the ash that there was")
	}
	testbed.Must(0, second.Advance(t.Context(), 1))
	checkAsh(t, ashOf(second))
}

func TestANewLayerIsOnTheGPU(t *testing.T) {
	testbed.NeedGL(t)
	e := runUntil(t, "gpu", 0)
	if stepsOnDevice == 0 {
		t.Error("the self-check leaves the new process out")
	}
	stepsOnDevice = 0
	testbed.Must(0, e.Advance(t.Context(), 1))
	if stepsOnDevice != 12 || !slices.Equal(ashOf(e), ashOf(runUntil(t, "cpu", 1))) {
		t.Errorf("%d of 12 steps ran on the GPU, or its ash is not the CPU's", stepsOnDevice)
	}
}

func TestANewLayerIsForeseen(t *testing.T) {
	bytesWith := func(stage string) int64 {
		recipe := testbed.Must(testbed.Must(threeLevels().WithStages(stage)).With("terrain.size", "1000"))
		return testbed.Must(sim.Foresee(recipe, nil)).Bytes(0)
	}
	// 4 bytes for each cell, with a few in a hundred more for the margin and for slack.
	if more := float64(bytesWith("ashfall") - bytesWith("thermal")); math.Abs(more/4e6-1.1) > 0.05 {
		t.Errorf("a million cells of ash take %g bytes", more)
	}
}

func TestANewLayerIsInTheViewport(t *testing.T) {
	view := render.DefaultView()
	view.TopDown, view.Show = true, "ash"
	if !slices.Contains(render.Shows(), "ash") || !slices.Contains(view.Layers(), "ash") {
		t.Fatalf("the viewport offers %v, and asks for %v", render.Shows(), view.Layers())
	}
	renderer := render.NewTopDown()
	defer renderer.Close()
	snapshot := testbed.Must(runUntil(t, "cpu", 1).Snapshot(view.Layers()...))
	frame := testbed.Must(renderer.Draw(t.Context(), snapshot, view, 512, 512))
	west, east := frame.RGBAAt(128, 256), frame.RGBAAt(384, 256)
	if west.G > west.R/4 || east.G < east.R/10*9 {
		t.Errorf("the west is %v and the east %v, want red and grey", west, east)
	}
}

func TestANewLayerIsExported(t *testing.T) {
	folder := t.TempDir()
	request := export.Request{Path: filepath.Join(folder, "a.tif"), Maps: []string{"ash"}}
	snapshot := testbed.Must(runUntil(t, "cpu", 1).Snapshot(sim.Layers()...))
	testbed.Must(request.Write(t.Context(), export.Terrain{Snapshot: snapshot, Recipe: threeLevels()}, nil))
	checkAsh(t, testbed.Must(heightmap.Open(filepath.Join(folder, "a_ash.tif"), importing.Decoding{})).Values)
}
