package heightmap

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
)

const maskSide = 32

func inPatch(x, y int) bool { return x >= 5 && x < 14 && y >= 3 && y < 21 }

// patch paints one colour on a rectangle, and another around it.
func patch(picture interface {
	image.Image
	Set(x, y int, c color.Color)
}, inside, outside color.Color) []byte {
	for i := range maskSide * maskSide {
		picture.Set(i%maskSide, i/maskSide, outside)
		if inPatch(i%maskSide, i/maskSide) {
			picture.Set(i%maskSide, i/maskSide, inside)
		}
	}
	return encoded(picture)
}

func rawPatch[T uint8 | uint16 | float32](inside T, order binary.ByteOrder) []byte {
	samples := make([]T, maskSide*maskSide)
	for i := range samples {
		if inPatch(i%maskSide, i/maskSide) {
			samples[i] = inside
		}
	}
	return testbed.Must(binary.Append(nil, order, samples))
}

// checkPatch wants a mask to have one shade on the rectangle, and black around it.
func checkPatch(t *testing.T, what, path string, shade float64) {
	t.Helper()
	m, _, err := ReadMask(path, "")
	if err != nil || m.Width != maskSide || m.Height != maskSide {
		t.Errorf("%s has %dx%d pixels, %v", what, m.Width, m.Height, err)
		return
	}
	for i, value := range m.Values {
		got, want := min(float64(value)/cmp.Or(m.FullScale, 1), 1), 0.0
		if inPatch(i%maskSide, i/maskSide) {
			want = shade
		}
		if got != want && (want == 0 || want == 1 || math.Abs(got/want-1) > 1e-3) {
			t.Errorf("%s has a shade of %g at pixel %d, want %g", what, got, i, want)
			return
		}
	}
}

type maskCase struct {
	data  []byte
	shade float64
}

func layerCases() map[string]maskCase {
	layer := func(inside color.NRGBA) []byte { return patch(image.NewNRGBA(square(maskSide)), inside, color.NRGBA{}) }
	return map[string]maskCase{
		"black":          {layer(color.NRGBA{0, 0, 0, 255}), 1},
		"off-black":      {layer(color.NRGBA{0x23, 0x1f, 0x20, 255}), 1},
		"charcoal":       {layer(color.NRGBA{0x44, 0x44, 0x44, 255}), 1},
		"white":          {layer(color.NRGBA{255, 255, 255, 255}), 1},
		"blue":           {layer(color.NRGBA{20, 60, 200, 255}), 1},
		"dark red":       {layer(color.NRGBA{140, 0, 0, 255}), 1},
		"thin black":     {layer(color.NRGBA{0, 0, 0, 51}), 0.2},
		"thin white":     {layer(color.NRGBA{255, 255, 255, 51}), 0.2},
		"thin green":     {layer(color.NRGBA{0, 255, 0, 51}), 0.2},
		"grey":           {layer(color.NRGBA{102, 102, 102, 255}), 0.4},
		"nothing":        {patch(image.NewNRGBA(square(maskSide)), color.NRGBA{255, 255, 255, 0}, color.NRGBA{255, 255, 255, 0}), 0},
		"on clear white": {patch(image.NewNRGBA(square(maskSide)), color.NRGBA{0, 0, 0, 255}, color.NRGBA{255, 255, 255, 0}), 1},
	}
}

func TestPaintOnATransparentLayerIsTheMask(t *testing.T) {
	cases := layerCases()
	cases["16 bits"] = maskCase{patch(image.NewNRGBA64(square(maskSide)), color.Black, color.Transparent), 1}
	cases["a palette"] = maskCase{patch(image.NewPaletted(square(maskSide), color.Palette{color.Transparent, color.Black}), color.Black, color.Transparent), 1}
	cases["an unused alpha"] = maskCase{patch(image.NewNRGBA(square(maskSide)), color.NRGBA{255, 255, 255, 0}, color.NRGBA{}), 1}
	for name, c := range cases {
		checkPatch(t, name, file(t, "a.png", c.data), c.shade)
	}
	_, _, err := ReadMask(file(t, "a.png", patch(image.NewNRGBA(square(maskSide)), color.NRGBA{0, 90, 255, 255}, color.White)), "")
	if err == nil || !strings.Contains(err.Error(), "save it as grey") {
		t.Errorf("an opaque picture in colour gives %v", err)
	}
}

