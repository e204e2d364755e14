package parity

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gully/gully/internal/export/derived"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// looks are the workloads of what follows from a terrain: masks, materials, light and maps.
func looks(size Size) (all []Workload) {
	for _, edges := range []string{"open", "wrap"} {
		toml := size.toml() + fmt.Sprintf("terrain.edges = %q\n", edges) + everyMask() + level
		all = append(all, Workload{"masks, pictures and maps, " + edges + " edges", func(ctx context.Context) error {
			snapshot, err := erodeOnCPU(ctx, toml, nil)
			if err != nil {
				return err
			}
			return errors.Join(draw(ctx, snapshot), makeMaps(ctx, snapshot, edges == "wrap"))
		}})
	}
	return all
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
	object = [
		{name = "summit", kind = "peak", points = [[3000, 600]]},
		{name = "mesa", kind = "plateau", points = [[6000, 200], [8000, 300], [7000, 1100]]},
		{name = "tarn", kind = "lake", points = [[4000, 200], [5500, 300], [4800, 1000]]},
		{name = "track", kind = "road", points = [[1000, 900], [9000, 500]], width = 200},
		{name = "wood", kind = "region", points = [[500, 100], [9000, 100], [5000, 1200]]},
	]
	stage = [
		{process = "rivers", years = 4000, step_years = 2000},
		{process = "water", seconds = 20, lakes = true},
		{process = "thermal", angle = 20, iterations = 2, mask = "combined"},
		{process = "terrace", mask = "by_slope"},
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
	view.Overlay = "combined"
	view.SunBearing += 100
	for _, view.Show = range render.Shows() {
		drawAt(view, 1)
	}
	return errors.Join(problems...)
}

// makeMaps works out the rows that an export writes.
func makeMaps(ctx context.Context, snapshot *sim.Snapshot, wraps bool) error {
	h := snapshot.Heightmap()
	heights := derived.Heights{Map: grid.Map(h), Wraps: wraps}
	texture, err := surface.NewTexture(ctx, snapshot, surface.OwnPalette, wraps)
	if err != nil {
		return err
	}
	for _, row := range []func(y int) []float32{
		heights.Gradient(), heights.Slope(), heights.Occlusion(), texture.Colours(), texture.Weights(),
	} {
		for y := range h.Height {
			row(y)
		}
	}
	return nil
}
