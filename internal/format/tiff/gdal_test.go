package tiff

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/testbed"
)

// run runs a command line in a folder.
func run(t *testing.T, folder, line string) []byte {
	t.Helper()
	words := strings.Fields(line)
	if _, err := exec.LookPath(words[0]); err != nil {
		testbed.Lacks(t, words[0], err)
	}
	var complaints strings.Builder
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Stderr = folder, &complaints
	out, err := command.Output()
	if err != nil || strings.Contains(complaints.String(), "Warning") {
		t.Fatalf("%s: %v: %s", line, err, &complaints)
	}
	return out
}

func folderWith(t *testing.T, r raster.Raster) string {
	folder := t.TempDir()
	testbed.Must(0, os.WriteFile(filepath.Join(folder, "in.tif"), written(r), 0o600))
	return folder
}

// slope has whole heights that fit a byte, with sides that fit no tile.
func slope() raster.Raster {
	r := raster.Raster{Width: 53, Height: 37, Place: &geo.Place{West: 100, North: 900, CellX: 2, CellY: 3, Metres: 1}}
	for i := range r.Width * r.Height {
		r.Values = append(r.Values, float32(i%r.Width*2+i/r.Width*3+i*i%5))
	}
	return r
}

func TestFilesOfOtherPrograms(t *testing.T) {
	const gdal, tiles = "gdal_translate in.tif out.tif ", " -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=16"
	for line, tolerance := range map[string]float64{
		gdal + "-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG -co BIGTIFF=YES" + tiles: 0,
		gdal + "-co COMPRESS=LZW": 0,
		gdal + "-ot Float64 -b 1 -b 1 -co COMPRESS=ZSTD -co PREDICTOR=3" + tiles:                              0,
		gdal + "-co COMPRESS=DEFLATE -co PREDICTOR=3 -co ENDIANNESS=BIG":                                      0,
		gdal + "-ot Float64 -co COMPRESS=LZW -co PREDICTOR=3 -co ENDIANNESS=BIG":                              0,
		gdal + "-co NBITS=16 -co COMPRESS=ZSTD -co PREDICTOR=3 -co ENDIANNESS=BIG":                            0,
		gdal + "-co NBITS=16 -co COMPRESS=DEFLATE -co PREDICTOR=2 -co BLOCKYSIZE=5":                           0,
		gdal + "-ot UInt16 -co NBITS=12 -co COMPRESS=PACKBITS" + tiles:                                        0,
		gdal + "-ot UInt32 -co NBITS=24 -scale 0 1 0 1024 -a_scale 0.0009765625":                              0,
		gdal + "-ot Byte -b 1 -b 1 -b 1 -co COMPRESS=JPEG -co JPEG_QUALITY=100 -co PHOTOMETRIC=YCBCR" + tiles: 2,
		"oiiotool in.tif --ch 0,0,0 --planarconfig separate --compression zip -o out.tif":                     0,
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			want := slope()
			folder := folderWith(t, want)
			run(t, folder, line)
			if got := mustRead(t, testbed.Must(os.ReadFile(filepath.Join(folder, "out.tif")))); !within(tolerance, got.Values, want.Values) {
				t.Errorf("got %v", got.Values[:60])
			}
		})
	}
}

type gdalInfo struct {
	GeoTransform     []float64
	CoordinateSystem struct{ WKT string }
	Bands            []struct{ Unit string }
}

func infoOf(t *testing.T, folder, name string) (info gdalInfo) {
	testbed.Must(0, json.Unmarshal(run(t, folder, "gdalinfo -json "+name), &info))
	return info
}

func TestGDALReadsWhatIsWritten(t *testing.T) {
	t.Parallel()
	r := slope()
	r.Values[70] = nan
	folder := folderWith(t, r)
	run(t, folder, "gdal_translate -of ENVI in.tif out.bin")
	values := make([]float32, len(r.Values))
	testbed.Must(binary.Decode(testbed.Must(os.ReadFile(filepath.Join(folder, "out.bin"))), binary.NativeEndian, values))
	if !within(0, values, r.Values) {
		t.Errorf("got %v", values)
	}

	run(t, folder, "gdal_translate -a_srs EPSG:2227+6360 -mo AREA_OR_POINT=Point in.tif feet.tif")
	feet := mustRead(t, testbed.Must(os.ReadFile(filepath.Join(folder, "feet.tif")))).Place
	for _, c := range []struct {
		place     *geo.Place
		transform []float64
		words     []string
	}{
		{&geo.Place{West: 2, North: 4, CellX: 6, CellY: 8, Metres: 0.5}, []float64{1, 3, 0, 2, 0, -4}, []string{"ENGCRS", `"metre"`}},
		{&geo.Place{West: 1, North: 43, CellX: 0.5, CellY: 0.25, Degrees: true}, []float64{1, 0.5, 0, 43, 0, -0.25}, []string{`"EPSG",4326`}},
		{feet, []float64{100, 2, 0, 900, 0, -3}, []string{`"EPSG",2227`, `"EPSG",5703`}},
	} {
		r.Place = c.place
		info := infoOf(t, folderWith(t, r), "in.tif")
		if !slices.Equal(info.GeoTransform, c.transform) || info.Bands[0].Unit != "metre" ||
			slices.ContainsFunc(c.words, func(word string) bool { return !strings.Contains(info.CoordinateSystem.WKT, word) }) {
			t.Errorf("%+v: got %+v", c.place, info)
		}
	}
}

func TestRealFilesKeepTheirGeoreference(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"mackay.tif", "sierra_be_lzw_pred2.tif"} {
		path := testbed.Data(t, "heightmaps/"+name)
		want := infoOf(t, filepath.Dir(path), name)
		got := infoOf(t, folderWith(t, mustRead(t, testbed.Must(os.ReadFile(path)))), "in.tif")
		if !slices.Equal(got.GeoTransform, want.GeoTransform) || got.CoordinateSystem != want.CoordinateSystem {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
