package recipes

import (
	"bytes"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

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
