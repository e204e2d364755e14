package sim_test

import (
	"fmt"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// materialRules are what eight materials might ask for.
var materialRules = []string{
	`[{of = "slope", above = 35}]`,
	`[{of = "height", above = 1200, fade = 100}, {of = "slope", below = 40}]`,
	`[{of = "aspect", above = 300, below = 60}, {of = "m1"}]`,
	`[{of = "curvature", above = 2}]`,
	`[{of = "occlusion", above = 0.3}]`,
	`[{of = "noise", above = 0.5}, {of = "m0", invert = true}]`,
	`[{of = "slope", below = 12}, {of = "height", below = 500}]`,
	`[{of = "flow", above = 1000}, {of = "deposit", above = 1, combine = "max"}]`,
}

func BenchmarkEightNamedMasks(b *testing.B) {
	for _, size := range []string{"512", "4033"} {
		b.Run(size, func(b *testing.B) {
			recipe := with(stages("thermal"), "terrain.size", size)
			for i, rules := range materialRules {
				recipe = withMask(recipe, fmt.Sprint("m", i), rules)
			}
			e := started(sim.Options{Backend: "cpu"}, recipe, nil)
			defer e.Close()
			for b.Loop() {
				testbed.Must(e.Snapshot(recipe.NamedMasks()...))
			}
		})
	}
}
