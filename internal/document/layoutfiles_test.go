package document

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// stampedRecipe writes a recipe without stages, beside the file of its stamp.
func stampedRecipe(t *testing.T) (path, stamp string) {
	stamp = sampleFile(t, "crater.png")
	path = filepath.Join(filepath.Dir(stamp), "level.toml")
	testbed.Must(0, os.WriteFile(path, []byte(`terrain = {size = 32, extent = 4000, height_min = 20, height_max = 200, sea = 30}
		object = [{name = "crater", kind = "stamp", points = [[2000, 2000]], file = "crater.png"}]
		mask = [{name = "high", rules = [{of = "height", above = 150}]}]`), 0o600))
	return path, stamp
}

func TestALayoutIsSavedAndRecoveredWithItsStamp(t *testing.T) {
	path, stamp := stampedRecipe(t)
	folder := filepath.Dir(path)
	saved, written := filepath.Join(folder, "a.gully"), filepath.Join(folder, "b.toml")
	d := newHarness(Options{})
	defer d.Close()
	d.Open(path)
	d.hear("no stages")
	d.AddBookmark("first")
	d.SetValue("crater.rotation", "30")
	d.EndGesture()
	want := d.idle()
	d.Export(export.Request{Path: stamp})
	d.hear("crater.png is the image of the stamp crater")
	d.SaveRecipe(written)
	d.hear("Saved b.toml")
	if text := string(testbed.Must(os.ReadFile(written))); !strings.Contains(text, `file = "crater.png"`) {
		t.Errorf("the recipe is\n%s", text)
	}
	d.Save(saved)
	d.hear("Saved a.gully")

	testbed.Must(0, os.Remove(stamp))
	d.Open(written)
	d.hear("the stamp crater: " + filepath.Join(recipes.RealFolder(stamp), "crater.png") + ": there is no such file")
	if !same(d.idle(), want) {
		t.Error("a recipe that failed to open has changed the work")
	}
	for _, open := range []func(){func() { d.Open(saved) }, func() { d.Recover(project.Orphan{File: saved}) }} {
		d.Clear()
		open()
		if !same(d.idle(), want) {
			t.Error("the project has another terrain")
		}
	}
	d.Reload("")
	d.hear("crater's file is gone")
	if p := testbed.Must(project.Read(saved)); p.Bookmarks[0].Checkpoint.Recipe().Get("crater.rotation") != "0" ||
		p.Bookmarks[0].Checkpoint.Masks()[0].Image != p.Takes[0].Checkpoint.Masks()[0].Image {
		t.Error("the bookmark has not kept its layout, or has a stamp of its own")
	}
}

func TestALayoutKeepsItsMapUnderAnotherSourceOrPreset(t *testing.T) {
	path, _ := stampedRecipe(t)
	source := sampleFile(t, "in.png")
	d := newHarness(Options{})
	defer d.Close()
	for name, change := range map[string]func(){
		"Open":    func() { d.Open(source) },
		"Replace": func() { d.Reload(source) },
		"Preset":  func() { d.UsePreset(recipes.Preset{Recipe: testbed.Must(small.With(recipes.WidthKey, "900"))}, nil) },
		"Reset":   d.Reset,
	} {
		d.Open(path)
		before := d.idle()
		change()
		after := d.idle()
		if !after.Recipe.HasLayoutOf(before.Recipe) || (after.Recipe.Get(recipes.SourceKey) != "") != (name == "Open" || name == "Replace") {
			t.Errorf("after %s the recipe is\n%s", name, after.Recipe.TOML())
		}
		for key, want := range map[string]float64{recipes.WidthKey: 4000, recipes.LowKey: 20, recipes.HighKey: 200, recipes.SeaKey: 30} {
			if after.Values[key] != want {
				t.Errorf("after %s, %s is %g", name, key, after.Values[key])
			}
		}
	}
}

func TestABuildExportsAnyOfItsMasks(t *testing.T) {
	d := newPreview(t, Options{})
	d.ChangeRecipe("Add", func(r *sim.Recipe) (with *sim.Recipe, err error) {
		with, _, err = r.AddMask("worn", `[{of = "wear", above = 0.5}]`)
		return with, err
	})
	built := d.build("200")
	path := filepath.Join(t.TempDir(), "out")
	d.Export(export.Request{Path: path + ".r32", Maps: []string{"worn"}})
	d.hear("maps beside it: worn")

	engine := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu"}))
	defer engine.Close()
	testbed.Must(0, engine.Start(job.Input{Recipe: built.Recipe}.WithCells(200).Recipe, nil))
	testbed.Must(0, engine.Advance(t.Context(), 1))
	got := testbed.Must(heightmap.Open(path+"_worn.r32", importing.Decoding{})).Values
	if !slices.Equal(got, testbed.Must(engine.Snapshot("worn")).Layer("worn")) || slices.Max(got) != 1 {
		t.Error("the mask is not that of a plain run")
	}
}
