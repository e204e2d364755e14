package sim

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/terrain"
)

// ladderTrial uses the shaders of the fine levels of a ladder.
const ladderTrial = `terrain.size = 64
	scales = {enabled = true, feature_count = 2}
	noise.frequency = 4
	strata.contrast = 0.3
	stage = [{name = "cycle", repeat = 2, stage = [
		{process = "rivers", years = 5000, step_years = 5000, local_above = 32},
		{process = "thermal", angle = 20, iterations = 3},
	]}]`

// trial is a run on a tiny terrain, and how far a device may be off, as a share of the RMS of its change. A sound driver gives the same bits.
type trial struct {
	recipe    *Recipe
	tolerance float64
}

// trials use all the shaders. Each process also runs alone, as the others' work would hide that it had done none.
var trials = sync.OnceValue(func() []trial {
	const together, alone = 0.1, 0.5
	must := func(recipe *Recipe, err error) *Recipe {
		if err != nil {
			panic(err)
		}
		return recipe
	}
	ground := must(ParseRecipe([]byte("terrain = {size = 48, sea = 400}\nstage = [{process = 'thermal'}]")))
	all := []trial{{must(ParseRecipe([]byte(ladderTrial))), together}}
	var stages []string
	for _, p := range registry {
		if p.HostOnly == "" {
			stages = append(stages, p.Name+" "+p.Trial)
			all = append(all, trial{must(ground.WithStages(p.Name + " " + p.Trial)), alone})
		}
	}
	return append(all, trial{must(ground.WithStages(stages...)), together})
})

// trusted holds the names of the drivers that have passed, so that a second engine starts at once.
var trusted sync.Map

// lent is a device that outlives its engine.
type lent struct{ gpu.Device }

func (lent) Close() {}

// selfCheck compares a device with the CPU.
func selfCheck(machine terrain.Machine, device gpu.Device) error {
	if _, passed := trusted.Load(device.Name()); passed {
		return device.Err()
	}
	for _, t := range trials() {
		if err := t.run(machine, device); err != nil {
			return err
		}
	}
	trusted.Store(device.Name(), true)
	return nil
}

func (t trial) run(machine terrain.Machine, device gpu.Device) (err error) {
	var before, after [2][]float32
	for i := range before {
		e := &Engine{machine: machine}
		if i == 1 {
			e.attach(lent{device})
		}
		before[i], after[i], err = e.runTrial(t.recipe)
		e.release()
		if err != nil || device.Err() != nil {
			return cmp.Or(device.Err(), err)
		}
	}
	var change, gap float64
	for i, want := range after[0] {
		change += math.Pow(float64(want-before[0][i]), 2)
		gap += math.Pow(float64(want-after[1][i]), 2)
	}
	if !(gap <= t.tolerance*t.tolerance*change) {
		return errors.New("its result differs from the CPU's")
	}
	return nil
}

// runTrial returns the heights at the start and the end of a run. They come from snapshots, as a ladder's own grid grows on the way.
func (e *Engine) runTrial(recipe *Recipe) (before, after []float32, err error) {
	if err := e.Start(recipe, nil); err != nil {
		return nil, nil, err
	}
	first, err := e.Snapshot()
	if err != nil {
		return nil, nil, err
	}
	if err := e.Advance(context.Background(), 1); err != nil {
		return nil, nil, err
	}
	last, err := e.Snapshot()
	if err != nil {
		return nil, nil, err
	}
	return first.heights.Values, last.heights.Values, nil
}
