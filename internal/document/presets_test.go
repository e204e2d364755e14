package document

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
)

func TestChoosingAPresetRunsItAsOneUndo(t *testing.T) {
	d := newHarness(Options{})
	defer d.Close()
	d.SetValue("thermal.angle", "30")
	d.Open(sampleFile(t, "in.png"))
	opened := d.idle()
	if opened.Base.Get("thermal.angle") != "40" || opened.Base.Get("terrain.extent") != opened.Recipe.Get("terrain.extent") {
		t.Errorf("resets lead to\n%s", opened.Base.TOML())
	}
	d.UsePreset(recipes.BuiltInPresets()[0], nil)
	if s := d.idle(); s.Base != s.Recipe || s.High != opened.High || !slices.Equal(heights(s), plainRun(s.Recipe)) {
		t.Errorf("it stands at %g, on other ground or with another result", s.Progress)
	}
	d.Undo()
	if !same(d.idle(), opened) || d.idle().Base != opened.Base {
		t.Error("one undo does not take the preset back")
	}
}

func TestAnOwnPresetHoldsTheSettingsWithoutTheFiles(t *testing.T) {
	folder := t.TempDir()
	settings := testbed.Must(recipes.With(small, "thermal.angle", "31", recipes.SeedKey, "5", "terrain.edges", "wrap", "hardness_mask.above", "700"))
	testbed.Must(0, recipes.SavePreset(folder, "Mine", "Steep.", testbed.Must(recipes.With(settings, recipes.SourceKey, "in.r16", "source.raw_size", "99x99",
		"terrain.cell", "30", "terrain.sea", "120", "lock_mask.file", "road.png", "lock_mask.above", "9")), nil))
	testbed.Must(0, os.WriteFile(filepath.Join(folder, "cut.toml"), []byte("[[stage"), 0o600))

	want := testbed.Must(recipes.With(settings, recipes.SizeKey, "auto", "preset.name", "Mine", "preset.help", "Steep."))
	if got := testbed.Must(recipes.Read(filepath.Join(folder, "mine.toml"))); !slices.Equal(got.TOML(), want.TOML()) {
		t.Errorf("the file has\n%s", got.TOML())
	}
	own := testbed.Must(recipes.OwnPresets(folder))
	if len(own) != 2 || own[0].Err == nil || !strings.Contains(own[0].Err.Error(), "cut.toml") {
		t.Fatalf("the folder has %+v", own)
	}

	d := newHarness(Options{})
	defer d.Close()
	d.UsePreset(own[1], own)
	used := d.idle()
	if !slices.Equal(heights(used), direct(settings, 1).Heightmap().Values) {
		t.Error("it gives another terrain than the settings did")
	}
	next := testbed.Must(recipes.WithPreset(used.Recipe, recipes.BuiltInPresets()[0], own))
	if next.Get("terrain.edges") == "wrap" || next.Get("hardness_mask.above") == "700" {
		t.Errorf("it leaves its edges or mask behind:\n%s", next.TOML())
	}
}
