package export

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// veils is a stack whose materials cover all the ground, each with an opacity of a half. So the top one has a half, the
// next a quarter, and the first as much as the second.
func veils(names ...string) string {
	text := "material = [{ name = '" + names[0] + "' },"
	for _, name := range names[1:] {
		text += "{ name = '" + name + "', opacity = 0.5 },"
	}
	return text + "]"
}

// dressed is a terrain of hills with some lines of a recipe.
func dressed(width, height int, lines string) Terrain {
	return prepared(terrainOf(width, height, "open", hills(width, height, 1)).Source, lines)
}

// bands gives each of some materials the ground above a height of its own.
func bands(count int, step float64) string {
	text := "material = [{ name = 'm0' },"
	for i := 1; i < count; i++ {
		text += fmt.Sprintf("{ name = 'm%d', rules = [{ of = 'height', above = %g, fade = %g }] },",
			i, step*float64(i-count/2), step)
	}
	return text + "]"
}

func TestRoundedWeightsAddUpAndGiveNothingToNoShare(t *testing.T) {
	share := rapid.OneOf(rapid.Just[float32](0), rapid.Float32Range(0, 1), rapid.Float32Range(0, 0.004))
	rapid.Check(t, func(t *rapid.T) {
		shares := rapid.SliceOfN(share, 1, 32).Draw(t, "shares")
		weights := bytes.Repeat([]byte{7}, len(shares))
		apportion(weights, shares)
		var total float64
		for _, share := range shares {
			total += float64(share)
		}
		sum := 0
		for i, weight := range weights {
			sum += int(weight)
			isOff := math.Abs(float64(weight)-255*float64(shares[i])/total) > 1.001 || shares[i] == 0 && weight > 0
			if total > 0 && isOff {
				t.Fatalf("weight %d of %v", i, weights)
			}
		}
		if sum != 255 {
			t.Fatalf("%v add up to %d", weights, sum)
		}
	})
}

func TestGDALReadsEachWeightAloneAndInItsChannel(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{"a", "b", "c", "d", "雪", "f"}
	terrain := dressed(40, 24, strings.Replace(veils(names...), "{ name = 'c'", "{ name = 'x', enabled = false },{ name = 'c'", 1))
	result := mustWrite(t, Request{Path: "t.tif", Maps: []string{weightsMap, splatMap}}, terrain)
	grids := readFolder(t, nil)
	if len(grids) != 1+6+2 {
		t.Fatalf("it wrote %v", result.Entries)
	}
	const cells = 40 * 24
	packed := slices.Concat(grids["t_splat.png"].values, grids["t_splat2.png"].values)
	for i, share := range []float64{1. / 32, 1. / 32, 1. / 16, 1. / 8, 1. / 4, 1. / 2} {
		g := grids["t_weight_"+names[i]+".png"]
		if g.Type != "Byte" || !slices.Equal(g.values, packed[i*cells:][:cells]) {
			t.Errorf("the weight of %s is not channel %d", names[i], i)
		}
		if math.Abs(float64(slices.Min(g.values))-255*share) > 1 || math.Abs(float64(slices.Max(g.values))-255*share) > 1 {
			t.Errorf("%s has %g to %g, want %g", names[i], slices.Min(g.values), slices.Max(g.values), 255*share)
		}
	}
	if slices.Max(packed[6*cells:]) != 0 {
		t.Error("the unused channels are not 0")
	}
	const want = "t_splat2.png: red and green are 雪 and f; blue and alpha are 0; the 2 splat maps add up to 255"
	if got := result.Entries[2].String(); got != want {
		t.Errorf("it says %q", got)
	}
}

// expectWhole fails unless the pictures of a map add up to 255 in every pixel of every tile.
func expectWhole(t interface{ Fatalf(string, ...any) }, p *Plan, name string) {
	pictures := p.mapTiles(name)
	for n, first := range pictures[0] {
		sums := make([]int, first.width*first.height)
		for _, tiles := range pictures {
			pix, width, size := pixelsOf(tiles[n].path)
			if width != first.width || len(pix) != size*len(sums) {
				t.Fatalf("%s has %d bytes, and a width of %d", tiles[n].path, len(pix), width)
			}
			for i, weight := range pix {
				sums[i/size] += int(weight)
			}
		}
		if slices.Min(sums) != 255 || slices.Max(sums) != 255 {
			t.Fatalf("%s and the rest add up to %d to %d", first.path, slices.Min(sums), slices.Max(sums))
		}
	}
}

