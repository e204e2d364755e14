package heightmap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/format/exr"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
)

// mountains are 2000 to 2400 m high, with slopes of about 30° on cells of 30 m.
func mountains(x, y float64) float64 { return 2200 + 100*ridges(x, y) + 100*math.Sin(x/20) }

func gridFile(t *testing.T, cell float64, height func(x, y float64) float64) string {
	text := fmt.Appendf(nil, "ncols 48\nnrows 48\ncellsize %g\nxllcorner 500000\nyllcorner 4000000\n", cell)
	for _, value := range testGrid(48, 48, height).Values {
		text = fmt.Appendf(text, "%.3f ", value)
	}
	return file(t, "a.asc", text)
}

// possible reads a file as a run does.
func possible(path string, options importing.Options) (m grid.Map, remarks string, err error) {
	f, err := Open(path, options.Decoding)
	if err == nil {
		f, options, err = f.Plausible(path, options)
	}
	if err != nil {
		return grid.Map{}, "", err
	}
	m, all, err := f.terrain(options)
	return m, strings.Join(all, "\n"), err
}

func isNear(got, want []float32, tolerance float64) bool {
	return slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance })
}

func TestHeightsInOtherUnitsAreNeverTakenForMetres(t *testing.T) {
	want := testGrid(48, 48, mountains).Values
	for _, unit := range []struct {
		name   string
		metres float64
	}{{"metres", 1}, {"feet", 0.3048}, {"decimetres", 0.1}, {"centimetres", 0.01}, {"millimetres", 0.001}} {
		path := gridFile(t, 20, func(x, y float64) float64 { return mountains(x, y) / unit.metres })
		m, remarks, err := possible(path, importing.Options{})
		switch unit.name {
		case "metres", "millimetres": // as centimetres those would still be 20 km high
			if err != nil || !isNear(m.Values, want, 0.01) || strings.Contains(remarks, "millimetres") != (unit.metres != 1) {
				t.Errorf("in %s it says %q, %v", unit.name, remarks, err)
			}
		default:
			if !errors.Is(err, ErrHeightUnits) || !strings.Contains(err.Error(), unit.name+" (2141 to 2384 m)") {
				t.Errorf("in %s it gives %v", unit.name, err)
			}
		}
		if m, _, err := possible(path, importing.Options{Decoding: importing.Decoding{HeightUnits: unit.name}}); err != nil || !isNear(m.Values, want, 0.01) {
			t.Errorf("told that it is in %s, it gives other heights, or %v", unit.name, err)
		}
		if m, _, err := possible(path, importing.Options{HasHeights: true}); err != nil || m.Check() != nil {
			t.Errorf("in %s with a height range it gives %v", unit.name, err)
		}
	}
}

