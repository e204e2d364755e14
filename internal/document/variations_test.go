package document

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestPickingAVariationGivesItsLandscapeAsOneUndo(t *testing.T) {
	d := newHarness(Options{})
	defer d.Close()
	d.Step()
	d.idle()
	d.Paint(sim.Stroke{Tool: "raise", Radius: 0.2, Strength: 1, Falloff: 0.5, Dabs: []sim.Dab{{}}})
	d.EndGesture()
	painted := d.idle()

	v := testbed.Must(NewVariations(sim.Options{Backend: "cpu"}, painted.Moment))
	defer v.Close()
	sketch := testbed.Must(v.Sketch(context.Background(), "7")).Heightmap().Values
	if slices.Equal(sketch, plainRun(testbed.Must(small.With(recipes.SeedKey, "7")))) {
		t.Error("the stroke does not count")
	}
	d.ChooseSeed("7")
	if s := d.idle(); s.Progress != 1 || s.Recipe.Get(recipes.SeedKey) != "7" || !slices.Equal(heights(s), sketch) {
		t.Errorf("it stands at %g, on another terrain than the sketch", s.Progress)
	}
	d.Undo()
	if !same(d.idle(), painted) {
		t.Error("one undo does not take it back")
	}

	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := v.Sketch(ctx, "8"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled sketch ends with %v", err)
	}
}

func TestASketchIsACoarseLevelOfTheRun(t *testing.T) {
	recipe := testbed.Must(recipes.With(small, recipes.SizeKey, "1024", "scales.enabled", "true", "cycle.repeat", "1"))
	d := newHarness(Options{Recipe: recipe, Preview: 256})
	defer d.Close()
	v := testbed.Must(NewVariations(sim.Options{Backend: "cpu"}, d.idle().Moment))
	defer v.Close()
	want := plainRun(testbed.Must(recipes.With(recipe, recipes.SizeKey, "128", recipes.SeedKey, "7")))
	if got := testbed.Must(v.Sketch(context.Background(), "7")).Heightmap(); !slices.Equal(got.Values, want) {
		t.Errorf("the sketch of %d cells is not the run at 128", got.Width)
	}
}

func TestExportReplacesNoFileOfTheWork(t *testing.T) {
	source, mask, link := sampleFile(t, "in.png"), sampleFile(t, "out_flow.png"), filepath.Join(t.TempDir(), "link.png")
	work, before := filepath.Join(t.TempDir(), "work.gully"), testbed.Must(os.ReadFile(source))
	testbed.Must(0, os.Link(source, link))
	d := newHarness(Options{})
	defer d.Close()
	d.Open(source)
	d.ChooseMask("rain", mask)
	d.Step()
	d.Save(work)
	d.hear("Saved")
	for path, role := range map[string]string{link: "source", filepath.Join(filepath.Dir(mask), "out.png"): "rain mask", work: "open project"} {
		d.Export(export.Request{Path: path, Maps: []string{"flow"}})
		d.hear(role + ", and the export would replace it")
	}
	if !slices.Equal(testbed.Must(os.ReadFile(source)), before) {
		t.Error("the source has changed")
	}
}