func TestWeightsAddUpForAnyEngineShapeAndTiles(t *testing.T) {
	t.Chdir(t.TempDir())
	rapid.Check(t, func(rt *rapid.T) {
		r := Request{
			For:  rapid.SampledFrom([]string{"", "", "unity", "unity", "unreal", "blender"}).Draw(rt, "engine"),
			Maps: []string{splatMap, weightsMap}, NoScript: true,
			Palette: rapid.SampledFrom([]string{"", "", "clay", "alpine", "island"}).Draw(rt, "palette"),
		}
		r.Path = "t" + ExtensionsFor(r.For)[0]
		if r.For != "unreal" {
			r.Tiles.Across = rapid.IntRange(0, 2).Draw(rt, "tiles")
		}
		edges := rapid.SampledFrom([]string{"open", "wrap"}).Draw(rt, "edges")
		width := testbed.Must(r.Fit(Shape{Width: 48, Height: 48, Wraps: edges == "wrap"}, false))
		height := width - rapid.IntRange(0, 9).Draw(rt, "less")
		stack := bands(rapid.SampledFrom([]int{1, 3, 4, 5, 9}).Draw(rt, "materials"), 4)
		terrain := dressed(width, height, "terrain.edges = '"+edges+"'\n"+stack)
		r.Recipe = terrain.Recipe
		p, err := r.Plan(terrain.Shape())
		if err != nil {
			rt.Skip(err)
		}
		mustWrite(t, r, terrain)
		expectWhole(rt, p, weightsMap)
		expectWhole(rt, p, splatMap)
	})
}

func TestWeightsAreTheSameInSeveralPassesInTilesAndOnAnyCores(t *testing.T) {
	t.Chdir(t.TempDir())
	terrain := dressed(65, 65, bands(32, 2))
	r := Request{Path: "whole.png", Maps: []string{splatMap, weightsMap}}
	mustWrite(t, r, terrain)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	defer func(usual int) { heldWeightBytes = usual }(heldWeightBytes)
	heldWeightBytes = 0
	r.Path, r.Tiles = "cut.png", Tiles{Across: 2}
	mustWrite(t, r, terrain)
	for _, name := range []string{"weight_m0", "weight_m8", "weight_m17", "weight_m31", "splat", "splat5", "splat8"} {
		whole, _, size := pixelsOf("whole_" + name + ".png")
		tile, _, _ := pixelsOf("cut_" + name + "_x1_y1.png")
		if slices.Max(whole) == 0 {
			t.Errorf("%s is empty", name)
		}
		for y := range 33 {
			if !bytes.Equal(tile[size*33*y:][:size*33], whole[size*(65*(32+y)+32):][:size*33]) {
				t.Fatalf("%s differs in row %d", name, y)
			}
		}
	}
}

func TestABuiltInPalettesSplatMapHasItsFourChannels(t *testing.T) {
	t.Chdir(t.TempDir())
	terrain := dressed(64, 64, "terrain.sea = -20\n"+veils("own", "other"))
	// The manual's table.
	alpine := []string{"rock", "grass forest scrub", "soil scree rubble silt beach bed road", "snow ice"}
	others := []string{"rock", "grass forest scrub", "soil scree road", "silt beach bed"}
	for _, palette := range sim.Palettes() {
		table, last := others, "sand"
		if palette == "alpine" || palette == "snowy" {
			table, last = alpine, "snow"
		}
		result := mustWrite(t, Request{Path: "t.png", Palette: palette, Maps: []string{splatMap, weightsMap}}, terrain)
		want := "t_splat.png: red, green, blue and alpha are rock, grass, soil and " + last + ", and add up to 255"
		if got := result.Entries[1].String(); got != want {
			t.Errorf("%s: it says %q", palette, got)
		}
		splat, _, _ := pixelsOf("t_splat.png")
		for channel, names := range table {
			sums, parts := make([]int, 64*64), 1
			for name := range strings.FieldsSeq(names) {
				if exists("t_weight_" + name + ".png") {
					pix, _, _ := pixelsOf("t_weight_" + name + ".png")
					for i, weight := range pix {
						sums[i] += int(weight)
					}
					parts++
				}
			}
			for i, sum := range sums {
				if got := int(splat[4*i+channel]); got < sum-parts || got > sum+parts { // each is rounded
					t.Fatalf("%s: channel %d has %d where %s have %d", palette, channel, got, names, sum)
				}
			}
		}
	}
}

