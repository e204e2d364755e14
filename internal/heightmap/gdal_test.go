package heightmap

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
)

func gdal(t *testing.T, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		testbed.Lacks(t, "GDAL", err)
	}
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", program, err, out)
	}
	return string(out)
}

// Both are surveyed in US feet, as state planes are.
func TestAGridAndAGeoTIFFFromGDALAgreeAndKeepTheirPlace(t *testing.T) {
	t.Parallel()
	source, folder := file(t, "a.asc", []byte("ncols 16\nnrows 16\ncellsize 10\nxllcorner 6000000\nyllcorner 2000000\n"+strings.Repeat("1000 ", 256))), t.TempDir()
	for _, name := range []string{"b.asc", "b.tif"} {
		path := filepath.Join(folder, name)
		gdal(t, "gdal_translate", "-a_srs", "EPSG:2227", source, path)
		for units, want := range map[string]float64{"": 304.8, "feet": 304.8, "metres": 1000} {
			if f := testbed.Must(Open(path, importing.Decoding{HeightUnits: units})); math.Abs(f.CellX-3.048006) > 1e-6 || math.Abs(float64(f.Values[0])-want) > 0.001 {
				t.Errorf("%s in %q has cells of %g m, at %g m", name, units, f.CellX, f.Values[0])
			}
		}
	}
	m, _ := terrainOf(t, testbed.Must(Open(filepath.Join(folder, "b.asc"), importing.Decoding{})), importing.Options{})
	var out strings.Builder
	testbed.Must(0, testbed.Must(FormatOf(".tif")).Encode(&out, m, Options{Place: geo.PlaceOf(m, m, 1, 1)}))
	if info := gdal(t, "gdalinfo", file(t, "c.tif", []byte(out.String()))); !strings.Contains(info, "California zone 3") || !strings.Contains(info, "(6000000.000000000000000,2000160.0") {
		t.Errorf("GDAL reads the grid's export as %s", info)
	}
}

func TestTerrainRGBInAGeoTIFF(t *testing.T) {
	t.Parallel()
	tile := file(t, "a.png", encoded(painted(image.NewNRGBA(square(16)), 16, func(x, y int) color.Color { return color.NRGBA{1, uint8(140 + y), uint8(9 * x), 255} })))
	gdal(t, "gdal_translate", "-a_srs", "EPSG:32633", "-a_ullr", "0", "80", "80", "0", tile, tile+".tif")
	if f := testbed.Must(Open(tile+".tif", importing.Decoding{})); f.CellX != 5 || f.Values[0] != 137.6 || !slices.Equal(f.Values, testbed.Must(Open(tile, importing.Decoding{})).Values) {
		t.Errorf("it has cells of %g m, and begins at %g m", f.CellX, f.Values[0])
	}
}

// slopeGrid rises from 100 to 1120 m, in cells of 10 m.
func slopeGrid(t *testing.T) string {
	text := "ncols 16\nnrows 16\ncellsize 10\nxllcorner 500000\nyllcorner 4000000\n"
	for i := range 256 {
		text += fmt.Sprint(100+4*i, " ")
	}
	return file(t, "a.asc", []byte(text))
}

func TestAGeoTIFFThatWasStretchedHoldsShades(t *testing.T) {
	t.Parallel()
	source := slopeGrid(t)
	for options, want := range map[string]struct{ white, last float64 }{
		"-ot UInt16":                                          {0, 1120},
		"-ot Byte -scale 100 1120 0 200":                      {0, 200},
		"-ot Int16 -scale 100 1120 0 255":                     {0, 255},
		"-ot UInt16 -scale 0 1120 0 56000 -a_scale 0.02":      {0, 1120},
		"-ot Byte -scale 100 1120 0 255":                      {255, 255},
		"-ot Float32 -scale 100 1120 0 1":                     {1, 1},
		"-ot UInt16 -scale 100 200 0 65535":                   {65535, 65535},
		"-ot UInt16 -scale 100 1120 0 65535 -a_srs EPSG:2227": {65535, 65535},
	} {
		path := filepath.Join(t.TempDir(), "a.tif")
		gdal(t, "gdal_translate", append(strings.Fields(options), source, path)...)
		f := testbed.Must(Open(path, importing.Decoding{}))
		if f.FullScale != want.white || float64(f.Values[255]) != want.last || f.CellX == 0 || strings.Contains(fmt.Sprint(f.Remarks), "shades") != (want.white > 0) {
			t.Errorf("%s has %g as white, ends on %g, and says %q", options, f.FullScale, f.Values[255], f.Remarks)
		}
		if f := testbed.Must(Open(path, importing.Decoding{HeightUnits: "metres"})); !f.HasMetres() {
			t.Errorf("%s cannot be read as metres", options)
		}
	}
}

func TestWorldFilesFromGDAL(t *testing.T) {
	t.Parallel()
	source := slopeGrid(t)
	for _, c := range []struct {
		name, options string
		cell, white   float64
	}{
		{"a.tif", "-co PROFILE=BASELINE -co TFW=YES -ot UInt16", 10, 0},
		{"a.tif", "-co PROFILE=BASELINE -co TFW=YES -ot Float32 -scale 100 1120 0 1", 10, 1},
		{"a.png", "-co WORLDFILE=YES -ot UInt16 -scale 100 1120 0 65535 -a_srs EPSG:2227", 3.048006, 65535},
		{"a.jpg", "-co WORLDFILE=YES -ot Byte -scale", 10, 255},
		{"a.png", "-co WORLDFILE=YES -ot UInt16 -a_srs EPSG:3857", 10 / math.Cosh(4000080.0/6378137), 0},
		{"a.asc", "-a_srs EPSG:3857", 10 / math.Cosh(4000080.0/6378137), 0},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		gdal(t, "gdal_translate", append(strings.Fields(c.options), source, path)...)
		f := testbed.Must(Open(path, importing.Decoding{}))
		if p := f.Place; p == nil || p.West != 500000 || p.North != 4000160 || math.Abs(f.CellY-c.cell) > 1e-6 || f.FullScale != c.white || c.white == 0 && f.Values[0] != 100 {
			t.Errorf("%+v has cells of %g m at %+v, and begins at %g of %g", c, f.CellY, p, f.Values[0], f.FullScale)
		}
	}
}
