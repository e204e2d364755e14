package parity

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim"
)

const selfCheckName = "the self-check"

// Size is the cells of the workloads' maps.
type Size struct{ Width, Height int }

// small has rows that are longer than any kernel's vectors, and no multiple of them.
var small = Size{75, 43}

// Workload is a small job that calls some kernels.
type Workload struct {
	Name string
	run  func(ctx context.Context) error
}

// Record is kernel.Record for the workload, on one thread. Nothing else in the program may run a kernel or open a device
// meanwhile.
func (w Workload) Record(ctx context.Context, most int) (recording kernel.Recording, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	recording = kernel.Record(most, func() { err = w.run(ctx) })
	if err != nil {
		err = fmt.Errorf("%s: %w", w.Name, err)
	}
	return recording, err
}

// emulators numbers them, as the engine checks a device of one name only once.
var emulators atomic.Int64

// Workloads reach every kernel between them. A test holds them to that.
func Workloads() []Workload {
	device := fmt.Sprint("emulator ", emulators.Add(1))
	selfCheck := Workload{selfCheckName, func(context.Context) error {
		engine, err := emulatedEngine(device)
		if err == nil {
			engine.Close()
		}
		return err
	}}
	erosions := erosions(small, func(ctx context.Context, toml string, masks []sim.Mask) (*sim.Snapshot, error) {
		return erodeOnBoth(ctx, device, toml, masks)
	})
	return slices.Concat([]Workload{selfCheck}, erosions, looks(small))
}

// erosions run every process, and the levels, on each ground.
func erosions(size Size, erode func(context.Context, string, []sim.Mask) (*sim.Snapshot, error)) (all []Workload) {
	for _, g := range grounds {
		for _, stages := range []struct{ name, toml string }{{"processes", everyProcess()}, {"levels", levels}} {
			all = append(all, Workload{stages.name + ", " + g.name, func(ctx context.Context) error {
				_, err := erode(ctx, size.toml()+g.toml+"\n"+stages.toml, images(g.images))
				return err
			}})
		}
	}
	return all
}

func (s Size) toml() string {
	return fmt.Sprintf("terrain.size = %d\nterrain.aspect = %v\n", s.Width, float64(s.Width)/float64(s.Height))
}

// grounds have each kind of edge and of mask, alone and together.
var grounds = []struct {
	name, toml string
	images     []string
}{
	{name: "open edges"},
	{name: "wrapping strata", toml: `terrain.edges = "wrap"
		strata = {contrast = 0.8, tilt = 10}`},
	{name: "a locked island", images: []string{"lock"}, toml: `terrain.edges = "fixed"
		terrain.flood = 0.2
		noise.shape = "island"`},
	{name: "smooth, hard rock", images: []string{"hardness", "rain", "uplift"}, toml: `terrain.edges = "closed"
		noise = {octaves = 1, frequency = 0.25, ridged = 0, warp = 0}`},
	{name: "every mask", images: sim.MaskNames(), toml: `terrain.flood = 0.15
		strata = {contrast = 0.4, mask = "patches"}
		mask = [{name = "patches", rules = [{of = "noise", size = 3000, above = 0.3, fade = 0.4}]}]`},
}

// briefStages are the values with which a process takes few steps, and each of its ways. One that is not listed runs
// with its defaults.
var briefStages = map[string][]string{
	"rainfall": {"drops = 1500, evaporation = 0.03", "drops = 300, evaporation = 0.03, softness = 3"},
	"droplets": {"drops = 600, lifetime = 12", "drops = 100, lifetime = 6, radius = 1"},
	"thermal":  {"angle = 15, iterations = 4", "angle = 5, iterations = 2, loose = true"},
	"hillslope": {
		"diffusivity = 0.1, step_years = 50000, uplift = 0.0001, talus_passes = 2, max_substeps = 4",
		"years = 1000, critical_slope = 0, talus = false",
	},
	"water": {"seconds = 100, springs = 2", "seconds = 20, lakes = true, evaporation = 100"},
	"rivers": {
		"years = 4000, step_years = 2000, uplift = 0.001, widening = 0.5, min_area = 5",
		`years = 2000, step_years = 2000, routing = "single", bed_slope = 0.02, min_angle = 3, area_exponent = 0.4`,
	},
	"rock":    {"angle = 5, size = 1500, rest_angle = 5, reach = 4", "angle = 3, joint_dip = 60, cross_dip = 60, reach = 2"},
	"debris":  {"angle = 8, rest_angle = 6, passes = 4, reach = 33"},
	"snow":    {"share = 0, depth = 60, rest_angle = 5, reach = 3", "share = 0.2, depth = 40, reach = 0"},
	"glacier": {"share = 0.1, depth = 0.03, warming = 0"},
	"blur":    {"radius = 300", `radius = 900, forms = "ridges", strength = 0.5`},
	"sharpen": {"radius = 300", `radius = 900, forms = "valleys"`},
	"clamp":   {"softness = 50", "low = 200"},
}