func TestFilesWithOneNameOnAnyDiskAreRefused(t *testing.T) {
	for _, c := range []struct {
		r           Request
		stack, want string
	}{
		{Request{Maps: []string{weightsMap, "weight_rock"}}, veils("rock"), "the material rock and the mask weight_rock"},
		{Request{Maps: []string{splatMap, "splat2"}}, bands(5, 1), "the splat map and the mask splat2"},
		{Request{Maps: []string{splatMap, "splat_m1"}, For: "unreal"}, bands(2, 1), "the material m1 and the mask"},
		{Request{Maps: []string{weightsMap}}, veils("straße", "strasse"), "would both be written"},
		{Request{Maps: []string{weightsMap}}, veils("\uac00", "\u1100\u1161"), "would both be written"},
		{Request{Maps: []string{"σ", "ς"}}, "", "the mask σ and the mask ς"},
		{Request{Maps: []string{weightsMap}, Masks: []string{weightsMap}}, "", "also of a mask"},
		{Request{Scatter: "t.csv"}, veils("rock"), "there is no scatter rule"},
		{Request{Scatter: "t.csv"}, "scatter = [{ name = 'a', enabled = false }]", "every scatter rule is hidden"},
		{Request{Vectors: "t.shp"}, "", "end the name in .geojson"},
	} {
		c.r.Path = "t.png"
		c.r.Masks = append(c.r.Masks, c.r.WantedMasks()...)
		c.r.Recipe = testbed.Must(sim.ParseRecipe([]byte(c.stack + "\n" + testbed.Cycle)))
		if _, err := c.r.Plan(Shape{Width: 127, Height: 127}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v gives %v, want %q", c.r.Maps, err, c.want)
		}
	}
}

func TestAMaterialThatUnrealWouldTakeForATileGetsARemark(t *testing.T) {
	for name, want := range map[string]bool{"rocky2": true, "rocky_2": false} {
		r := Request{Path: "t.png", For: "unreal", Maps: []string{weightsMap}, Recipe: dressed(16, 16, veils(name)).Recipe}
		remarks := strings.Join(testbed.Must(r.Plan(Shape{Width: 127, Height: 127})).Remarks(inland(2)), "\n")
		if strings.Contains(remarks, "the y2 in the name of the material rocky2") != want {
			t.Errorf("%s has the remarks %q", name, remarks)
		}
	}
}

// writeDressed returns the files of an export of some materials.
func writeDressed(t *testing.T, r Request, names ...string) []string {
	side := testbed.Must(r.Fit(Shape{Width: 33, Height: 33}, false))
	terrain := dressed(side, side, veils(names...))
	mustWrite(t, r, terrain)
	r.Recipe = terrain.Recipe
	return filesOf(r, terrain)
}

func TestTheWeightsOfMaterialsThatAreGoneAreRemoved(t *testing.T) {
	both := []string{splatMap, weightsMap}
	for _, r := range []Request{
		{Path: "t.png", Maps: both}, {Path: "t.png", Maps: both, Tiles: Tiles{Across: 2}},
		{Path: "t.png", Maps: both, For: "unreal"}, {Path: "t.raw", Maps: both, For: "unity", Tiles: Tiles{Across: 2}},
		{Path: "t.exr", For: "blender"},
	} {
		t.Chdir(t.TempDir())
		writeDressed(t, r, "a", "b", "c", "d", "e_1_2")
		expectOnly(t, writeDressed(t, r, "a", "z")...)
		r.NoScript = true
		expectOnly(t, writeDressed(t, r, "a", "z")...)
	}
}

