// Package selfcheck compares a GPU with the CPU on tiny runs that use every shader.
package selfcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/backend"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/process/registry"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/run"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

// RoundingGap is the largest gap that passes for another way of rounding, which drops amplify. See trialResult.gapTo.
const RoundingGap = 0.1

// pyramidTrial uses the shaders of the fine levels of a pyramid.
const pyramidTrial = `terrain.size = 64
	terrain.aspect = 2
	scales = {enabled = true, feature_count = 2, outcrops = 1, ribs = 1, crests = 1}
	noise.frequency = 4
	stage = [
		{process = "rivers", years = 5000, step_years = 5000, local_above = 32, min_area = 2},
		{process = "thermal", angle = 20, iterations = 3},
	]`

// coverTrial uses those of the ice on fine levels, of the snow that lies on it, and of what the ground does beneath.
const coverTrial = `terrain.size = 64
	terrain.aspect = 2
	scales = {enabled = true, feature_count = 2}
	stage = [
		{process = "glacier", share = 0, depth = 0.01, warming = 0, tarns = false, local_above = 32},
		{process = "thermal", angle = 5, iterations = 1},
		{process = "snow", share = 0, depth = 40, reach = 1},
		{process = "snow", share = 0, depth = 20, reach = 0},
	]`

// briefStages reach in their first steps the shaders that the processes' own trials do not:
// those that count the rolling drops, slide sediment alone, and limit the time step in deep water.
var briefStages = [][]string{
	{"droplets drops=20"},
	{"thermal angle=15 iterations=2", "thermal angle=5 iterations=2 loose=true"},
	{"snow share=0 depth=40 reach=0 settling=0"},
	{"water seconds=90000 lakes=true rain=0 springs=1 spring_flow=1"},
}

const briefSteps = 12

// patches are the rules of a mask for the strata, with black, white and grey ground.
const patches = `[{of = "noise", size = 3000, above = 0.3, fade = 0.4}]`

// trial is a run on a tiny terrain.
type trial struct {
	recipe *recipe.Recipe
	masks  []history.Mask
	steps  int // after which it stops, if it has not ended
}

// trials use every shader, with masks and without. A test holds them to that.
var trials = sync.OnceValue(func() (all []trial) {
	must := func(r *recipe.Recipe, err error) *recipe.Recipe {
		if err != nil {
			panic(err)
		}
		return r
	}
	ground := must(recipe.Parse([]byte("terrain = {size = 48, aspect = 2, sea = 400}\nstage = [{process = 'thermal'}]")))
	add := func(r *recipe.Recipe, steps int) {
		masked := trial{must(r.With("strata.contrast", "0.3")), trialMasks(mask.Names()...), steps}
		patchy, _, err := masked.recipe.AddMask("patches", patches)
		masked.recipe = must(must(patchy, err).With("strata.mask", "patches"))
		all = append(all, trial{r, nil, steps}, masked)
	}
	pyramid := must(recipe.Parse([]byte(pyramidTrial)))
	add(pyramid, math.MaxInt)
	// With a lock the CPU makes the step between levels, so that shader needs a trial with another mask alone.
	all = append(all, trial{pyramid, trialMasks("hardness"), math.MaxInt})
	// A driver compiles a shader afresh without each array that is absent. A cone has no lakes.
	cone := must(must(pyramid.With("noise.shape", "island")).With("noise.frequency", "0.25"))
	rising := must(ground.WithStages("hillslope years=50000 step_years=50000 uplift=0.0001 talus=false max_substeps=2"))
	all = append(all, trial{cone, nil, math.MaxInt}, trial{must(rising.With("strata.contrast", "0.3")), nil, briefSteps},
		trial{rising, trialMasks("lock"), briefSteps})
	displacing := must(ground.WithStages("water seconds=20 lakes=true", "thermal angle=15 iterations=2"))
	all = append(all, trial{displacing, nil, math.MaxInt})
	wrapping := must(must(ground.WithStages("debris angle=5 rest_angle=3 shedding=0.2 passes=3 reach=33")).With("terrain.edges", "wrap"))
	all = append(all, trial{wrapping, nil, math.MaxInt})
	add(must(recipe.Parse([]byte(coverTrial))), math.MaxInt)
	for _, stages := range briefStages {
		add(must(ground.WithStages(stages...)), briefSteps)
	}
	for _, p := range registry.All {
		if p.HostOnly == "" {
			add(must(ground.WithStages(p.Name+" "+p.Trial)), math.MaxInt)
		}
	}
	return all
})

