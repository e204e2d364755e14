package bench

import (
	"fmt"
	"time"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// UsualSize is that of the editor's preview.
const UsualSize = 512

// Suite is a workload for each process, on noise of one size.
type Suite struct {
	size      int
	Workloads []Workload
}

// Workload is a recipe whose last stage is timed.
type Workload struct {
	Name   string
	recipe *sim.Recipe
	enough time.Duration // to repeat it for
	// traffic is the bytes of the grids that one update must read and write.
	// A pass counts each cell once, and scratch arrays do not count.
	traffic int
}

// New returns the suite for maps of that many cells a side.
func New(size int) (*Suite, error) {
	s := &Suite{size: size}
	cells := float64(size) * float64(size)
	enough := time.Duration(float64(repeatFor) * min(cells/(UsualSize*UsualSize), 1))
	type draft struct {
		name    string
		traffic int
		toml    string
	}
	alone := func(name string, traffic int, values string) draft {
		return draft{name, traffic, fmt.Sprintf("stage = [{process = %q, %s}]", name, values)}
	}
	for _, d := range []draft{
		alone("rainfall", 52, fmt.Sprintf("drops = %.0f, evaporation = 0.002", min(max(cells, 1), 1e9))),
		alone("droplets", 240, "lifetime = 30"),
		// At 15° the slopes are far from stable, so that every pass is made.
		alone("thermal", 8, "angle = 15, rate = 0.05, iterations = 500"),
		alone("hillslope", 8, "talus = false, years = 100000"),
		alone("water", 52, "seconds = 300"),
		alone("rivers", 40, "years = 5000, step_years = 500"),
		alone("rock", 24, "angle = 20, reach = 50"),
		alone("debris", 24, "angle = 20, rest_angle = 15, passes = 50, reach = 50"),
		alone("snow", 24, "share = 0, depth = 10, reach = 50"),
		alone("glacier", 60, "share = 0.2, depth = 0.05"),
		alone("terrace", 8, "sharpness = 0.6"),
		alone("warp", 8, "roughness = 0.5"),
		alone("curve", 8, "middle = 0.33"),
		alone("clamp", 8, "softness = 50"),
		alone("blur", 8, "radius = 100"),
		alone("sharpen", 8, "radius = 100"),
		alone("drain", 8, "bank_angle = 45"),
		// The first level is half the size, and gives the others their rivers.
		{"rivers-local", 40, fmt.Sprintf(`scales = {enabled = true, feature_count = %d}
			stage = [
				{to_level = 1, stage = [{process = "rivers", years = 20000, step_years = 5000}]},
				{from_level = 2, repeat = 8, stage = [
					{process = "rivers", years = 1000, step_years = 1e9, max_area = 700, local_above = 16},
				]},
			]`, min(max(size/32, 2), 32))},
	} {
		recipe, err := sim.ParseRecipe([]byte(d.toml))
		if err == nil {
			// Cells of one size keep the number of passes about the same at any resolution.
			recipe, err = recipes.With(recipe, "terrain.size", fmt.Sprint(size), "terrain.cell", "20")
		}
		if err != nil {
			return nil, err
		}
		s.Workloads = append(s.Workloads, Workload{d.name, recipe, enough, d.traffic})
	}
	return s, nil
}