func TestWeightsThatAreNotTheEarlierExportsStay(t *testing.T) {
	t.Chdir(t.TempDir())
	r := Request{Path: "t.png", Maps: []string{weightsMap}}
	others := slices.Concat(
		writeDressed(t, Request{Path: "t_weight_test.png", Maps: []string{slopeMap, weightsMap}}, "a"),
		writeDressed(t, Request{Path: "t.png", Maps: []string{weightsMap}, Tiles: Tiles{Across: 2}}, "tiled"),
		[]string{"t_weight_painted.png", "t_weight_input.png", "t_weight_mask.png", "t_splat.png", "t_splat2.png"})
	writeDressed(t, Request{Path: "t.png", Maps: []string{splatMap, weightsMap}}, "gone", "painted", "input", "mask", "e")
	testbed.Must(0, os.WriteFile("t_weight_painted.png", []byte("painted over"), 0o600))
	r.Masks = []string{"weight_mask"}
	r.Spare = func(path string) bool { return path == "t_weight_input.png" }
	expectOnly(t, append(others, writeDressed(t, r, "new")...)...)
}

// BenchmarkEightWeightsAndTheirBuild reports the time of an export of eight weights as a share of the build's.
func BenchmarkEightWeightsAndTheirBuild(b *testing.B) {
	const stack = `material = [
		{ name = "soil" },
		{ name = "grass", rules = [{ of = "slope", below = 28, fade = 10 }, { of = "height", below = 1500, fade = 300 }] },
		{ name = "forest", rules = [{ of = "grass" }, { of = "noise", above = 0.5, fade = 0.2, size = 900 }] },
		{ name = "silt", rules = [{ of = "flow", above = 2000, fade = 1500 }] },
		{ name = "scree", rules = [{ of = "sediment", above = 2, fade = 2 }, { of = "slope", above = 24, fade = 6 }] },
		{ name = "rock", rules = [{ of = "slope", above = 40, fade = 8 }] },
		{ name = "crest", rules = [{ of = "curvature", above = 6, fade = 6 }] },
		{ name = "snow", rules = [{ of = "height", above = 1900, fade = 300 }, { of = "slope", below = 45, fade = 10 }] },
	]`
	recipe := testbed.Must(sim.DefaultRecipe().WithPaletteOf(testbed.Must(sim.ParsePalette([]byte(stack)))))
	for _, side := range []string{"1009", "4033"} {
		b.Run(side, func(b *testing.B) {
			r := Request{Path: filepath.Join(b.TempDir(), "t.png"), Maps: []string{weightsMap}}
			var building, exporting time.Duration
			for b.Loop() {
				began := time.Now()
				engine := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu"}))
				testbed.Must(0, engine.Start(testbed.Must(recipe.With("terrain.size", side)), nil))
				testbed.Must(0, engine.Advance(b.Context(), 1))
				terrain := Terrain{Snapshot: testbed.Must(engine.Snapshot(r.Layers()...)), Recipe: recipe}
				engine.Close()
				building += time.Since(began)
				began = time.Now()
				testbed.Must(r.Write(b.Context(), terrain, nil)) // with the heights
				exporting += time.Since(began)
			}
			b.ReportMetric(building.Seconds()/float64(b.N), "s/build")
			b.ReportMetric(exporting.Seconds()/float64(b.N), "s/export")
			b.ReportMetric(exporting.Seconds()/building.Seconds(), "export/build")
		})
	}
}

func TestTheMostMaterialsAtTheLargestSizeTakeLessThanTheirFiles(t *testing.T) {
	const side = 8129
	bytesOf := func(r Request) int64 { return testbed.Must(r.Plan(Shape{Width: side, Height: side})).Bytes() }
	r := Request{Path: "t.png", Maps: []string{weightsMap, splatMap}, Recipe: dressed(16, 16, bands(32, 2)).Recipe}
	plain := bytesOf(r)
	if plain > 32*side*side {
		t.Errorf("they take %d bytes a cell", plain/(side*side))
	}
	if r.Painted = []string{"material:m3"}; bytesOf(r) <= plain {
		t.Error("paint takes no memory")
	}
}
