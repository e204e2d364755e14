package export

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/export/derived"
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func TestATiltedPlaneHasItsNormalAndSlopeEverywhere(t *testing.T) {
	t.Chdir(t.TempDir())
	// It rises by 0.75 to the east and by 0.5 to the south, so it faces west and north.
	plane := func(x, y int) float64 { return 1.5*float64(x) + float64(y) }
	maps := []string{normalMap, slopeMap}
	mustWrite(t, Request{Path: "a.r16", Maps: maps}, terrainOf(20, 16, "open", plane))
	mustWrite(t, Request{Path: "b.exr", Maps: maps}, terrainOf(20, 16, "open", plane))
	mustWrite(t, Request{Path: "unreal.png", For: "unreal", Maps: maps}, terrainOf(127, 60, "open", plane))
	mustWrite(t, Request{Path: "unity.raw", For: "unity", Maps: maps}, terrainOf(20, 33, "open", plane))
	grids := readFolder(t, func(string) (int, int) { return 1, 1 })

	length, degrees := math.Sqrt(1+0.75*0.75+0.5*0.5), math.Atan(math.Hypot(0.75, 0.5))*180/math.Pi
	west, north, south, up := 127.5*(1-0.75/length), 127.5*(1+0.5/length), 127.5*(1-0.5/length), 127.5*(1+1/length)
	for path, want := range map[string][]float64{
		"a_normal.png": {west, north, up}, "b_normal.png": {west, north, up}, "unity_normal.png": {west, north, up}, "unreal_normal.png": {west, south, up},
		"a_slope.png": {65535 * degrees / 90}, "unreal_slope.png": {255 * degrees / 90}, "b_slope.exr": {degrees},
	} {
		g, tolerance := grids[path], 0.5
		if g.Type == "Float32" {
			tolerance = 1e-5
		}
		for i := range g.values {
			band, x, y := i/(g.Width*g.Height), i%g.Width, i/g.Width%g.Height
			value := want[band]
			if y >= 60 && band == 1 { // mirrored ground
				value = 255 - value
			}
			if math.Abs(g.at(band, x, y)-value) > tolerance {
				t.Fatalf("%s has %g in band %d of %d,%d, want %g", path, g.at(band, x, y), band, x, y, value)
			}
		}
		if g.bands() != len(want) {
			t.Errorf("%s has %d bands", path, g.bands())
		}
	}
}

func TestTheFloorOfAConicalPitSeesCosSquaredOfItsSlope(t *testing.T) {
	pit := terrainOf(65, 65, "open", func(x, y int) float64 { return 2 * 0.75 * math.Hypot(float64(x-32), float64(y-32)) })
	if got := (derived.Heights{Map: grid.Map(pit.Heightmap())}).Occlusion()(32)[32]; math.Abs(float64(got)-1/(1+0.75*0.75)) > 1e-6 {
		t.Errorf("it sees %g of the sky", got)
	}
}

// pixelsOf returns a PNG's bytes, and how many each pixel has.
func pixelsOf(path string) (pix []byte, width, size int) {
	switch p := testbed.Must(png.Decode(bytes.NewReader(testbed.Must(os.ReadFile(path))))).(type) {
	case *image.Gray:
		return p.Pix, p.Rect.Dx(), 1
	case *image.Gray16:
		return p.Pix, p.Rect.Dx(), 2
	case *image.RGBA:
		return p.Pix, p.Rect.Dx(), 4
	case *image.NRGBA:
		return p.Pix, p.Rect.Dx(), 4
	}
	panic(path + " is of no known kind")
}

// hills wrap, and are steep enough for rock.
func hills(width, height int, phase float64) func(x, y int) float64 {
	return func(x, y int) float64 {
		u, v := 2*math.Pi*float64(x)/float64(width), 2*math.Pi*float64(y)/float64(height)
		return float64(width) / 4 * (math.Sin(u+phase) + math.Cos(v+2*phase) + 0.3*math.Sin(3*u+2*v))
	}
}

func TestSplatWeightsAddUpTo255(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		r := Request{Path: filepath.Join(folder, "a.raw"), For: "unity", Maps: []string{splatMap}, Palette: rapid.SampledFrom(render.Palettes()).Draw(t, "ramp")}
		rows := rapid.IntRange(16, 33).Draw(t, "rows")
		testbed.Must(r.Write(t.Context(), terrainOf(33, rows, "open", hills(33, rows, rapid.Float64Range(0, 7).Draw(t, "phase"))), nil))
		pix, width, _ := pixelsOf(filepath.Join(folder, "a_splat.png"))
		for pixel := range slices.Chunk(pix, 4) {
			if int(pixel[0])+int(pixel[1])+int(pixel[2])+int(pixel[3]) != 255 || width != 32 {
				t.Fatalf("a splat map %d wide has %v", width, pixel)
			}
		}
	})
}

