package document

import (
	"slices"
	"testing"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestAPresetKeepsTheGroundOfABlockOut(t *testing.T) {
	ground := func(s *State) []float32 {
		snapshot, _, err := sim.Prepare(s.Recipe, nil)
		return testbed.Must(snapshot, err).Heightmap().Values
	}
	for name, begin := range map[string]func(d harness){
		"a plain": func(d harness) { d.ClearToPlain() },
		"painted noise": func(d harness) {
			d.SetValue("terrain.height_max", "60")
			d.Paint(dab("raise", 0.4, 0.6))
			d.EndGesture()
		},
	} {
		d := newHarness(Options{})
		begin(d)
		before := d.idle()
		d.UsePreset(recipes.Preset{Recipe: testbed.Must(sim.Preset("detail"))}, nil)
		if after := d.idle(); after.Recipe.Get("preset.name") != "detail" || !slices.Equal(ground(after), ground(before)) {
			t.Errorf("%s has become\n%s", name, after.Recipe.TOML())
		}
		d.Close()
	}
}
