package job

import (
	"testing"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestThePreviewIsALevelOfTheOutput(t *testing.T) {
	threeLevels := testbed.Must(sim.ParseRecipe([]byte(`scales = {enabled = true, feature_size = 2500}
		stage = [{name = "cycle", repeat = 4, stage = [{process = "thermal", angle = 20, iterations = 5}]}]`)))
	for _, c := range []struct {
		pairs         []string
		preview, want int
	}{
		{[]string{recipes.SizeKey, "4033"}, 512, 512},
		{[]string{recipes.SizeKey, "720"}, 512, 720},
		{[]string{recipes.SizeKey, "730"}, 512, 512},
		{[]string{recipes.SizeKey, "505"}, 1024, 505},
		{[]string{recipes.SizeKey, "4033"}, FullPreview, 4033},
		{[]string{recipes.SizeKey, "4033", "scales.feature_size", "300"}, 256, 512},
		{[]string{recipes.SizeKey, "4033", "scales.enabled", "false"}, 256, 256},
		{[]string{recipes.SizeKey, "513", "scales.enabled", "false"}, 512, 513},
		{[]string{recipes.SizeKey, "4096", "scales.enabled", "false", "terrain.aspect", "100"}, 256, 4096},
	} {
		in := Input{Recipe: testbed.Must(recipes.With(threeLevels, c.pairs...))}
		if got := testbed.Must(in.Sizes(c.preview)).Running; got != c.want {
			t.Errorf("%v with a preview of %d runs at %d, want %d", c.pairs, c.preview, got, c.want)
		}
	}
}
