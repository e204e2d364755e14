package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/terrain"
)

var errSelfCheck = errors.New("failed the self-check")

// roundingGap is the largest gap that passes for another way of rounding, which drops amplify. See trialResult.gapTo.
const roundingGap = 0.1

// pyramidTrial uses the shaders of the fine levels of a pyramid.
const pyramidTrial = `terrain.size = 64
	terrain.aspect = 2
	scales = {enabled = true, feature_count = 2}
	noise.frequency = 4
	stage = [{name = "cycle", repeat = 2, stage = [
		{process = "rivers", years = 5000, step_years = 5000, local_above = 32},
		{process = "thermal", angle = 20, iterations = 3},
	]}]`

// briefStages reach in their first steps the shaders that the processes' own trials do not:
// those that count the rolling drops, slide sediment alone, and limit the time step in deep water.
var briefStages = [][]string{
	{"droplets drops=20"},
	{"thermal angle=15 iterations=2", "thermal angle=5 iterations=2 loose=true"},
	{"water seconds=90000 lakes=true rain=0 springs=1 spring_flow=1"},
}

const briefSteps = 12

// trial is a run on a tiny terrain.
type trial struct {
	recipe *Recipe
	masks  []Mask
	steps  int // after which it stops, if it has not ended
}

// trials use every shader, with masks and without. A test holds them to that.
var trials = sync.OnceValue(func() (all []trial) {
	must := func(recipe *Recipe, err error) *Recipe {
		if err != nil {
			panic(err)
		}
		return recipe
	}
	ground := must(ParseRecipe([]byte("terrain = {size = 48, aspect = 2, sea = 400}\nstage = [{process = 'thermal'}]")))
	add := func(recipe *Recipe, steps int) {
		all = append(all, trial{recipe, nil, steps}, trial{must(recipe.With("strata.contrast", "0.3")), trialMasks(MaskNames()...), steps})
	}
	pyramid := must(ParseRecipe([]byte(pyramidTrial)))
	add(pyramid, math.MaxInt)
	all = append(all, trial{pyramid, trialMasks("hardness"), math.MaxInt}) // with a lock, the CPU makes the step between levels
	for _, stages := range briefStages {
		add(must(ground.WithStages(stages...)), briefSteps)
	}
	for _, p := range registry {
		if p.HostOnly == "" {
			add(must(ground.WithStages(p.Name+" "+p.Trial)), math.MaxInt)
		}
	}
	return all
})

// trialMasks give each mask black, white and grey ground, in other places than the rest.
func trialMasks(names ...string) (masks []Mask) {
	shades := []float32{0, 0, 0, 1, 1, 0.3, 0, 0.7, 0}
	for i, name := range names {
		image := &Heightmap{Width: len(shades), Height: 1, Values: slices.Concat(shades[i:], shades[:i])}
		masks = append(masks, Mask{Name: name, Image: image})
	}
	return masks
}

// gaps holds the result of each driver that has passed, by name, so that a second engine starts at once.
var gaps sync.Map

// lent is a device that outlives its engine.
type lent struct{ gpu.Device }

func (lent) Close() {}

// selfCheck returns the largest gap between a device and the CPU in any trial. It is 0 only if all their bits are the same,
// and an error if it is larger than allowed.
func selfCheck(machine terrain.Machine, device gpu.Device, allowed float64) (gap float64, err error) {
	if known, checked := gaps.Load(device.Name()); checked && known.(float64) <= allowed {
		return known.(float64), device.Err()
	}
	for _, t := range trials() {
		want, err := t.run(&Engine{machine: machine}, t.steps)
		if err != nil {
			return 0, err
		}
		e := &Engine{machine: machine}
		e.attach(lent{device})
		got, err := t.run(e, min(2*want.steps, t.steps)) // a wrong device may never come to the end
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
	layers  [][]float32 // the heights, and then those of Layers
	volume  Volumes
	updates int64
	steps   int
}

func (t trial) run(e *Engine, mostSteps int) (o trialResult, err error) {
	defer e.release()
	defer func() { // a wrong device can hand back values that no process expects
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its results are nonsense (%v)", cause)
		}
	}()
	if err := e.Start(t.recipe, nil, t.masks...); err != nil {
		return o, err
	}
	err = e.advance(context.Background(), func() bool {
		o.steps++
		return o.steps <= mostSteps && e.Progress() < 1
	})
	if err != nil {
		return o, err
	}
	last, err := e.Snapshot(Layers()...)
	if err != nil {
		return o, err
	}
	o.layers = [][]float32{last.heights.Values}
	for _, name := range Layers() {
		o.layers = append(o.layers, last.Layer(name))
	}
	report := e.Report()
	o.volume = report.Volume
	for _, stage := range report.Stages {
		o.updates += stage.Updates
	}
	if e.fallback != "" {
		return o, errors.New(e.fallback)
	}
	return o, nil
}

// gapTo is the RMS of the difference in the worst layer, as a share of that layer's own RMS. Any differing bit makes it positive.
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