func everyProcess() string {
	var stages []string
	for _, p := range sim.Processes() {
		ways := briefStages[p.Name]
		if ways == nil {
			ways = []string{"enabled = true"}
		}
		for _, values := range ways {
			stages = append(stages, fmt.Sprintf("{process = %q, %s}", p.Name, values))
		}
	}
	return "stage = [" + strings.Join(stages, ", ") + "]"
}

// levels goes from coarse to fine, with local flow above the first level.
const levels = `scales = {enabled = true, feature_count = 2, outcrops = 1, ribs = 1, crests = 1}
	noise.valleys = 0.5
	stage = [{name = "cycle", repeat = 2, stage = [
		{process = "rivers", years = 5000, step_years = 5000, local_above = 32, bed_slope = 0.02, min_angle = 2},
		{process = "rivers", years = 1000, step_years = 1000, local_above = 32, uplift = 0.001, area_exponent = 0.4, min_area = 5},
		{process = "thermal", angle = 20, iterations = 3},
		{process = "water", seconds = 10},
	]}, {from_level = 2, stage = [
		{process = "glacier", share = 0, depth = 0.01, warming = 0},
		{process = "glacier", local_above = 32},
		{process = "thermal", angle = 5, iterations = 1},
		{process = "snow", share = 0, depth = 40, reach = 0},
	]}]`

// images give each mask black, white and grey ground, in other places than the rest.
func images(names []string) (masks []sim.Mask) {
	const width, height, stripe = 45, 5, 5
	shades := []float32{0, 0, 0, 1, 1, 0.3, 0, 0.7, 0}
	for i, name := range names {
		image := &sim.Heightmap{Width: width, Height: height}
		for cell := range width * height {
			image.Values = append(image.Values, shades[(i+(cell%width+cell/width)/stripe)%len(shades)])
		}
		masks = append(masks, sim.Mask{Name: name, Image: image})
	}
	return masks
}

// erodeOnBoth runs a recipe on the CPU and on an emulated device, which has kernels of its own.
func erodeOnBoth(ctx context.Context, device, toml string, masks []sim.Mask) (*sim.Snapshot, error) {
	want, err := erodeOnCPU(ctx, toml, masks)
	if err != nil {
		return nil, err
	}
	engine, err := emulatedEngine(device)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	got, err := erode(ctx, engine, toml, masks)
	if err != nil {
		return nil, err
	}
	same := slices.Equal(got.Heightmap().Values, want.Heightmap().Values)
	for _, layer := range sim.Layers() {
		same = same && slices.Equal(got.Layer(layer), want.Layer(layer))
	}
	if !same {
		return nil, errors.New("the device's kernels, run as Go, give another terrain than the CPU's")
	}
	return got, nil
}

func emulatedEngine(device string) (*sim.Engine, error) {
	defer func(open func() (gpu.Device, error)) { gpu.Open = open }(gpu.Open)
	gpu.Open = func() (gpu.Device, error) { return kernel.NewEmulator(device), nil }
	return sim.NewEngine(sim.Options{Backend: "gpu", Threads: 1})
}

func erodeOnCPU(ctx context.Context, toml string, masks []sim.Mask) (*sim.Snapshot, error) {
	engine, err := sim.NewEngine(sim.Options{Backend: "cpu", Threads: 1})
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	return erode(ctx, engine, toml, masks)
}

func erode(ctx context.Context, engine *sim.Engine, toml string, masks []sim.Mask) (*sim.Snapshot, error) {
	recipe, err := sim.ParseRecipe([]byte(toml))
	if err != nil {
		return nil, err
	}
	if err := engine.Start(recipe, nil, masks...); err != nil {
		return nil, err
	}
	const early = 0.02 // a look at a coarse level enlarges it
	if err := engine.Advance(ctx, early); err != nil {
		return nil, err
	}
	if _, err := engine.Snapshot(); err != nil {
		return nil, err
	}
	if err := engine.Advance(ctx, 1); err != nil {
		return nil, err
	}
	if why := engine.Fallback(); why != "" {
		return nil, errors.New(why)
	}
	return engine.Snapshot(slices.Concat(sim.Layers(), recipe.NamedMasks())...)
}