func TestUnrealsLayersAreTheSplatMapAndFollowTheColours(t *testing.T) {
	t.Chdir(t.TempDir())
	terrain := terrainOf(127, 127, "open", hills(127, 127, 1))
	mustWrite(t, Request{Path: "a.png", Maps: []string{splatMap, colourMap}}, terrain)
	mustWrite(t, Request{Path: "b.png", Maps: []string{splatMap}, For: "unreal"}, terrain)
	grids := readFolder(t, nil)
	splat, colour := grids["a_splat.png"], grids["a_colour.png"]
	for band, material := range []string{"rock", "grass", "soil", "snow"} {
		layer, cells := grids["b_splat_"+material+".png"], 127*127
		if layer.Type != "Byte" || !slices.Equal(layer.values, splat.values[band*cells:][:cells]) {
			t.Fatalf("the layer of %s is not that band of the splat map", material)
		}
		var red, green, count float32
		for i, weight := range layer.values {
			if weight > 200 {
				red, green, count = red+colour.values[i], green+colour.values[cells+i], count+1
			}
		}
		if count == 0 || (green > 1.08*red) != (material == "grass") || (red/count > 190) != (material == "snow") {
			t.Errorf("%s covers %g pixels, with red %g and green %g", material, count, red/count, green/count)
		}
	}
}

func TestWrappingMapsHaveNoSeam(t *testing.T) {
	t.Chdir(t.TempDir())
	const side, shift = 96, 37
	ground := hills(side, side, 1)
	maps := []string{slopeMap, normalMap, occlusionMap, colourMap, splatMap}
	mustWrite(t, Request{Path: "a.png", Maps: maps}, terrainOf(side, side, "wrap", ground))
	mustWrite(t, Request{Path: "b.png", Maps: maps}, terrainOf(side, side, "wrap", func(x, y int) float64 { return ground((x+shift)%side, (y+shift)%side) }))
	for _, name := range maps[:3] {
		a, _, size := pixelsOf("a_" + name + ".png")
		b, _, _ := pixelsOf("b_" + name + ".png")
		for i := range side * side {
			if moved := (i/side+shift)%side*side + (i+shift)%side; !bytes.Equal(a[size*moved:][:size], b[size*i:][:size]) {
				t.Fatalf("the %s of cell %d depends on where the border is", name, i)
			}
		}
	}
	// Materials have noise of their own, so the step across the border is compared with those within the map.
	for _, name := range maps[3:] {
		pix, _, size := pixelsOf("a_" + name + ".png")
		for _, strides := range [][2]int{{size, size * side}, {size * side, size}} {
			steps := make([]float64, side)
			for n := range side * side * 3 {
				line, along := n%side, n/side%side*strides[1]+n/side/side
				steps[line] += math.Abs(float64(pix[line*strides[0]+along]) - float64(pix[(line+1)%side*strides[0]+along]))
			}
			if seam := steps[side-1]; seam > 1.25*max(steps[side-2], steps[0]) {
				t.Errorf("the %s steps by %g across the border, and by %g and %g beside it", name, seam, steps[side-2], steps[0])
			}
		}
	}
}

func TestALayerOfAnotherPaletteIsRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	terrain := terrainOf(127, 127, "open", hills(127, 127, 1))
	for _, palette := range []string{"alpine", "alpine", "desert", "alpine"} {
		r := Request{Path: "a.png", Maps: []string{splatMap}, For: "unreal", Palette: palette}
		mustWrite(t, r, terrain)
		expectOnly(t, filesOf(r, terrain)...)
	}
}

func TestALayerThatIsAddedToTheTableIsExportedOnItsScale(t *testing.T) {
	t.Chdir(t.TempDir())
	table := field.All
	defer func() { field.All = table }()
	for scale, want := range map[field.Scale]struct {
		meaning string
		shade   float64 // of a tenth of the greatest value
	}{
		field.Linear:      {"black to white is 0 to 50 kg", 0.1},
		field.Signed:      {"black to white is -50 to 50 kg", 0.55},
		field.Logarithmic: {"black to white is 0 to 50 kg, as log(1 + moss/0.005)", math.Log(1001) / math.Log(10001)},
	} {
		field.All = append(slices.Clone(table), &field.Field{Name: "moss", Unit: "kg", Scale: scale})
		moss := make([]float32, side*side)
		moss[0], moss[1] = 5, 50
		terrain := Terrain{Snapshot: testbed.Must(sim.NewSnapshot(hill(40).Heightmap(), map[string][]float32{"moss": moss}))}
		r := Request{Path: "a.png", Maps: []string{"moss"}}
		meaning := mustWrite(t, r, terrain).Entries[1].Meaning
		pix, _, _ := pixelsOf("a_moss.png")
		shade := (256*float64(pix[0]) + float64(pix[1])) / math.MaxUint16
		if meaning != want.meaning || math.Abs(shade-want.shade) > 1e-4 || !slices.Equal(r.Layers(), r.Maps) {
			t.Errorf("it wants %v, says %q, and has %g of white; want %v", r.Layers(), meaning, shade, want)
		}
		r.Path = "a.tif"
		if meaning := mustWrite(t, r, terrain).Entries[1].Meaning; meaning != "kg" {
			t.Errorf("its floats are %q", meaning)
		}
	}
}
