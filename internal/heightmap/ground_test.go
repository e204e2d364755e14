package heightmap

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
)

func fileOf(m grid.Map, fullScale float64, place *geo.Place) *File {
	f := &File{Raster: raster.Raster{Width: m.Width, Height: m.Height, Values: m.Values, FullScale: fullScale, Place: place}}
	testbed.Must(0, f.resolveScale(importing.Decoding{}))
	return f
}

func terrainOf(t *testing.T, f *File, options importing.Options) (grid.Map, string) {
	t.Helper()
	m, remarks, err := f.terrain(options)
	if err != nil {
		t.Fatal(err)
	}
	return m, strings.Join(remarks, "\n")
}

// At 60° a degree is 55,800 m from west to east, and 111,412 m from north to south.
func TestAConeInDegreesBecomesRound(t *testing.T) {
	cone := testGrid(120, 60, func(x, y float64) float64 { return 3000 - math.Hypot((x-59.5)*55.8, (y-29.5)*111.412) })
	cone.Values[7], cone.Values[200] = -32768, void
	m, remarks := terrainOf(t, fileOf(cone, 0, &geo.Place{West: 10, North: 60.03, CellX: 0.001, CellY: 0.001, Degrees: true}), importing.Options{})
	if m.Width != 120 || m.Height != 120 || math.Abs(m.CellSize-55.8) > 0.01 || !strings.Contains(remarks, "2 cells (0.028%") || m.Check() != nil {
		t.Fatalf("it has %dx%d cells of %g m: %s", m.Width, m.Height, m.CellSize, remarks)
	}
	if west, north := m.Values[60*120+20], m.Values[20*120+60]; math.Abs(float64(west-north)) > 5 {
		t.Errorf("equally far from the top it is %g and %g m high", west, north)
	}
	if p := geo.PlaceOf(m, m, 1, 1); p.West != 10 || p.North != 60.03 || p.CellX != 0.001 || p.CellY != 0.0005 {
		t.Errorf("it lies at %+v", p)
	}
}

func TestCropAndFlip(t *testing.T) {
	f := fileOf(testGrid(40, 30, func(x, y float64) float64 { return 100*y + x }), 0, &geo.Place{West: 1000, North: 5000, CellX: 2, CellY: 2, Metres: 1})
	for way, first := range map[string]float32{"": 305, "horizontal": 324, "vertical": 1805, "both": 1824} {
		m, remarks := terrainOf(t, f, importing.Options{Crop: "5, 3, 20x16", Flip: way})
		if strings.Contains(remarks, "mirrored") != (way != "") {
			t.Errorf("flipped %q it says %q", way, remarks)
		}
		if p := geo.PlaceOf(m, m, 1, 1); m.Width != 20 || m.Height != 16 || m.Values[0] != first || p.West != 1010 || p.North != 4994 {
			t.Errorf("flipped %q it has %dx%d cells from %g, at %+v", way, m.Width, m.Height, m.Values[0], p)
		}
	}
	if _, _, err := f.terrain(importing.Options{Crop: "30,0,16x16"}); err == nil || f.Values[0] != 0 {
		t.Error("a crop beyond the edge is taken, or the file has changed")
	}
}