func TestWhichGroundCouldExist(t *testing.T) {
	dunes := func(x, y float64) float64 { return 1800 + 900*ridges(x, y) }
	for name, c := range map[string]struct {
		cell    float64
		height  func(x, y float64) float64
		options importing.Options
		could   bool
	}{
		"Everest":          {30, func(x, y float64) float64 { return mountains(x, y) + 6400 }, importing.Options{}, true},
		"a trench":         {90, func(x, y float64) float64 { return mountains(x, y) - 13000 }, importing.Options{}, true},
		"a canyon's walls": {10, func(x, y float64) float64 { return 2*ridges(x, y) + min(100*math.Abs(x-24), 600) }, importing.Options{}, true},
		"a forest's trees": {0.5, func(x, y float64) float64 { return 300 + 1.5*ridges(7*x, 7*y) }, importing.Options{}, true},
		"a spike":          {30, func(x, y float64) float64 { return max(mountains(x, y), 12000-9000*math.Hypot(x-9, y-9)) }, importing.Options{}, true},

		"a plateau 12 km up":     {90, func(x, y float64) float64 { return mountains(x, y) + 10000 }, importing.Options{}, false},
		"dunes in centimetres":   {10, dunes, importing.Options{}, false},
		"a beach in centimetres": {10, func(x, y float64) float64 { return map[bool]float64{true: dunes(x, y)}[x > 38] }, importing.Options{}, false},
		"dunes given a width":    {10, dunes, importing.Options{HasWidth: true}, true},
		"dunes given a unit":     {10, dunes, importing.Options{Decoding: importing.Decoding{HeightUnits: "metres"}}, true},
	} {
		if _, _, err := possible(gridFile(t, c.cell, c.height), c.options); (err == nil) != c.could {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestAnUnknownMarkIsAVoid(t *testing.T) {
	path := gridFile(t, 30, func(x, y float64) float64 {
		if x > 10 && x < 14 && y > 10 && y < 20 {
			return 55537
		}
		return mountains(x, y)
	})
	if m, remarks, err := possible(path, importing.Options{}); err != nil || m.Range().High > 2400 || !strings.Contains(remarks, "55537 were taken for voids") {
		t.Errorf("it says %q, %v", remarks, err)
	}
}

func TestMountainsOnMarsMayBeHigher(t *testing.T) {
	t.Parallel()
	source := gridFile(t, 400, func(x, y float64) float64 { return mountains(x, y) + 18000 })
	for system, could := range map[string]bool{"+proj=sinu +R=3396190": true, "EPSG:32612": false} {
		gdal(t, "gdal_translate", "-a_srs", system, source, source+".tif")
		if _, _, err := possible(source+".tif", importing.Options{}); (err == nil) != could {
			t.Errorf("in %s it gives %v", system, err)
		}
	}
}

func TestSamplesOf32BitsKeepTheirShape(t *testing.T) {
	t.Parallel()
	source, want := slopeGrid(t), testGrid(16, 16, func(x, y float64) float64 { return (x + 16*y) / 255 }).Values
	for _, options := range []string{
		"-ot UInt32 -scale 100 1120 0 4294967295 -co PROFILE=BASELINE", "-ot UInt32 -scale 100 1120 0 16777215 -co PROFILE=BASELINE",
		"-ot Int32 -scale 100 1120 0 2147483647 -co PROFILE=BASELINE", "-ot Int32 -scale 100 1120 -2147483648 2147483647",
		"-ot UInt32 -scale 100 1120 0 4294967295", "-ot Float32 -scale 100 1120 0 65535", "-ot UInt32 -co PROFILE=BASELINE",
		"-ot UInt32 -scale 100 1120 0 16777215",
	} {
		path := filepath.Join(t.TempDir(), "a.tif")
		gdal(t, "gdal_translate", append(strings.Fields("--config GDAL_PAM_ENABLED NO "+options), source, path)...)
		m, remarks, err := possible(path, importing.Options{})
		if err != nil || m.Check() != nil {
			t.Fatalf("%s gives %v", options, err)
		}
		span, isShades := m.Range(), strings.Contains(options, "-scale")
		for i, value := range m.Values {
			m.Values[i] = float32((float64(value) - span.Low) / (span.High - span.Low))
		}
		if !isNear(m.Values, want, 1e-5) || (m.FullScale > 0) != isShades || span.High < m.FullScale/4 {
			t.Errorf("%s comes to %v of %g, in another shape: %s", options, span, m.FullScale, remarks)
		}
	}
}

func rawOf[T float64 | float32 | int32 | int64 | uint32](m grid.Map, order binary.ByteOrder) []byte {
	samples := make([]T, len(m.Values))
	for i, value := range m.Values {
		samples[i] = T(value)
	}
	return testbed.Must(binary.Append(nil, order, samples))
}

func TestRawFilesFromNumPy(t *testing.T) {
	whole := testGrid(64, 64, func(x, y float64) float64 { return math.Round(mountains(x, y)) })
	unit := testGrid(64, 64, func(x, y float64) float64 { return (1 + ridges(x, y)) / 2 })
	for name, c := range map[string]struct {
		data  []byte
		want  grid.Map
		white float64
	}{
		"doubles.raw":     {rawOf[float64](testGrid(64, 64, mountains), binary.LittleEndian), testGrid(64, 64, mountains), 0},
		"whole.r32":       {rawOf[float64](whole, binary.BigEndian), whole, 0},
		"mostly sea.raw":  {rawOf[float64](testGrid(40, 40, coast), binary.LittleEndian), testGrid(40, 40, coast), 0},
		"unit.r16":        {rawOf[float64](unit, binary.LittleEndian), unit, 1},
		"unit.r32":        {rawOf[float32](unit, binary.LittleEndian), unit, 1},
		"ints.raw":        {rawOf[int64](whole, binary.LittleEndian), whole, 0},
		"short ints.raw":  {rawOf[int32](whole, binary.LittleEndian), whole, 0},
		"turned ints.raw": {rawOf[int32](whole, binary.BigEndian), whole, 0},
	} {
		f, err := Open(file(t, name, c.data), importing.Decoding{})
		if err != nil || f.Width != c.want.Width || f.FullScale != c.white || !slices.Equal(f.Values, c.want.Values) {
			t.Errorf("%s gives other heights, or %v", name, err)
		}
	}
	path := file(t, "a.raw", rawOf[float64](testGrid(80, 36, mountains), binary.LittleEndian))
	if _, err := Open(path, importing.Decoding{}); err == nil || !strings.Contains(err.Error(), "80x36") {
		t.Errorf("doubles that are no square give %v", err)
	}
	if f, err := Open(path, importing.Decoding{RawSize: "80x36"}); err != nil || !slices.Equal(f.Values, testGrid(80, 36, mountains).Values) {
		t.Errorf("with their size they give other heights, or %v", err)
	}
}

func TestDoublesWithTheLengthOfASquareOfBytesAreNotStatic(t *testing.T) {
	_, err := Open(file(t, "a.raw", rawOf[float64](testGrid(128, 64, mountains), binary.LittleEndian)), importing.Decoding{})
	if !errors.Is(err, ErrRawSize) || !strings.Contains(err.Error(), "128x64") {
		t.Errorf("it gives %v", err)
	}
}

func TestRawShadesOf32Bits(t *testing.T) {
	shade := func(x, y float64) float64 { return 0.5 + 0.49*ridges(x, y) }
	data := rawOf[uint32](testGrid(64, 64, func(x, y float64) float64 { return math.MaxUint32 * shade(x, y) }), binary.LittleEndian)
	want := testGrid(64, 64, func(x, y float64) float64 { return math.MaxUint16 * shade(x, y) })
	if f := opened(t, "a.raw", data, importing.Decoding{}); f.FullScale != math.MaxUint16 || !isNear(f.Values, want.Values, 0.02) {
		t.Errorf("it is read as %s, with other shades", f.Format)
	}
}

func TestOurRecordOutlastsAConversionToFloats(t *testing.T) {
	label := Scale{Low: -11, High: 989, CellSize: 30, Width: 32, Height: 32}.Label()
	level := func(x, y float64) float64 { return math.Round(32767 * (1 + ridges(x, y))) }
	for name, c := range map[string]struct{ stored, metres func(x, y float64) float64 }{
		"0 to 1":     {func(x, y float64) float64 { return level(x, y) / 65535 }, func(x, y float64) float64 { return level(x, y)/65.535 - 11 }},
		"0 to 65535": {level, func(x, y float64) float64 { return level(x, y)/65.535 - 11 }},
		"filtered":   {func(x, y float64) float64 { return 0.5 + 0.49*math.Sin(x/3) }, func(x, y float64) float64 { return 489 + 490*math.Sin(x/3) }},
		"a low tile": {stored: func(x, y float64) float64 { return 0.4 + 0.3*ridges(x, y) }},
		"a sea tile": {stored: func(_, _ float64) float64 { return 0 }},
	} {
		var out bytes.Buffer
		testbed.Must(0, exr.Write(&out, 32, 32, label, map[string][]float32{"Y": testGrid(32, 32, c.stored).Values}))
		f := opened(t, "a.exr", out.Bytes(), importing.Decoding{})
		if c.metres == nil {
			c.metres = c.stored
		}
		for i, want := range testGrid(32, 32, c.metres).Values {
			if got := f.Metres(float64(f.Values[i])); math.Abs(got-float64(want)) > 1e-3 {
				t.Fatalf("%s has %g m for %g m", name, got, want)
			}
		}
	}
}

func TestAnAuxiliaryFileScalesTheHeights(t *testing.T) {
	path := file(t, "a.png", encoded(painted(image.NewGray16(square(16)), 16, func(x, _ int) color.Color { return color.Gray16{uint16(1000 * x)} })))
	const band = `<PAMRasterBand band="2"><Scale>9</Scale></PAMRasterBand><PAMRasterBand band="1">%s</PAMRasterBand>`
	for within, want := range map[string][]float32{
		"<Offset>1000</Offset><Scale>0.2</Scale>":                     {1000, 1200, 1400},
		"<Scale>\r\n 2e-1 </Scale><NoDataValue>1.0E+03</NoDataValue>": {0, void, 400},
		"<Offset>-50,5</Offset>":                                      {-50.5, 949.5, 1949.5},
		"<UnitType>cm</UnitType>":                                     {0, 10, 20},
		"<UnitType>ft</UnitType><Scale>0.5</Scale>":                   {0, 152.4, 304.8},
	} {
		text := "\ufeff<?xml version='1.0' encoding='ISO-8859-1'?><PAMDataset><GeoTransform>5e5, 30, 0, 4e6, 0, -30</GeoTransform>" + band + "</PAMDataset>"
		testbed.Must(0, os.WriteFile(path+".aux.xml", fmt.Appendf(nil, text, within), 0o600))
		if f := testbed.Must(Open(path, importing.Decoding{})); !same(f.Values[:3], want) || !f.HasMetres() || f.CellX != 30 || f.Place.North != 4e6 {
			t.Errorf("%s gives %v on cells of %g m", within, f.Values[:3], f.CellX)
		}
	}
	if f := testbed.Must(Open(path, importing.Decoding{NoData: "2000"})); !grid.IsVoid(f.Values[2]) {
		t.Error("a no-data value is not taken as it is stored")
	}
	testbed.Must(0, os.WriteFile(path+".aux.xml", fmt.Appendf(nil, "<PAMDataset>"+band+"</PAMDataset>", "<Scale>a fifth</Scale>"), 0o600))
	if _, err := Open(path, importing.Decoding{}); err == nil || !strings.Contains(err.Error(), "a.png.aux.xml") {
		t.Errorf("a scale that is no number gives %v", err)
	}
}

func TestAScaleIsAppliedOnce(t *testing.T) {
	t.Parallel()
	source := slopeGrid(t)
	for name, options := range map[string]string{"a.tif": "", "b.tif": "-co PROFILE=GeoTIFF", "a.png": "", "a.asc": ""} {
		path := filepath.Join(t.TempDir(), name)
		gdal(t, "gdal_translate", append(strings.Fields("-ot UInt16 -a_scale 0.5 -a_offset 7 "+options), source, path)...)
		if name == "a.tif" { // which has its own
			testbed.Must(0, os.WriteFile(path+".aux.xml", []byte(`<PAMDataset><PAMRasterBand band="1"><Scale>3</Scale></PAMRasterBand></PAMDataset>`), 0o600))
		}
		if f := testbed.Must(Open(path, importing.Decoding{})); f.Values[0] != 57 || f.Values[255] != 567 || f.CellX != 10 {
			t.Errorf("%s runs from %g to %g m, on cells of %g m", name, f.Values[0], f.Values[255], f.CellX)
		}
	}
}

func TestHalfFloatsAreSmoothedOnBothSidesOfAPowerOfTwo(t *testing.T) {
	asHalf := func(value float64) float64 {
		fraction, exponent := math.Frexp(value)
		return math.Ldexp(math.Round(fraction*2048), exponent-11)
	}
	rapid.Check(t, func(t *rapid.T) {
		power := math.Ldexp(rapid.SampledFrom([]float64{1, -1}).Draw(t, "sign"), rapid.IntRange(-1, 12).Draw(t, "exponent"))
		step := math.Abs(power) / 1024 // beyond the power; within it they are half as high
		slope := step / rapid.Float64Range(5, 9).Draw(t, "tread")
		plane := func(x, _ float64) float64 { return power + slope*(x-80) }
		f := fileOf(testGrid(160, 16, func(x, y float64) float64 { return asHalf(plane(x, y)) }), 0, nil)
		m, _, _ := f.terrain(importing.Options{Terraces: "smooth"})
		for x := 20; x < 140; x++ {
			// A terrace has no rise on its tread, and lies half a step from the plane at its edge.
			here, next := float64(m.Values[8*160+x]), float64(m.Values[8*160+x+1])
			if next-here < slope/3 || math.Abs(here-plane(float64(x), 0)) > step/5 {
				t.Fatalf("at column %d it goes from %g to %g, and the plane from %g by %g", x, here, next, plane(float64(x), 0), slope)
			}
		}
	})
}
