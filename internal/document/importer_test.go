package document

import (
	"slices"
	"testing"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
)

func TestImportingGivesWhatWasTriedAndForgetsItForTheNextFile(t *testing.T) {
	d, path := newHarness(Options{}), sampleFile(t, "in.png")
	defer d.Close()
	pairs := []string{"source.crop", "4,2,32x20", "source.flip", "both", recipes.CellKey, "12", recipes.LowKey, "100", recipes.HighKey, "400"}
	importer := testbed.Must(NewImporter(d.idle().Recipe, path, false))
	if trial := importer.Try(32, "source.crop", "40,2,32x20"); trial.Err == nil || trial.File == nil {
		t.Fatalf("a crop beyond the file gives %+v", trial)
	}
	trial := importer.Try(32, pairs...)
	d.Open(path, pairs...)
	if s := d.idle(); trial.Err != nil || trial.Values[recipes.WidthKey] != 384 || !slices.Equal(heights(s), trial.Preview.Heightmap().Values) {
		t.Fatalf("the terrain is not that of %+v", trial)
	}

	d.Paint(dab("lock", 0.5, 0.5))
	d.Reload(path, "source.flip", "none")
	if s := d.idle(); slices.Equal(heights(s), trial.Preview.Heightmap().Values) || len(s.Timeline.Edits) != 1 || s.Recipe.Get("source.crop") == "" {
		t.Error("importing again does not flip it back, or loses the stroke or the crop")
	}
	d.Reload(sampleFile(t, "other.png"))
	if s := d.idle(); s.Recipe.Get("source.crop") != "" || len(heights(s)) != 48*32 {
		t.Error("another file is cropped too")
	}
}
