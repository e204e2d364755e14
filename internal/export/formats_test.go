package export

import (
	"bytes"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/testbed"
)

var letterF = []string{
	".......",
	".#####.",
	".#.....",
	".###...",
	".#.....",
	".#.....",
	".......",
	".......",
}

// letter is an F, 900 m above ground that falls from 100 m in the north-west, so that no two cells are alike.
func letter(width, height int) func(x, y int) float64 {
	return func(x, y int) float64 {
		ground := 100 - float64(x)/64 - float64(y)/8
		if letterF[y*len(letterF)/height][x*len(letterF[0])/width] == '#' {
			return ground + 900
		}
		return ground
	}
}

func expectHeights(t *testing.T, name string, width, height int, tolerance float64, got func(x, y int) float64) {
	t.Helper()
	for i, want := 0, letter(width, height); i < width*height; i++ {
		if x, y := i%width, i/width; !(math.Abs(got(x, y)-want(x, y)) <= tolerance) {
			t.Errorf("%s: cell %d,%d is at %g m, want %g", name, x, y, got(x, y), want(x, y))
			return
		}
	}
}

// level is the metres in one step of 16 bits, for the letter.
const level = 950.0 / 65535

func TestOtherProgramsReadTheLetterFInEveryFormatAndPreset(t *testing.T) {
	t.Chdir(t.TempDir())
	sizes := map[string][2]int{"plain": {35, 24}, "unreal": {127, 100}, "unity": {33, 33}, "narrow": {65, 33}, "godot": {256, 200}, "blender": {35, 24}}
	receipts := map[string]*Result{}
	for path, engine := range map[string]string{
		"plain.png": "", "plain.r16": "", "plain.raw": "", "plain.r32": "", "plain.exr": "", "plain.tif": "",
		"unreal.png": "unreal", "unreal.r16": "unreal", "unity.raw": "unity", "narrow.raw": "unity", "godot.exr": "godot", "blender.exr": "blender",
	} {
		size, r := sizes[strings.Split(path, ".")[0]], Request{Path: path, For: engine}
		if engine != "" {
			r.Maps = []string{occlusionMap}
		} else {
			r.Span = &grid.Range{Low: 60, High: 1010}
		}
		receipts[path] = mustWrite(t, r, terrainOf(size[0], size[1], "open", letter(size[0], size[1])))
	}
	grids := readFolder(t, func(path string) (int, int) {
		if side := map[string]int{"unreal.r16": 127, "unity.raw": 33, "narrow.raw": 65}[path]; side > 0 {
			return side, side
		}
		return 35, 24
	})

	for _, path := range []string{"plain.png", "plain.r16", "plain.raw"} {
		expectHeights(t, path, 35, 24, level/2+1e-9, func(x, y int) float64 { return 60 + grids[path].at(0, x, y)*level })
	}
	for _, path := range []string{"plain.r32", "plain.exr", "plain.tif", "blender.exr"} {
		expectHeights(t, path, 35, 24, 0, func(x, y int) float64 { return grids[path].at(0, x, y) })
	}
	if got := grids["plain.tif"].Transform; got != [6]float64{0, 2, 0, 48, 0, -2} {
		t.Errorf("a GeoTIFF from nowhere has the transform %v", got)
	}
	if r := receipts["blender.exr"]; typed(r, "Dimensions X") != 68 || typed(r, "Dimensions Y") != 46 {
		t.Errorf("Blender gets %v", r.Values)
	}

	for _, path := range []string{"unreal.png", "unreal.r16"} {
		// A landscape's height is (level - 32768) / 128 of its Z scale, in centimetres, so white falls one level short.
		g, r := grids[path], receipts[path]
		scale, location := typed(r, "Scale Z"), typed(r, "Location Z")
		expectHeights(t, path, 127, 100, 1.5*level, func(x, y int) float64 { return ((g.at(0, x, y)-32768)/128*scale + location) / 100 })
		if g.Width != 127 || g.Height != 127 || g.Type != "UInt16" || typed(r, "Scale X and Y") != 200 || g.at(0, 30, 126) != g.at(0, 30, 72) {
			t.Errorf("%s is %dx%d %s, with %v", path, g.Width, g.Height, g.Type, r.Values)
		}
	}
	for path, stride := range map[string]int{"unity.raw": 1, "narrow.raw": 2} {
		g, r := grids[path], receipts[path]
		rise, foot := typed(r, "Terrain Size Y (height)"), typed(r, "Position Y")
		expectHeights(t, path, g.Width, 33, level/2, func(x, y int) float64 { return foot + g.at(0, x, g.Height-1-stride*y)/65535*rise })
		if typed(r, "Terrain Size X (width)") != float64(64*stride) || typed(r, "Terrain Size Z (length)") != 64 || len(r.Remarks) != stride-1 {
			t.Errorf("%s has %v, and the remarks %q", path, r.Values, r.Remarks)
		}
	}
	godot := grids["godot.exr"]
	if godot.bands() != 3 || godot.Height != 256 || godot.Type != "Float32" || typed(receipts["godot.exr"], "Vertex Spacing") != 2 {
		t.Fatalf("Godot gets %d bands of %dx%d %s", godot.bands(), godot.Width, godot.Height, godot.Type)
	}
	for band := range 3 {
		expectHeights(t, "godot.exr", 256, 200, 0, func(x, y int) float64 { return godot.at(band, x, y) })
	}

	// Pictures are north up for all, as engines turn them over on loading. Only the top of the letter is open to the sky.
	for _, name := range []string{"unreal", "unity", "godot", "blender"} {
		g, size := grids[name+"_occlusion.png"], sizes[name]
		white := map[string]float64{"Byte": 255, "UInt16": 65535}[g.Type]
		at := func(column, row int) float64 { return g.at(0, (2*column+1)*size[0]/14, (2*row+1)*size[1]/16) / white }
		if at(3, 1) < 0.99 || at(1, 4) < 0.99 || at(2, 2) > 0.8 || at(2, 4) > 0.8 || (g.Type == "Byte") != (name == "unreal") {
			t.Errorf("%s: the occlusion is %s, with %g on the letter and %g between its arms", name, g.Type, at(3, 1), at(2, 2))
		}
	}
}

