package export

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
)

func filesOf(r Request, terrain Terrain) []string {
	return testbed.Must(r.Plan(terrain.Shape())).Files()
}

// expectOnly fails unless the working folder holds just those files, and no empty folder.
func expectOnly(t interface{ Fatalf(string, ...any) }, want ...string) {
	var found []string
	testbed.Must(0, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() || len(testbed.Must(os.ReadDir(path))) == 0 {
			found = append(found, path)
		}
		return err
	}))
	slices.Sort(found)
	if want = slices.Compact(slices.Sorted(slices.Values(want))); !slices.Equal(found, want) {
		t.Fatalf("the folder has %v, want %v", found, want)
	}
}

// writeFitted writes a small terrain that suits the request, and returns its files.
func writeFitted(ctx context.Context, r Request) []string {
	side := testbed.Must(r.Fit(Shape{Width: 48, Height: 48}, false))
	terrain := terrainOf(side, side, "open", letter(side, side))
	testbed.Must(r.Write(ctx, terrain, nil))
	return filesOf(r, terrain)
}

func TestASetOfTilesReplacesAllOfTheEarlierSet(t *testing.T) {
	for extension, engines := range map[string][]string{".png": {"", "unreal"}, ".r16": {"", "unreal"}, ".raw": {"", "unity"}, ".r32": {""}, ".tif": {""}, ".exr": {"", "blender"}, ".obj": {""}} {
		t.Chdir(t.TempDir())
		for seed := range 5 {
			r := rapid.Custom(func(t *rapid.T) Request {
				return Request{
					Path:  "t" + extension,
					For:   rapid.SampledFrom(engines).Draw(t, "engine"),
					Tiles: Tiles{Across: rapid.IntRange(2, 3).Draw(t, "tiles")},
					Maps:  rapid.SliceOfN(rapid.SampledFrom([]string{slopeMap, normalMap, splatMap}), 0, 2).Draw(t, "maps"),
				}
			}).Example(seed)
			expectOnly(t, writeFitted(t.Context(), r)...)
		}
		writeFitted(t.Context(), Request{Path: "t" + extension, For: engines[len(engines)-1], Tiles: Tiles{Across: 2}, Maps: []string{slopeMap}})
		expectOnly(t, writeFitted(t.Context(), Request{Path: "t" + extension, Tiles: Tiles{Across: 1}})...)
	}
}

func TestASetOfTilesLeavesWhatIsNotItsEarlierSet(t *testing.T) {
	t.Chdir(t.TempDir())
	var others []string
	for _, r := range []Request{
		{Path: "t.raw", Maps: []string{slopeMap}},
		{Path: "t.r16", Tiles: Tiles{Across: 2}, Maps: []string{occlusionMap}},
		{Path: "t2.raw", Tiles: Tiles{Across: 2}},
		{Path: "t_33_7.raw", For: "unity"},
		{Path: "t_5_5.raw"},
		{Path: "t_flow.png", Tiles: Tiles{Across: 3}},
	} {
		others = append(others, writeFitted(t.Context(), r)...)
	}
	writeFitted(t.Context(), Request{Path: "t.raw", Tiles: Tiles{Across: 3}})
	edited := testbed.Must(os.ReadFile("t_x2_y0.raw"))
	edited[0]++
	testbed.Must(0, os.WriteFile("t_x2_y0.raw", edited, 0o600))
	testbed.Must(0, os.WriteFile("t_x9_y9.raw", edited, 0o600))
	others = append(others, "t_x2_y0.raw", "t_x2_y0.raw.json", "t_x9_y9.raw", "t_x2_y2.raw", "t_x2_y2.raw.json")

	r := Request{Path: "t.raw", Tiles: Tiles{Across: 2}, Spare: func(path string) bool { return path == "t_x2_y2.raw" }}
	expectOnly(t, append(others, writeFitted(t.Context(), r)...)...)
}

func TestAFailedSetRemovesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	old := writeFitted(t.Context(), Request{Path: "t.raw", Tiles: Tiles{Across: 3}})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Request{Path: "t.raw", For: "unity", Tiles: Tiles{Across: 2}}.Write(ctx, terrainOf(65, 65, "open", letter(65, 65)), func(share float64) {
		if share == 1 {
			cancel()
		}
	})
	if err == nil {
		t.Error("it was not cancelled")
	}
	expectOnly(t, old...)
}

func TestAShorterFilmReplacesAllTheEarlierFrames(t *testing.T) {
	t.Chdir(t.TempDir())
	film := smallFilm()
	film.Folder = "f"
	testbed.Must(0, shoot(t.Context(), film, quietly, hill(10), hill(20), hill(30), hill(40)))
	edited, input := filepath.Join("f", "relief_0003.png"), filepath.Join("f", "height_0004.png")
	testbed.Must(0, os.WriteFile(edited, []byte("painted over"), 0o600))
	film.Spare = func(path string) bool { return strings.HasSuffix(path, input) }
	testbed.Must(0, shoot(t.Context(), film, quietly, hill(50)))
	film.Count = 1
	expectOnly(t, append(film.Files(), edited, input)...)
}