func TestPaintIsTheMaskInOtherFormats(t *testing.T) {
	for name, c := range layerCases() {
		path := file(t, "a.png", c.data)
		gdal(t, "gdal_translate", path, path+".tif")
		checkPatch(t, name+" as TIFF", path+".tif", c.shade)
		gdal(t, "oiiotool", path, "-d", "float", "-o", path+".exr")
		checkPatch(t, name+" as OpenEXR", path+".exr", c.shade)
	}
}

func TestFlagsAndBytesAreWhiteInAnySampleType(t *testing.T) {
	grey := func(y uint8) []byte { return patch(image.NewGray(square(maskSide)), color.Gray{y}, color.Black) }
	deep := func(y uint16) []byte { return patch(image.NewGray16(square(maskSide)), color.Gray16{y}, color.Black) }
	var lossy bytes.Buffer
	testbed.Must(0, jpeg.Encode(&lossy, &image.Gray{Pix: rawPatch[uint8](255, le), Stride: maskSide, Rect: square(maskSide)}, nil))
	cases := map[string]maskCase{
		"1.png": {grey(1), 1}, "deep 1.png": {deep(1), 1}, "deep 255.png": {deep(255), 1}, "deep.png": {deep(65535), 1},
		"dark.png": {grey(2), 2.0 / 255}, "grey.png": {grey(51), 0.2}, "deep dark.png": {deep(200), 200.0 / 65535}, "deep grey.png": {deep(13107), 0.2},
		"1.pgm":     {append([]byte("P5 32 32 255\n"), rawPatch[uint8](1, le)...), 1},
		"half.pgm":  {append([]byte("P5 32 32 2\n"), rawPatch[uint8](1, le)...), 0.5},
		"lossy.jpg": {lossy.Bytes(), 1},
		"grey.r32":  {rawPatch[float32](0.25, le), 0.25},
	}
	for _, white := range []uint8{1, 255} {
		cases[fmt.Sprint(white, " bytes.raw")] = maskCase{rawPatch(white, le), 1}
		cases[fmt.Sprint(white, ".r16")] = maskCase{rawPatch(uint16(white), le), 1}
		cases[fmt.Sprint(white, " words.raw")] = maskCase{rawPatch(uint16(white), le), 1}
		cases[fmt.Sprint(white, ".r32")] = maskCase{rawPatch(float32(white), le), 1}
		cases[fmt.Sprint(white, " floats.raw")] = maskCase{rawPatch(float32(white), be), 1}
	}
	for name, c := range cases {
		checkPatch(t, name, file(t, name, c.data), c.shade)
	}
}

func TestMasksFromGDAL(t *testing.T) {
	path := file(t, "a.png", patch(image.NewGray(square(maskSide)), color.White, color.Black))
	convert := func(name, options string) string {
		out := filepath.Join(t.TempDir(), name)
		gdal(t, "gdal_translate", append(strings.Fields(options), path, out)...)
		return out
	}
	const inFeet = " -a_srs EPSG:2241 -a_ullr 0 320 320 0"
	for _, kind := range []string{"Byte", "UInt16", "Int16", "UInt32", "Float32"} {
		for _, more := range []string{"", inFeet, " -scale 0 255 0 1", " -scale 0 255 0 1 -a_nodata 0" + inFeet} {
			checkPatch(t, kind+more, convert("a.tif", "-ot "+kind+more), 1)
		}
	}
	for options, shade := range map[string]float64{
		"-ot UInt16 -scale 0 255 0 13107": 0.2, "-ot UInt16 -scale 0 255 0 65535": 1, "-ot UInt32 -scale 0 255 0 4294967295": 1,
		"-ot Int16 -scale 0 255 0 32767": 1, "-scale 0 255 0 51": 0.2, "-ot Float32 -scale 0 255 0 0.2": 0.2,
		"-b 1 -b 1 -colorinterp gray,alpha -scale_1 0 255 0 1 -scale_2 0 255 0 255 -co ALPHA=YES": 1,
	} {
		checkPatch(t, options, convert("a.tif", options+inFeet), shade)
	}
}

