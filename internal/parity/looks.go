package parity

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/export/derived"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// drawingTime is how long a driver gets for one small picture.
const drawingTime = 20 * time.Second

// looks are the workloads of what follows from a terrain: masks, materials, light and maps.
func looks(size Size) (all []Workload) {
	add := func(name, toml string, look func(context.Context, *sim.Snapshot) error) {
		all = append(all, Workload{name, func(ctx context.Context) error {
			snapshot, err := erodeOnCPU(ctx, size.toml()+toml, nil)
			if err != nil {
				return err
			}
			return look(ctx, snapshot)
		}})
	}
	for _, edges := range []string{"open", "wrap"} {
		toml := fmt.Sprintf("terrain.edges = %q\n", edges) + everyMask() + level
		add("masks, pictures and maps, "+edges+" edges", toml, func(ctx context.Context, s *sim.Snapshot) error {
			return errors.Join(draw(ctx, s), makeMaps(ctx, s, edges == "wrap"))
		})
	}
	add("painted materials", everyMask()+level, paint)
	add("a heightmap without layers", everyMask()+level, func(ctx context.Context, s *sim.Snapshot) error {
		heights, sea := s.Heightmap(), float32(s.SeaLevel())
		heights.Values = slices.Clone(heights.Values)
		for i, height := range heights.Values { // a sea without a bed, as surveys have it
			heights.Values[i] = max(height, sea)
		}
		bare, err := sim.NewSnapshot(heights, nil)
		if err != nil {
			return err
		}
		bare = bare.WithSeaLevel(float64(sea))
		palette, err := sim.ParsePalette([]byte(
			`material = [{name = "rock"}, {name = "silt", rules = [{of = "sediment", above = 1}, {of = "flow"}]}]`))
		if err != nil {
			return err
		}
		stack, err := bare.Stack(ctx, sim.StackOptions{Palette: palette})
		if err != nil {
			return err
		}
		stack.Weights()(0)
		return errors.Join(draw(ctx, bare), makeMaps(ctx, bare, false))
	})
	add("a picture in 3D", `stage = [{process = "thermal", iterations = 1}]`, drawIn3D)
	return append(all, Workload{"the materials of a build", dressBuild})
}

// everyMask has a mask for each measure, and one that combines rules in each way.
func everyMask() string {
	masks := []string{`{name = "combined", feather = 300, invert = true, rules = [
		{of = "height", above = 500, below = 1200, patches = 100, fray = 50, gullies = 80, shade = 40},
		{of = "slope", above = 20, radius = 400, combine = "add", invert = true},
		{of = "aspect", above = 300, below = 60, combine = "subtract"},
		{of = "curvature", above = 2, combine = "max"},
		{of = "occlusion", below = 0.2, radius = 900, combine = "min"},
		{of = "wood"},
		{of = "height", above = 300, fade = 0},
	]}`}
	for _, of := range append(sim.Measures(), sim.Layers()...) {
		if of != "image" {
			masks = append(masks, fmt.Sprintf(`{name = "by_%s", rules = [{of = %[1]q}]}`, of))
		}
	}
	return "mask = [" + strings.Join(masks, ", ") + "]\n"
}

// level has objects, a stage under a mask, and a material that is coloured along each thing.
const level = `terrain.flood = 0.1
	strata.contrast = 0.5
	uplift_mask = {above = 600, feather = 500}
	object = [
		{name = "summit", kind = "peak", points = [[3000, 600]]},
		{name = "mesa", kind = "plateau", points = [[6000, 200], [8000, 300], [7000, 1100]]},
		{name = "tarn", kind = "lake", points = [[4000, 200], [5500, 300], [4800, 1000]]},
		{name = "track", kind = "road", points = [[1000, 900], [9000, 500]], width = 200},
		{name = "wood", kind = "region", points = [[500, 100], [9000, 100], [5000, 1200]], strata.contrast = 0.9},
	]
	stage = [
		{process = "rivers", years = 4000, step_years = 2000, uplift = 0.001},
		{process = "water", seconds = 20, lakes = true},
		{process = "thermal", angle = 20, iterations = 2, mask = "combined"},
		{process = "terrace", mask = "by_slope"},
		{process = "thermal", angle = 15, iterations = 2, region = "wood"},
	]
	material = [
		{name = "soil", colour = ["#6c624c", "#7a7a78"], along = "strata", bands = 0.5},
		{name = "grass", colour = ["#75744e", "#56693b"], along = "dampness", mask = "combined", opacity = 0.8},
		{name = "rock", colour = ["#66645c", "#525458"], along = "slope", rules = [{of = "steepness", above = 25}]},
		{name = "moss", colour = ["#3f5034", "#344630"], along = "noise", mask = "wood", feather = 200},
		{name = "snow", colour = ["#e2e7ee", "#c0c8d0"], along = "mask", mask = "by_altitude"},
	]
	scatter = [{name = "trees", mask = "wood", spacing = 300, height = 150}]`