func TestAssimpReadsTheLetterFWithinTheBudget(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, r := range []Request{{Path: "f.glb", For: "blender", Maps: []string{colourMap}, Triangles: 300}, {Path: "f.obj", Triangles: 300}} {
		mustWrite(t, r, terrainOf(35, 24, "open", letter(35, 24)))
		m := readModel(t, r.Path)
		if faces := len(m.Meshes[0].Faces); faces > 300 || faces < 100 {
			t.Errorf("%s has %d triangles", r.Path, faces)
		}
		for v := range slices.Chunk(m.Meshes[0].Vertices, 3) {
			if want := letter(35, 24)(int(v[0]+34)/2, int(v[2]+23)/2); math.Abs(v[1]-want) > 1e-3 {
				t.Fatalf("%s: the vertex %v should be at %g m", r.Path, v, want)
			}
		}
		if r.Maps != nil && (len(m.Textures) != 1 || !bytes.Contains(testbed.Must(os.ReadFile(r.Path)), testbed.Must(os.ReadFile("f_colour.png")))) {
			t.Errorf("%s lacks the colour map", r.Path)
		}
	}
}

func TestAGeoTIFFKeepsItsPlaceUnlessTheScaleHasChanged(t *testing.T) {
	t.Chdir(t.TempDir())
	source := terrainOf(48, 32, "open", letter(48, 32)).Source
	source.CellSize, source.Georeference = 30, geo.Georeference(&geo.Place{
		West: 500000, North: 4000000, CellX: 30, CellY: 30, Metres: 1, Keys: []uint16{1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32611},
	})
	for path, lines := range map[string]string{
		"same.tif": "terrain.extent = 1440", "fine.tif": "terrain.size = 96", "cropped.tif": "terrain = {size = 16, aspect = 1, fit = 'crop'}",
	} {
		mustWrite(t, Request{Path: path, Maps: []string{slopeMap, occlusionMap, "water"}}, prepared(source, lines))
	}
	mustWrite(t, Request{Path: "cut.tif", Tiles: Tiles{2, 1}}, prepared(source, "terrain = {size = 33, aspect = 1.03125, fit = 'crop'}"))
	if r := mustWrite(t, Request{Path: "wider.tif"}, prepared(source, "terrain.cell = 45")); len(r.Remarks) != 1 || !strings.Contains(r.Remarks[0], "left out") {
		t.Errorf("the remarks are %q", r.Remarks)
	}
	grids := readFolder(t, nil)
	for path, want := range map[string]string{"same.tif": "metre", "same_water.tif": "metre", "same_slope.tif": "degrees", "same_occlusion.tif": "shares of the sky's light"} {
		if got := grids[path].Unit; got != want {
			t.Errorf("%s is in %q, want %q", path, got, want)
		}
	}
	for path, want := range map[string][6]float64{
		"same.tif": {500000, 30, 0, 4000000, 0, -30}, "fine.tif": {500000, 15, 0, 4000000, 0, -15}, "fine_slope.tif": {500000, 15, 0, 4000000, 0, -15},
		"cropped.tif": {500240, 60, 0, 4000000, 0, -60}, "cut_x1_y0.tif": {500000 + 7.5*30 + 16*30, 30, 0, 4000000, 0, -30}, "wider.tif": {0, 45, 0, 32 * 45, 0, -45},
	} {
		g := grids[path]
		if !slices.EqualFunc(g.Transform[:], want[:], func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) || (g.EPSG == "32611") == (path == "wider.tif") {
			t.Errorf("%s has the transform %v in EPSG %q, want %v", path, g.Transform, g.EPSG, want)
		}
	}
}
