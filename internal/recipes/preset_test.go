package recipes

import (
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestAPresetKeepsWhatIsTheArtists(t *testing.T) {
	own := []string{SourceKey, "in.png", SizeKey, "1009", "terrain.cell", "30", "terrain.height_min", "5", "terrain.height_max", "900",
		"terrain.seed", "77", "terrain.edges", "wrap", "terrain.sea", "120", "rain_mask.file", "rain.png", "lock_mask.above", "700"}
	recipe := testbed.Must(With(small, own...))
	for _, name := range sim.Presets() {
		recipe = testbed.Must(WithPreset(recipe, Preset{Recipe: testbed.Must(sim.Preset(name))}, nil))
		for pair := range slices.Chunk(own, 2) {
			if got := recipe.Get(pair[0]); got != pair[1] {
				t.Errorf("%s has made %s %s", name, pair[0], got)
			}
		}
	}
}

func TestAPresetLeavesNothingBehind(t *testing.T) {
	for _, from := range sim.Presets() {
		for _, to := range sim.Presets() {
			want := testbed.Must(With(testbed.Must(sim.Preset(to)), SizeKey, "64", "terrain.seed", "3"))
			old := testbed.Must(With(testbed.Must(sim.Preset(from)), SizeKey, "64", "terrain.seed", "3"))
			if got := testbed.Must(WithPreset(old, Preset{Recipe: testbed.Must(sim.Preset(to))}, nil)); !slices.Equal(got.TOML(), want.TOML()) {
				t.Fatalf("%s after %s is\n%s", to, from, got.TOML())
			}
		}
	}
}