func TestWhichTerracesAreSmoothed(t *testing.T) {
	dome := func(step float64) grid.Map {
		return testGrid(160, 160, func(x, y float64) float64 { return step * math.Round(60*math.Sin(x/51)*math.Sin(y/51)) })
	}
	block := testGrid(40, 40, func(x, _ float64) float64 { return 500 * math.Floor(x/20) })
	for name, c := range map[string]struct {
		m         grid.Map
		fullScale float64
		choice    string
		step      float64 // 0 if it is left alone
	}{
		"8 bits":               {dome(1), 255, "", 1},
		"8 bits, kept":         {dome(1), 255, "keep", 0},
		"8 bits in 16":         {dome(257), 65535, "", 257},
		"8 bits in floats":     {dome(1.0 / 255), 0, "", 1.0 / 255},
		"gentle whole metres":  {testGrid(200, 40, func(x, _ float64) float64 { return math.Round(x / 5) }), 0, "", 1},
		"16 bits":              {dome(1), 65535, "", 0},
		"16 bits, when asked":  {dome(1), 65535, "smooth", 1},
		"steep whole metres":   {testGrid(64, 64, hills), 0, "", 0},
		"a ramp of few levels": {testGrid(64, 64, func(x, _ float64) float64 { return 3 * x }), 0, "", 0},
		"a drawn step":         {block, 0, "", 0},
	} {
		m, _ := terrainOf(t, fileOf(c.m, c.fullScale, nil), importing.Options{Terraces: c.choice})
		var most float64
		for i, value := range m.Values {
			most = max(most, math.Abs(float64(value-c.m.Values[i])))
		}
		if most > c.step || most < c.step/3 {
			t.Errorf("%s: cells move by up to %g, with a step of %g", name, most, c.step)
		}
	}
}

func TestExportsComeBackAtTheirScale(t *testing.T) {
	m := testGrid(40, 25, func(x, y float64) float64 { return hills(x, y)/40000 - 0.1 })
	m.CellSize = 7.5
	for _, name := range []string{"a.png", "a.raw", "a.r16", "a.r32", "a.exr", "a.tif"} {
		path, format := filepath.Join(t.TempDir(), name), testbed.Must(FormatOf(name))
		options := Options{Span: grid.Range{Low: -1, High: 2}, SouthFirst: format.Headerless}
		var out bytes.Buffer
		testbed.Must(0, format.Encode(&out, m, options))
		testbed.Must(0, os.WriteFile(path, out.Bytes(), 0o600))
		testbed.Must(0, os.WriteFile(SidecarOf(path), []byte(options.Label(m)), 0o600))
		f := testbed.Must(Open(path, importing.Decoding{}))
		near := func(stored, want float32) bool { return math.Abs(f.Metres(float64(stored))-float64(want)) < 3.0/65535 }
		if back, _ := terrainOf(t, f, importing.Options{}); back.CellSize != 7.5 || !f.HasMetres() || !slices.EqualFunc(back.Values, m.Values, near) {
			t.Errorf("%s comes back with cells of %g m, or other heights", name, back.CellSize)
		}
	}
	path := file(t, "a.r16", words(testGrid(32, 32, hills), binary.LittleEndian))
	testbed.Must(0, os.WriteFile(SidecarOf(path), []byte(Options{}.Label(m)), 0o600))
	if f := testbed.Must(Open(path, importing.Decoding{})); f.CellX != 0 || !strings.Contains(strings.Join(f.Remarks, ""), "no longer fits") {
		t.Errorf("another file's sidecar gives cells of %g m, and %q", f.CellX, f.Remarks)
	}
}

func TestMetresInAPictureArePointedOutAndCanBeTaken(t *testing.T) {
	for scale, isOdd := range map[float64]bool{1: false, 0.1: true} {
		data := words(testGrid(32, 32, func(x, y float64) float64 { return scale * hills(x, y) }), binary.LittleEndian)
		if _, remarks := terrainOf(t, opened(t, "a.r16", data, importing.Decoding{}), importing.Options{}); strings.Contains(remarks, "--height-units") != isOdd {
			t.Errorf("at %g of its brightness it says %q", scale, remarks)
		}
		if f := opened(t, "a.r16", data, importing.Decoding{HeightUnits: "metres"}); !f.HasMetres() || f.Values[0] != float32(30000*scale) {
			t.Errorf("as metres it begins at %g of %g", f.Values[0], f.FullScale)
		}
	}
}

func TestImpossibleHeightsArePointedOut(t *testing.T) {
	for scale, isOdd := range map[float64]bool{1: true, 0.4: false} {
		m := testGrid(32, 32, func(x, y float64) float64 { return scale * hills(x, y) })
		if _, remarks := terrainOf(t, fileOf(m, 0, nil), importing.Options{}); strings.Contains(remarks, "any mountain") != isOdd {
			t.Errorf("up to %g m it says %q", m.Range().High, remarks)
		}
	}
}
