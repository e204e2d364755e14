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

// trials use the shaders on tiny terrains: those of each process, and those of the ladder.
func trials() ([]*Recipe, error) {
	var stages []string
	for _, p := range registry {
		if p.HostOnly == "" {
			stages = append(stages, p.Name+" "+p.Trial)
		}
	}
	processes, err := ParseRecipe([]byte("terrain = {size = 48, sea = 400}\nstage = [{process = 'thermal'}]"))
	if err == nil {
		processes, err = processes.WithStages(stages...)
	}
	ladder, ladderErr := ParseRecipe([]byte(ladderTrial))
	return []*Recipe{processes, ladder}, cmp.Or(err, ladderErr)
}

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
	recipes, err := trials()
	if err != nil {
		return err
	}
	for _, recipe := range recipes {
		if err := compareBackends(machine, device, recipe); err != nil {
			return err
		}
	}
	trusted.Store(device.Name(), true)
	return nil
}

func compareBackends(machine terrain.Machine, device gpu.Device, recipe *Recipe) (err error) {
	const tolerance = 0.1 // of the change's RMS; a sound driver gives the same bits
	var before, after [2][]float32
	for i := range before {
		e := &Engine{machine: machine}
		if i == 1 {
			e.attach(lent{device})
		}
		before[i], after[i], err = e.runTrial(recipe)
		if e.release(); err != nil || device.Err() != nil {
			return cmp.Or(device.Err(), err)
		}
	}
	var change, gap float64
	for i, want := range after[0] {
		change += math.Pow(float64(want-before[0][i]), 2)
		gap += math.Pow(float64(want-after[1][i]), 2)
	}
	if gap > tolerance*tolerance*change {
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
