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

// trials use the shaders on tiny terrains: those of each process, and those of the fine levels of a ladder.
var trials = []string{
	`terrain = {size = 48, sea = 400}
	stage = [
		{process = "thermal", angle = 15, iterations = 8},
		{process = "rainfall", drops = 400, evaporation = 0.05},
		{process = "droplets", drops = 100, lifetime = 12},
		{process = "hillslope", diffusivity = 0.1, step_years = 50000, uplift = 0.0001, talus = false},
		{process = "water", seconds = 600, springs = 1},
	]`,
	`terrain.size = 64
	scales = {enabled = true, feature_count = 2}
	noise.frequency = 4
	strata.contrast = 0.3
	stage = [{name = "cycle", repeat = 2, stage = [
		{process = "rivers", years = 5000, step_years = 5000, local_above = 32},
		{process = "thermal", angle = 20, iterations = 3},
	]}]`,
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
	for _, text := range trials {
		if err := compareBackends(machine, device, text); err != nil {
			return err
		}
	}
	trusted.Store(device.Name(), true)
	return nil
}

func compareBackends(machine terrain.Machine, device gpu.Device, text string) error {
	const tolerance = 0.1 // of the change's RMS; a sound driver gives the same bits
	recipe, err := ParseRecipe([]byte(text))
	if err != nil {
		return err
	}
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
