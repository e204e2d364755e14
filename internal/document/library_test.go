package document

import (
	"bytes"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
)

func TestEveryBuiltInPresetHasAThumbnail(t *testing.T) {
	for _, p := range BuiltInPresets() {
		if _, err := jpeg.Decode(bytes.NewReader(p.Thumbnail)); err != nil || p.Err != nil {
			t.Errorf("%s: %v, %v; run scripts/thumbnails", p.Name, err, p.Err)
		}
	}
}

func TestAnyTextNamesAPreset(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"a b", "A/B", "a-b", "../a b", "..", "nul", `"\`, "雪山", strings.Repeat("雪", 300)})
	rapid.Check(t, func(rt *rapid.T) {
		folder, latest := filepath.Join(t.TempDir(), "presets"), map[string]byte{}
		for i, name := range rapid.SliceOfN(rapid.OneOf(awkward, rapid.StringN(1, 9, -1)), 1, 4).Draw(rt, "names") {
			testbed.Must(0, SavePreset(folder, name, "", small, []byte{byte(i)}))
			latest[name] = byte(i)
		}
		presets := testbed.Must(OwnPresets(folder))
		for _, p := range presets {
			if picture, saved := latest[p.Name]; !saved || len(presets) != len(latest) || !slices.Equal(p.Thumbnail, []byte{picture}) {
				rt.Fatalf("one of %d is %+v", len(presets), p)
			}
			testbed.Must(0, p.Delete())
		}
		if left := testbed.Must(os.ReadDir(folder)); len(left) > 0 || presets == nil {
			rt.Fatalf("%v is left of %v", left, presets)
		}
	})
}

func TestAnOwnPresetHoldsTheSettingsWithoutTheFiles(t *testing.T) {
	folder := t.TempDir()
	settings := testbed.Must(recipes.With(small, "thermal.angle", "31", recipes.SeedKey, "5", "terrain.edges", "wrap", "hardness_mask.above", "700"))
	testbed.Must(0, SavePreset(folder, "Mine", "Steep.", testbed.Must(recipes.With(settings, recipes.SourceKey, "in.r16", "source.raw_size", "99x99",
		"terrain.cell", "30", "terrain.sea", "120", "lock_mask.file", "road.png", "lock_mask.above", "9")), nil))
	testbed.Must(0, os.WriteFile(filepath.Join(folder, "cut.toml"), []byte("[[stage"), 0o600))

	want := testbed.Must(recipes.With(settings, recipes.SizeKey, "auto", "preset.name", "Mine", "preset.help", "Steep."))
	if got := testbed.Must(recipes.Read(filepath.Join(folder, "mine.toml"))); !slices.Equal(got.TOML(), want.TOML()) {
		t.Errorf("the file has\n%s", got.TOML())
	}
	own := testbed.Must(OwnPresets(folder))
	if len(own) != 2 || own[0].Err == nil || !strings.Contains(own[0].Err.Error(), "cut.toml") {
		t.Fatalf("the folder has %+v", own)
	}

	d := newDesk(Options{})
	defer d.Close()
	d.UsePreset(own[1], own)
	used := d.idle()
	if !slices.Equal(heights(used), direct(settings, 1).Heightmap().Values) {
		t.Error("it gives another terrain than the settings did")
	}
	next := testbed.Must(withPreset(used.Recipe, BuiltInPresets()[0], own))
	if next.Get("terrain.edges") == "wrap" || next.Get("hardness_mask.above") == "700" {
		t.Errorf("it leaves its edges or mask behind:\n%s", next.TOML())
	}
}