func draw(ctx context.Context, snapshot *sim.Snapshot) error {
	renderer := render.NewTopDown()
	defer renderer.Close()
	view := render.DefaultView()
	view.TopDown = true
	heights := snapshot.Heightmap()
	var problems []error
	drawAt := func(view render.View, scale float64) {
		_, err := renderer.Draw(ctx, snapshot, view, int(scale*float64(heights.Width)), int(scale*float64(heights.Height)))
		problems = append(problems, err)
	}
	for _, palette := range append(render.Palettes(), render.OwnPalette) {
		view.Palette = palette
		drawAt(view, 1)
	}
	drawAt(view, 0.6)
	drawAt(view, 2.5)
	view.Draft = true
	if snapshot.Layer("combined") != nil {
		view.Overlay = "combined"
	}
	view.SunBearing += 100
	for _, view.Show = range render.Shows() {
		if !slices.ContainsFunc(view.Layers(), func(name string) bool { return snapshot.Layer(name) == nil }) {
			drawAt(view, 1)
		}
	}
	return errors.Join(problems...)
}

// drawIn3D does nothing without OpenGL. A driver that hangs is left behind on a goroutine.
func drawIn3D(ctx context.Context, snapshot *sim.Snapshot) error {
	ctx, cancel := context.WithTimeout(ctx, drawingTime)
	defer cancel()
	drawn := make(chan error, 1)
	go func() {
		defer close(drawn)
		defer crash.Guard()
		if renderer, err := render.New(); err == nil {
			defer renderer.Close()
			heights := snapshot.Heightmap()
			_, err = renderer.Draw(ctx, snapshot, render.DefaultView(), heights.Width, heights.Height)
			drawn <- err
		}
	}()
	select {
	case err := <-drawn:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func paint(ctx context.Context, snapshot *sim.Snapshot) (err error) {
	take := snapshot.Moment()
	for i, name := range []string{"material:grass", "material:rock", "material:rock"} {
		if take, err = take.Painted(sim.Stroke{
			Tool: sim.MaskTool, Name: name, Erase: i == 2, Radius: 0.3, Strength: 0.8, Falloff: 0.5,
			Dabs: []sim.Dab{{East: 0.3 + float64(i)/5, South: 0.5}},
		}); err != nil {
			return err
		}
	}
	return makeMaps(ctx, snapshot.DressedAs(take), false)
}

// dressBuild has a terrain that goes on beyond the preview's level, to which its measures are matched.
func dressBuild(ctx context.Context) error {
	snapshot, err := erodeOnCPU(ctx, Size{1024, 32}.toml()+`scales = {enabled = true, feature_count = 32}
		stage = [{process = "rivers", years = 5000, step_years = 5000}]
		material = [{name = "soil"}, {name = "rock", rules = [{of = "steepness", above = 25}]}]`, nil)
	if err != nil {
		return err
	}
	_, err = snapshot.Weight("material:rock")
	return err
}

// makeMaps works out the rows that an export writes.
func makeMaps(ctx context.Context, snapshot *sim.Snapshot, wraps bool) error {
	h := snapshot.Heightmap()
	heights := derived.Heights{Map: grid.Map(h), Wraps: wraps}
	maps := []func(y int) []float32{heights.Gradient(), heights.Slope(), heights.Occlusion()}
	for _, palette := range []string{surface.OwnPalette, "height", "desert"} {
		texture, err := surface.NewTexture(ctx, snapshot, palette, wraps)
		if err != nil {
			return err
		}
		maps = append(maps, texture.Colours())
		if palette != "height" { // which has no materials
			maps = append(maps, texture.Weights())
		}
	}
	for _, row := range maps {
		for y := range h.Height {
			row(y)
		}
	}
	return nil
}
