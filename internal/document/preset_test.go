package document

import (
	"slices"
	"testing"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestAPresetKeepsWhatIsTheArtists(t *testing.T) {
	own := []string{recipes.SourceKey, "in.png", recipes.SizeKey, "1009", "terrain.cell", "30", "terrain.height_min", "5", "terrain.height_max", "900",
		"terrain.seed", "77", "terrain.edges", "wrap", "terrain.sea", "120", "rain_mask.file", "rain.png", "lock_mask.above", "700"}
	recipe := testbed.Must(recipes.With(small, own...))
	for _, name := range sim.Presets() {
		recipe = testbed.Must(withPreset(recipe, Preset{Recipe: testbed.Must(sim.Preset(name))}, nil))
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
			want := testbed.Must(recipes.With(testbed.Must(sim.Preset(to)), recipes.SizeKey, "64", "terrain.seed", "3"))
			old := testbed.Must(recipes.With(testbed.Must(sim.Preset(from)), recipes.SizeKey, "64", "terrain.seed", "3"))
			if got := testbed.Must(withPreset(old, Preset{Recipe: testbed.Must(sim.Preset(to))}, nil)); !slices.Equal(got.TOML(), want.TOML()) {
				t.Fatalf("%s after %s is\n%s", to, from, got.TOML())
			}
		}
	}
}

func TestChoosingAPresetRunsItAsOneUndo(t *testing.T) {
	d := newDesk(Options{})
	defer d.Close()
	d.Set("thermal.angle", "30")
	d.Open(sampleFile(t, "in.png"))
	opened := d.idle()
	if opened.Base.Get("thermal.angle") != "40" || opened.Base.Get("terrain.extent") != opened.Recipe.Get("terrain.extent") {
		t.Errorf("resets lead to\n%s", opened.Base.TOML())
	}
	d.UsePreset(BuiltInPresets()[0], nil)
	if s := d.idle(); s.Base != s.Recipe || s.High != opened.High || !slices.Equal(heights(s), plainRun(s.Recipe)) {
		t.Errorf("it stands at %g, on other ground or with another result", s.Progress)
	}
	d.Undo()
	if !same(d.idle(), opened) || d.idle().Base != opened.Base {
		t.Error("one undo does not take the preset back")
	}
}
