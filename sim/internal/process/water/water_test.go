package water

import (
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// No recipe can tilt a lake, so this sets the water itself.
func TestABasinSloshesWithItsPeriod(t *testing.T) {
	const length, width = 100, 16
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		machine := terrain.Machine{Pool: pool.New(1)}
		defer machine.Pool.Close()
		if backend == "gpu" {
			machine.Device = testbed.Must(gpu.Open())
			defer machine.Device.Close()
		}
		for depth, want := range map[float64]float64{1: 63.86, 4: 31.93} {
			g := terrain.New(terrain.NewState(length, width, make([]float32, length*width),
				1, terrain.Closed, math.Inf(-1), nil), machine)
			g.OnHost(func() {
				g.Need(field.Water)
				for i := range length * width {
					g.Water[g.Index(i%length, i/length)] = float32(depth +
						0.01*math.Cos(math.Pi*(float64(i%length)+0.5)/length))
				}
			})
			values := param.Defaults(Process.Params)
			values["rain"], values["roughness"], values["capacity"], values["seconds"] = 0, 0, 0, 2.5*want
			Process.Resolve(values, &g.Grid, 1)
			running := begin(process.Inputs{Terrain: g}, nil).(*turn)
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
			t.Logf("%g m deep: %.3f s", depth, period)
			if math.Abs(period/want-1) > 0.01 {
				t.Errorf("%g m deep, the period is %g s, want %g", depth, period, want)
			}
		}
	})
}

// Springs on dry ground make both wet and dry vectors, and the rock is hard without a lock.
func TestSameBitsOnHardRockAtAnyThreadCount(t *testing.T) {
	const width, height = 331, 400
	metres, hardness := make([]float32, width*height), make([]uint8, width*height)
	for i := range metres {
		x, y := float64(i%width), float64(i/width)
		metres[i], hardness[i] = float32(30*math.Sin(x/23)*math.Cos(y/17)), uint8(i*7)
	}
	strata := &terrain.Strata{Period: 300, Shift: func(row []float32, y int) { row[y%width] = 3 }}
	for i := range strata.Erodibility {
		strata.Erodibility[i] = []float64{1, 0.3}[i/40%2]
	}
	values := param.Defaults(Process.Params)
	values["rain"], values["springs"], values["spring_flow"] = 0, 64, 500
	values["capacity"], values["erosion"] = 300, 0.5
	run := func(maps terrain.MaskMaps, edges terrain.Edges, threads int) (words []int32, lost int64) {
		maps.Pool = pool.New(threads)
		defer maps.Pool.Close()
		state := terrain.NewState(width, height, metres, 2, edges, -20, nil)
		state.SetMasks(&maps)
		g := terrain.New(state, terrain.Machine{Pool: maps.Pool})
		g.Need(Process.Fields...)
		Process.Resolve(values, &g.Grid, 1)
		running := begin(process.Inputs{Terrain: g, Relief: 60}, nil)
		defer running.Close()
		running.Tune(values, false)
		for range 8 {
			running.Step()
		}
		m := running.Save().(saved)
		return slices.Concat(g.Heights, terrain.Words(g.Water), terrain.Words(g.Flow),
			terrain.Words(m.discharge), m.load), g.Lost
	}
	cases := map[terrain.Edges]terrain.MaskMaps{
		terrain.Open: {Strata: strata},
		terrain.Wrap: {Strata: strata, Hardness: hardness, Strength: 3},
	}
	for edges, maps := range cases {
		var want []int32
		var wantLost int64
		simd.Without(func() { want, wantLost = run(maps, edges, 1) })
		for _, threads := range []int{2, 3, 7, 16} {
			if got, lost := run(maps, edges, threads); lost != wantLost || !slices.Equal(got, want) {
				t.Errorf("with %s edges, %d threads give other bits than plain Go on one",
					terrain.EdgeNames[edges], threads)
			}
		}
	}
}

// Painted springs can crowd on one cell of a coarse level.
func TestEverySpringOnACellIsPoured(t *testing.T) {
	const side, crowd = 16, 40
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		machine := terrain.Machine{Pool: pool.New(1)}
		defer machine.Pool.Close()
		if backend == "gpu" {
			machine.Device = testbed.Must(gpu.Open())
			defer machine.Device.Close()
		}
		state := terrain.NewState(side, side, make([]float32, side*side), 1, terrain.Closed, math.Inf(-1), nil)
		g := terrain.New(state, machine)
		defer g.Close()
		g.OnHost(func() { g.Need(field.Water) })
		running := begin(process.Inputs{Terrain: g}, nil).(*turn)
		defer running.Close()
		inflows := []inflow{{int32(g.Cell(2, 0)), 0.5}}
		for i := range crowd {
			inflows = append(inflows, inflow{int32(g.Cell(3, 0)), float32(i + 1)})
		}
		running.backend.sheet(&rules{})
		running.backend.pour(inflows)
		if got, want := g.Depths()[1:5], []float32{0, 0.5, crowd * (crowd + 1) / 2, 0}; !slices.Equal(got, want) {
			t.Errorf("the depths are %v, want %v", got, want)
		}
	})
}