// trialMasks give each mask black, white and grey ground, in other places than the rest.
func trialMasks(names ...string) (masks []history.Mask) {
	shades := []float32{0, 0, 0, 1, 1, 0.3, 0, 0.7, 0}
	for i, name := range names {
		image := &grid.Map{Width: len(shades), Height: 1, Values: slices.Concat(shades[i:], shades[:i])}
		masks = append(masks, history.Mask{Name: name, Image: image})
	}
	return masks
}

// gaps holds the result of each driver that has passed, by name, so that a second engine starts at once.
var gaps sync.Map

// Gap returns the largest gap between a device and the CPU in any trial. It is 0 only if all their bits are the same,
// and an error if it is larger than allowed.
func Gap(machine terrain.Machine, device gpu.Device, allowed float64) (gap float64, err error) {
	if known, checked := gaps.Load(device.Name()); checked && known.(float64) <= allowed {
		return known.(float64), device.Err()
	}
	for _, t := range trials() {
		want, err := t.run(&backend.Backend{Machine: machine}, t.steps)
		if err != nil {
			return 0, err
		}
		b := &backend.Backend{Machine: machine}
		b.Attach(device, nil)
		got, err := t.run(b, min(2*want.steps, t.steps)) // a wrong device may never come to the end
		if err = cmp.Or(device.Err(), err); err != nil {
			return 0, err
		}
		if gap = max(gap, got.gapTo(want)); gap > allowed {
			return 0, errors.New("its results differ from the CPU's")
		}
	}
	gaps.Store(device.Name(), gap)
	return gap, nil
}

// trialResult is all that a trial leaves.
type trialResult struct {
	layers  [][]float32 // the heights, and then every layer
	volume  run.Volumes
	updates int64
	steps   int
}

func (t trial) run(b *backend.Backend, mostSteps int) (result trialResult, err error) {
	origin, err := history.NewOrigin(t.recipe, nil, t.masks)
	if err != nil {
		return result, err
	}
	defer func() { // a wrong device can hand back values that no process expects
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its results are nonsense (%v)", cause)
		}
	}()
	b.Try(func() { // the caller asks the device whether it has failed
		r := run.Start(b, &run.Samples{}, history.NewTake(origin, nil, schedule.Start))
		defer r.Close()
		for err == nil && result.steps < mostSteps && r.Moment.Progress(schedule.ByCost) < 1 && !b.Failed() {
			err = r.Step(context.Background())
			result.steps++
		}
		maps := r.Maps(field.Layers(), nil)
		result.layers = [][]float32{maps.Heights.Values}
		for _, f := range field.Layers() {
			result.layers = append(result.layers, maps.Layers[f.Name])
		}
		result.volume = r.Volumes()
		for _, stage := range r.Moment.Schedule[0].Stages() {
			result.updates += r.WorkOf(stage.Name).Updates
		}
	})
	if b.Fallback != "" {
		return result, errors.New(b.Fallback)
	}
	return result, err
}

// gapTo is the RMS of the difference in the worst layer, as a share of that layer's own RMS.
// Any differing bit makes it positive.
func (o trialResult) gapTo(want trialResult) (gap float64) {
	if o.volume != want.volume || o.updates != want.updates {
		gap = math.SmallestNonzeroFloat64
	}
	for i, layer := range want.layers {
		if len(o.layers[i]) != len(layer) {
			return math.Inf(1)
		}
		var size, difference float64
		for cell, value := range layer {
			got := o.layers[i][cell]
			if math.Float32bits(got) != math.Float32bits(value) {
				gap = max(gap, math.SmallestNonzeroFloat64)
			}
			size += float64(value) * float64(value)
			difference += float64(got-value) * float64(got-value)
		}
		switch {
		case math.IsNaN(difference):
			return math.Inf(1)
		case difference > 0:
			gap = max(gap, math.Sqrt(difference/size))
		}
	}
	return gap
}
