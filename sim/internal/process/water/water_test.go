package water

import (
	"math"
	"testing"

	"github.com/gully/gully/internal/crew"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// No recipe can tilt a lake, so this sets the water itself.
func TestABasinSloshesWithItsPeriod(t *testing.T) {
	const length, width = 100, 16
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		machine := terrain.Machine{Crew: crew.New(1)}
		defer machine.Crew.Close()
		if backend == "gpu" {
			machine.Device = testbed.Must(gpu.Open())
			defer machine.Device.Close()
		}
		for depth, want := range map[float64]float64{1: 63.86, 4: 31.93} {
			g := terrain.New(terrain.NewState(length, width, make([]float32, length*width), 1, terrain.Closed, math.Inf(-1), nil), machine)
			g.OnHost(func() {
				g.NeedWater()
				for i := range length * width {
					g.Water[g.Index(i%length, i/length)] = float32(depth + 0.01*math.Cos(math.Pi*(float64(i%length)+0.5)/length))
				}
			})
			values := param.Defaults(Process.Params)
			values["rain"], values["roughness"], values["capacity"], values["seconds"] = 0, 0, 0, 2.5*want
			Process.Resolve(values, &g.Grid, 1)
			running := begin(process.Setting{Terrain: g}, nil).(*turn)
			running.Tune(values, false)

			var falls []float64 // when the west end falls through its mean
			for then, was := 0.0, 0.01; running.Share() < 1; {
				running.Step()
				is := float64(g.Depths()[0]) - depth
				if was > 0 && is <= 0 {
					falls = append(falls, then+(running.elapsed-then)*was/(was-is))
				}
				then, was = running.elapsed, is
			}
			running.Close()
			g.Close()
			if len(falls) != 3 {
				t.Fatalf("%g m deep, the water fell at %v s", depth, falls)
			}
			period := (falls[2] - falls[0]) / 2
			if t.Logf("%g m deep: %.3f s", depth, period); math.Abs(period/want-1) > 0.01 {
				t.Errorf("%g m deep, the period is %g s, want %g", depth, period, want)
			}
		}
	})
}