func TestAMasksPlaceAndVoidsMayLieBesideIt(t *testing.T) {
	path := file(t, "a.png", patch(image.NewGray(square(maskSide)), color.Gray{1}, color.White))
	const placed = "--config GDAL_PAM_ENABLED YES -a_srs EPSG:32612 -a_ullr 500000 4800000 500960 4799040 -a_nodata 255"
	for name, options := range map[string]string{"aux.png": "", "world.png": " -co WORLDFILE=YES", "aux.tif": " -co PROFILE=BASELINE"} {
		out := filepath.Join(t.TempDir(), name)
		gdal(t, "gdal_translate", append(strings.Fields(placed+options), path, out)...)
		checkPatch(t, name, out, 1)
		m, _, _ := ReadMask(out, "")
		if p := PlaceOf(m, m, 1, 1); p == nil || p.West != 500000 || p.North != 4800000 || p.CellX != 30 || p.CellY != 30 {
			t.Errorf("%s lies at %+v", name, p)
		}
	}
}

// numbered is an image whose pixels hold their column plus 100 times their row.
func numbered(width, height int, place *raster.Place) grid.Map {
	m := testGrid(width, height, func(x, y float64) float64 { return math.Floor(x) + 100*math.Floor(y) })
	m.Georeference, m.FileWidth, m.FileHeight = Georeference(place), width, height
	return m
}

// shadeAt is the pixel under a point that is given in shares of the map, or -1 beyond the image.
func (m PlacedMask) shadeAt(east, south float64) float32 {
	e := m.Extent.Or(m.Map)
	x, y := int(math.Floor(e.Left+east*(e.Right-e.Left))), int(math.Floor(e.Top+south*(e.Bottom-e.Top)))
	if !image.Pt(x, y).In(image.Rect(0, 0, m.Width, m.Height)) {
		return -1
	}
	return m.Values[y*m.Width+x]
}

func utm(west, north, cellX, cellY float64) *raster.Place {
	return &raster.Place{West: west, North: north, CellX: cellX, CellY: cellY, Metres: 1, Keys: epsgKeys(32612, false)}
}

// cut makes a source of 40x30 cells as an import does. Each cell's height tells which of the file's it is.
func cut(place *raster.Place, crop, way string) Source {
	f := &File{Raster: raster.Raster{Width: 40, Height: 30, Values: numbered(40, 30, nil).Values, Place: place}}
	m, _, err := f.Terrain(importing.Options{Crop: crop, Flip: way, Terraces: "keep"})
	m.FileWidth, m.FileHeight = f.Width, f.Height
	return Source{testbed.Must(m, err), crop, way}
}

func drawCut(t *rapid.T, place *raster.Place) Source {
	crop := rapid.SampledFrom([]string{"", "3,5,16x20", "20,2,20x17"}).Draw(t, "crop")
	return cut(place, crop, rapid.SampledFrom([]string{"", "vertical", "horizontal", "both"}).Draw(t, "flip"))
}

// eachCell visits the centres of a source's cells, with the column and row that each had in its file.
func (s Source) eachCell(visit func(east, south float64, column, row int)) {
	for i, value := range s.Values {
		visit((float64(i%s.Width)+0.5)/float64(s.Width), (float64(i/s.Width)+0.5)/float64(s.Height), int(value)%100, int(value)/100)
	}
}

func TestAGeoreferencedMaskLiesOnItsOwnGround(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := func(name string, low, high int) int { return rapid.IntRange(low, high).Draw(t, name) }
		// The half metre keeps the centres of cells further from the edges of pixels than an extent is snapped, which is 0.3 m.
		p := utm(float64(whole("west", -200, 200))+0.5, float64(whole("north", -200, 200))+0.5, float64(whole("x", 7, 90)), float64(whole("y", 7, 90)))
		m, source := numbered(whole("width", 40, 90), whole("height", 40, 90), p), drawCut(t, utm(0, 0, 30, 30))
		placed, _, err := PlaceMask(m, source)
		if err != nil {
			t.Fatal(err)
		}
		if placed.Georeference == "" {
			return // it misses the crop
		}
		source.eachCell(func(east, south float64, column, row int) {
			x, y := (30*float64(column)+15-p.West)/p.CellX, (p.North+30*float64(row)+15)/p.CellY
			if got, want := placed.shadeAt(east, south), (PlacedMask{Map: m}).shadeAt(x/float64(m.Width), y/float64(m.Height)); got != want {
				t.Fatalf("the file's cell %d,%d lies under pixel %g, want %g", column, row, got, want)
			}
		})
	})
}

