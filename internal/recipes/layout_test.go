package recipes

import (
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

const laidOut = `
object = [
  {name = "massif", kind = "peak", points = [[1000, 900]], height = 1400},
  {name = "crater", kind = "stamp", points = [[2000, 2000]], file = "/maps/crater.png"},
  {name = "east", kind = "region", points = [[3000, 0], [4000, 0], [4000, 4000]], preset = "canyon"},
]
mask = [
  {name = "crags", rules = [{of = "summit"}, {of = "steep"}]},
  {name = "steep", rules = [{of = "slope", above = 35}]},
  {name = "summit", rules = [{of = "massif"}]},
  {name = "drawn", rules = [{of = "image", file = "/maps/drawn.png"}]},
  {name = "painted"},
]
strata = {mask = "east", contrast = 0.5}
lock_mask = {mask = "summit", invert = true}
`

func withLayout(preset string) *sim.Recipe {
	return testbed.Must(testbed.Must(parseFile([]byte(laidOut))).Over(testbed.Must(sim.Preset(preset))))
}

func TestAPresetKeepsTheLayoutAndItsMap(t *testing.T) {
	measure := func(recipe *sim.Recipe) (scale []float64) {
		plain := testbed.Must(WithValuesOf(Bare(), recipe, slices.Concat(keysOf(SectionOf(recipe, "terrain")), []string{reliefKey})...))
		engine := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu"}))
		defer engine.Close()
		testbed.Must(0, engine.Start(testbed.Must(plain.With(SizeKey, "16")), nil))
		for _, key := range []string{WidthKey, LowKey, HighKey, SeaKey} {
			scale = append(scale, engine.Values()[key])
		}
		return scale
	}
	for _, from := range []string{"alpine", "island"} {
		old := withLayout(from)
		for _, preset := range BuiltInPresets() {
			got := testbed.Must(WithPreset(old, preset, nil))
			if !got.HasLayoutOf(old) || got.Get("strata.mask") != "east" || got.Get("lock_mask.mask") != "summit" ||
				got.Get("east.preset") != "canyon" || got.Get("preset.name") != preset.Name {
				t.Errorf("%s after %s is\n%s", preset.Name, from, got.TOML())
			}
			if !slices.Equal(measure(got), measure(old)) {
				t.Errorf("%s after %s has the scale %v, want %v", preset.Name, from, measure(got), measure(old))
			}
		}
	}
}

func TestALayoutIsNoPartOfTheErosion(t *testing.T) {
	plain := testbed.Must(With(withLayout("hills"), "strata.mask", "", "strata.contrast", PresetValue(withLayout("hills"), "strata.contrast")))
	hills := testbed.Must(sim.Preset("hills"))
	masked := testbed.Must(plain.With(Stages(plain)[0].Name+".mask", "steep"))
	if !SameErosion(plain, hills) || SameErosion(masked, hills) {
		t.Error("objects count, or a stage's mask does not")
	}
}

func TestAUsersPresetKeepsOnlyWhatSuitsAnyMap(t *testing.T) {
	recipe := testbed.Must(withLayout("hills").WithStages("thermal mask=steep", "rainfall mask=crags"))
	folder := t.TempDir()
	testbed.Must(0, SavePreset(folder, "mine", "", recipe, nil))
	got := testbed.Must(OwnPresets(folder))[0].Recipe
	if !slices.Equal(LayoutNames(got), []string{"steep"}) || len(Files(got)) > 0 || len(Stages(got)) != 2 {
		t.Fatalf("the preset is\n%s", got.TOML())
	}
	for key, want := range map[string]string{
		"thermal.mask": "steep", "thermal.enabled": "true", "rainfall.mask": "", "rainfall.enabled": "false",
		"strata.contrast": "0", "lock_mask.invert": "false",
	} {
		if got.Get(key) != want {
			t.Errorf("%s is %q", key, got.Get(key))
		}
	}
	only := testbed.Must(withoutPlaces(testbed.Must(recipe.RemoveStage("thermal"))))
	if only.Get("rainfall.enabled") != "true" {
		t.Error("a preset has no stage that runs")
	}
}

func TestStagesKeepTheirRegionAndMaskWhenArranged(t *testing.T) {
	recipe := testbed.Must(withLayout("hills").WithStages("thermal"))
	group := Stages(recipe)[1].Name
	moved := testbed.Must(MoveDown.Apply(recipe, "thermal"))
	if stage := SectionOf(moved, "thermal"); regionOf(moved, stage) != "" || Stages(moved)[0].Name != group || GroupWithNext.Possible(recipe, "thermal") {
		t.Errorf("the stage has joined the region, or not moved:\n%s", moved.TOML())
	}
	member := Stages(recipe).In(group)[0].Name
	loose := testbed.Must(Ungroup.Apply(testbed.Must(recipe.With(group+".mask", "steep")), group))
	if loose.Get(member+".mask") != "steep" || loose.Get(member+".region") != "east" {
		t.Errorf("the member has lost its group's mask or region:\n%s", loose.TOML())
	}
}

func TestASavedRecipeWithOnlyARegionsStagesGetsNoOthers(t *testing.T) {
	recipe := testbed.Must(testbed.Must(withLayout("hills").WithStages("thermal")).RemoveStage("thermal"))
	if file := testbed.Must(parseFile(recipe.TOML())); !file.HasStages || !file.recipe.Equal(recipe) {
		t.Error("it was taken for a recipe without stages")
	}
}
