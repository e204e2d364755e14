package document

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// surveyFile has a sea at 0 m west of the column shore. Its heights are in units of which a metre has that many.
func surveyFile(t *testing.T, shore, perMetre float64) string {
	text := []byte("ncols 32\nnrows 32\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\n")
	for i := range 32 * 32 {
		x, y := float64(i%32), float64(i/32)
		text = fmt.Appendf(text, "%.2f ", perMetre*max(12*(x-shore+3*math.Sin(y/4))+20*math.Sin(x/2)*math.Sin(y/1.7), 0))
	}
	path := filepath.Join(t.TempDir(), "survey.asc")
	testbed.Must(0, os.WriteFile(path, text, 0o600))
	return path
}

func smallDefault() Options {
	return Options{Recipe: testbed.Must(sim.DefaultRecipe().With(recipes.SizeKey, "32"))}
}

func builtIn(name string) recipes.Preset {
	return recipes.Preset{Recipe: testbed.Must(sim.Preset(name))}
}

func TestAModelGetsDetailUnlessTheArtistHasChosen(t *testing.T) {
	d, model, picture := newHarness(smallDefault()), surveyFile(t, -10, 1), sampleFile(t, "in.png")
	defer d.Close()
	for i, step := range []struct {
		before     func()
		path, want string
	}{
		{func() {}, model, "detail"},
		{func() {}, picture, "alpine"},
		{func() { d.SetValue("walls.angle", "31") }, model, "alpine"},
		{d.Clear, model, "detail"},
		{func() { d.UsePreset(builtIn("alpine"), nil) }, model, "alpine"},
	} {
		step.before()
		d.Open(step.path)
		if got := d.idle().Recipe.Get("preset.palette"); (got == "hills") != (step.want == "detail") {
			t.Errorf("step %d has the palette %s; only a low model that brings its preset is to lose the snow", i, got)
		}
		if s := d.idle(); s.Recipe.Get("preset.name") != step.want || s.Base.Get("preset.name") != step.want {
			t.Errorf("step %d has %s, and resets to %s", i, s.Recipe.Get("preset.name"), s.Base.Get("preset.name"))
		}
	}
}

func TestASourcesSeaOutlastsPresetsAndGoesWithTheSource(t *testing.T) {
	d, coast, inland := newHarness(smallDefault()), surveyFile(t, 12, 1), surveyFile(t, -10, 1)
	defer d.Close()
	for i, step := range []struct {
		do   func()
		want string
	}{
		{func() { d.Open(coast) }, "0 none"},
		{func() { d.UsePreset(builtIn("island"), nil) }, "0 none"},
		{func() { d.Open(inland) }, "none 0.15"},
		{func() { d.Reload(coast) }, "0 none"},
		{func() { d.UsePreset(builtIn("detail"), nil) }, "0 none"},
		{func() { d.Reload(inland) }, "none none"},
		{func() { d.Open(coast) }, "0 none"},
		{func() { d.SetValue(recipes.SeaKey, "none") }, "none none"},
		{func() { d.Reload("") }, "none none"},
	} {
		step.do()
		if r := d.idle().Recipe; r.Get(recipes.SeaKey)+" "+r.Get(recipes.FloodKey) != step.want {
			t.Errorf("step %d has the sea %s and the flood %s, want %s", i, r.Get(recipes.SeaKey), r.Get(recipes.FloodKey), step.want)
		}
	}
}

func TestImpossibleHeightsLeadToTheImportDialog(t *testing.T) {
	d, path := newHarness(smallDefault()), surveyFile(t, -10, 100)
	defer d.Close()
	d.Open(sampleFile(t, "in.png"))
	d.Reload(path)
	if m := d.hear("centimetres"); m.Ambiguous != path {
		t.Errorf("as a new source it gives %+v", m)
	}
	importer := testbed.Must(NewImporter(d.idle().Recipe, path, false))
	if trial := importer.Try(32); trial.File == nil || !job.IsAmbiguous(trial.Err) {
		t.Errorf("the dialog begins with %v", trial.Err)
	}
	for _, pairs := range [][]string{{"source.height_units", "centimetres"}, {recipes.HighKey, "900", recipes.LowKey, "0"}, {recipes.CellKey, "3000"}} {
		if trial := importer.Try(32, pairs...); trial.Err != nil {
			t.Errorf("%q gives %v", pairs, trial.Err)
		}
	}
}

func TestAnotherReadingOutlastsAChangeOfWidth(t *testing.T) {
	d := newHarness(smallDefault())
	defer d.Close()
	d.Open(surveyFile(t, -100, 1000))
	d.SetValue(recipes.WidthKey, "2000")
	d.Reload("")
	d.hear("Reloaded")
	if s := d.idle(); s.Recipe.Get("source.height_units") != "millimetres" || math.Abs(float64(heights(s)[0])-1200) > 0.01 {
		t.Errorf("it begins at %g m", heights(s)[0])
	}
}
