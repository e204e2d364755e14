package sim_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// flatCoast has a sea that is exactly at its level, as a survey has it, west of a line of hills.
func flatCoast(side int, level float64) *sim.Heightmap {
	return scaled(side, side, 30, func(x, y float64) float64 {
		inland := max(x+200*math.Sin(y/300), 0)
		return level + inland*(0.35+0.1*math.Sin(x/90)*math.Cos(y/70))
	})
}

func TestGroundAtTheSeasLevelIsSea(t *testing.T) {
	testbed.NeedGL(t)
	recipes := map[string]*sim.Recipe{"pyramid": nearby}
	for _, p := range sim.Processes() {
		recipes[p.Process] = stages(p.Process + " " + sim.ProcessNamed(p.Process).Trial)
	}
	for _, backend := range []string{"cpu", "gpu"} {
		e := testbed.Must(sim.NewEngine(on(backend)))
		defer e.Close()
		for name, recipe := range recipes {
			for _, level := range []float64{0, 1732.1} {
				source := flatCoast(96, level)
				o := erodeOn(e, with(recipe, "terrain.sea", fmt.Sprint(level)), source)
				for i, height := range source.Values {
					wasSea := height == float32(level)
					if wasSea && o.after[i] != height || !wasSea && o.after[i] <= float32(level) {
						t.Fatalf("%s on the %s, with the sea at %g m: cell %d went from %g to %g m", name, backend, level, i, height, o.after[i])
					}
				}
			}
		}
	}
}