func TestAMaskOfTheSourcesSizeFollowsItAndIsCarriedAlong(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		place := rapid.SampledFrom([]*raster.Place{nil, utm(500, 900, 30, 30)}).Draw(t, "place")
		first, second := drawCut(t, place), drawCut(t, place)
		m := numbered(40, 30, rapid.SampledFrom([]*raster.Place{nil, place}).Draw(t, "the mask's place"))
		placed, _, err := PlaceMask(m, first)
		if err != nil || !slices.Equal(placed.Values, first.Values) || placed.Extent != (grid.Extent{}) {
			t.Fatalf("it lies at %v, %v", placed.Extent, err)
		}
		carried, _, err := CarryMask(placed, first, second)
		second.eachCell(func(east, south float64, column, row int) {
			want := float32(column + 100*row)
			if got := carried.shadeAt(east, south); err != nil || slices.Contains(first.Values, want) != (got == want) || got != want && got > 0 {
				t.Fatalf("the file's cell %d,%d lies under pixel %g, %v", column, row, got, err)
			}
		})
	})
}

func TestAMaskOfAnotherSizeFollowsOnlyByItsShape(t *testing.T) {
	source := cut(nil, "4,6,20x20", "vertical")
	if twice, _, _ := PlaceMask(numbered(80, 60, nil), source); twice.Width != 40 || twice.Values[0] != 8+100*51 {
		t.Errorf("one of the source's shape has %d columns, and begins with %g", twice.Width, twice.Values[0])
	}
	for _, side := range []int{20, 64} {
		m := numbered(side, side, nil)
		if placed, remarks, _ := PlaceMask(m, source); !slices.Equal(placed.Values, m.Values) || len(remarks) != 1 {
			t.Errorf("one of the crop's shape, %d pixels wide, was changed, with %q", side, remarks)
		}
	}
}

func TestCoordinateSystemsAreComparedHoweverTheyAreWritten(t *testing.T) {
	picture := file(t, "a.png", patch(image.NewGray(square(maskSide)), color.White, color.Black))
	write := func(name, system string) grid.Map {
		path := filepath.Join(t.TempDir(), name)
		options := strings.Fields("-a_ullr 10 42 42 10 --config GDAL_PAM_ENABLED YES")
		if strings.HasSuffix(name, ".png") {
			options = append(options, "-co", "WORLDFILE=YES")
		} else if strings.HasPrefix(name, "esri") {
			options = append(options, "-co", "GEOTIFF_KEYS_FLAVOR=ESRI_PE")
		}
		gdal(t, "gdal_translate", append(options, "-a_srs", system, picture, path)...)
		_ = os.Remove(picture + ".aux.xml")
		m, _, err := ReadMask(path, "")
		return testbed.Must(m, err)
	}
	const spelled = "+proj=tmerc +lon_0=-111 +k=0.9996 +x_0=500000 +datum=WGS84"
	// Those of a group are one system.
	groups := [][]grid.Map{
		{write("a.tif", "EPSG:32612"), write("a.tif", "EPSG:32612+5703"), write("a.tif", spelled), write("a.asc", "EPSG:32612"), write("a.png", "EPSG:32612")},
		{write("a.tif", "EPSG:32613"), write("a.asc", "EPSG:32613")},
		{write("a.tif", "EPSG:26712"), write("a.asc", "EPSG:26712")},
		{write("a.tif", "EPSG:4326"), write("a.asc", "EPSG:4326")},
	}
	for i, group := range groups {
		for j, others := range groups {
			for a, m := range group {
				for b, source := range others {
					if placed, remarks, err := PlaceMask(m, Source{Map: source}); (err == nil) != (i == j) || err == nil && (len(remarks) > 0 || placed.Georeference == "") {
						t.Errorf("mask %d of group %d over source %d of group %d gives %q, %v", a, i, b, j, remarks, err)
					}
				}
			}
		}
	}
	// A code that is not known here cannot be matched with a description, but need not differ.
	if _, remarks, err := PlaceMask(write("a.asc", "EPSG:27700"), Source{Map: write("a.tif", "EPSG:27700")}); err != nil || len(remarks) != 1 {
		t.Errorf("the British grid gives %q, %v", remarks, err)
	}
}

func TestLongitudesMayRunFromZero(t *testing.T) {
	degrees := func(west float64) grid.Map {
		return numbered(20, 20, &raster.Place{West: west, North: 44, CellX: 1.0 / 3600, CellY: 1.0 / 3600, Degrees: true, Keys: epsgKeys(wgs84, true)})
	}
	if placed, _, err := PlaceMask(degrees(246.1), Source{Map: degrees(-113.9)}); err != nil || placed.Width != 20 || placed.Extent != (grid.Extent{}) {
		t.Errorf("it lies at %v, %v", placed.Extent, err)
	}
}
