package cli

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/png"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/format/tiff"
	"github.com/gully/gully/internal/testbed"
)

// createHalves writes an image of two pixels: white in the west, and black in the east.
func createHalves(name string) {
	var file bytes.Buffer
	testbed.Must(0, png.Encode(&file, &image.Gray{Pix: []uint8{255, 0}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)}))
	create(name, file.Bytes())
}

func TestMasksComeFromFlagsAndFromARecipesFolder(t *testing.T) {
	inScratch(t)
	testbed.Must(0, os.Mkdir("sub", 0o700))
	createHalves("sub/west.png")
	create("sub/r.toml", []byte(`source.file = "../in.png"
		terrain = {cell = 30, height_min = 0, height_max = 300}
		lock_mask.file = "west.png"
		stage = [{process = "rivers"}]`))
	gully(t, "convert in.png --cell 30 --height-range 0:300 -o start.r32")
	gully(t, "erode sub/r.toml -o recipe.r32")
	gully(t, "erode in.png --cell 30 --height-range 0:300 --stage rivers --lock sub/west.png -o lock.r32")
	if !bytes.Equal(content("recipe.r32"), content("lock.r32")) {
		t.Error("the flag and the recipe give different files")
	}
	start, locked := values("start.r32", "48x32"), values("lock.r32", "48x32")
	var changed [2]int
	for i := range start {
		if locked[i] != start[i] {
			changed[i%48/24]++
		}
	}
	if changed[0] != 0 || changed[1] == 0 {
		t.Errorf("%d cells changed in the west, and %d in the east", changed[0], changed[1])
	}

	const run = "erode in.png --stage 'rivers uplift=0.001' "
	gully(t, run+"-o plain.r32")
	for _, flag := range []string{"rain", "hardness", "uplift"} {
		gully(t, run+"-o masked.r32 --"+flag+" sub/west.png")
		if bytes.Equal(content("masked.r32"), content("plain.r32")) {
			t.Errorf("--%s changed nothing", flag)
		}
	}
}

func TestBadMaskFilesNameTheCause(t *testing.T) {
	inScratch(t)
	createHalves("west.png")
	want := content("west.png")
	create("odd.r16", make([]byte, 2*17*19))
	metres := make([]float32, 16*16)
	metres[5] = 300
	create("metres.r32", testbed.Must(binary.Append(nil, binary.LittleEndian, metres)))
	for line, words := range map[string]string{
		"--lock west.png -o west.png":                  "would be lost",
		"--rain west.png -o out.png --relief west.png": "would be lost",
		"--hardness none.png -o out.png":               "the hardness mask: none.png: there is no such file",
		"--uplift odd.r16 -o out.png":                  "save it as a PNG",
		"--set lock_mask.fille=a -o out.png":           "use one of file, mask, invert",
		"--rain metres.r32 -o out.png":                 "were cut off",
	} {
		status, _, stderr := try(t.Context(), "erode in.png --stage thermal "+line)
		if !strings.Contains(stderr, words) || (status == statusDone) != (words == "were cut off") {
			t.Errorf("%s: status %d: %s", line, status, stderr)
		}
	}
	if !bytes.Equal(content("west.png"), want) {
		t.Error("the mask was overwritten")
	}
}

// createMap writes a GeoTIFF of 30 m cells in a zone of UTM. Its corner lies that many cells east and south of a fixed point.
func createMap(name string, zone uint16, area image.Rectangle, value func(x, y int) float32) {
	r := raster.Raster{Width: area.Dx(), Height: area.Dy(), Place: &geo.Place{
		West: 500_000 + 30*float64(area.Min.X), North: 4_800_000 - 30*float64(area.Min.Y), CellX: 30, CellY: 30, Metres: 1,
		Keys: []uint16{1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32600 + zone},
	}}
	for i := range r.Width * r.Height {
		r.Values = append(r.Values, value(area.Min.X+i%r.Width, area.Min.Y+i/r.Width))
	}
	var file bytes.Buffer
	testbed.Must(0, tiff.Write(&file, r))
	create(name, file.Bytes())
}

func TestMasksLandOnTheirOwnGround(t *testing.T) {
	t.Chdir(t.TempDir())
	whole, patch := image.Rect(0, 0, 48, 32), image.Rect(10, 4, 22, 12)
	white := func(x, y int) float32 { return map[bool]float32{true: 255}[image.Pt(x, y).In(patch)] }
	createMap("dem.tif", 12, whole, func(x, y int) float32 { return float32(900 + 200*math.Sin(float64(x)/5)*math.Cos(float64(y)/4)) })
	createMap("small.tif", 12, patch.Inset(-1), white)
	createMap("large.tif", 12, whole.Inset(-9), white)
	createMap("away.tif", 12, patch.Add(image.Pt(500, 0)), func(int, int) float32 { return 1 })
	createMap("zone.tif", 13, whole, white)
	picture := func(name string, size, area image.Rectangle) {
		grey := image.NewGray(size)
		draw.Draw(grey, area, image.White, image.Point{}, draw.Src)
		var file bytes.Buffer
		testbed.Must(0, png.Encode(&file, grey))
		create(name, file.Bytes())
	}
	picture("whole.png", whole, patch)
	picture("cut.png", image.Rect(0, 0, 30, 24), image.Rect(4, 14, 16, 22)) // by hand, for the crop and flip below

	const run, cut = "erode dem.tif --stage 'rivers uplift=0.001' --backend cpu ", "--crop 6,2,30x24 --flip vertical "
	gully(t, run+cut+"-o cut.gully")
	for _, flag := range []string{"--lock ", "--rain ", "--hardness ", "--uplift "} {
		for _, name := range []string{"small.tif", "large.tif", "whole.png"} {
			same(t, run+flag+name, run+flag+"whole.png")
			same(t, run+cut+flag+name, run+cut+flag+"cut.png")
			same(t, "erode cut.gully "+flag+name, run+cut+flag+"cut.png")
		}
		for _, line := range []string{run, "erode cut.gully "} {
			if _, log := gully(t, line+flag+"away.tif -o out.png"); !strings.Contains(log, "outside the map") || !strings.Contains(log, "is empty") {
				t.Errorf("%s%sa mask off the map says %s", line, flag, log)
			}
		}
	}
	gully(t, run+cut+"--lock small.tif -o small.gully")
	same(t, "erode small.gully", run+cut+"--lock cut.png")
	gully(t, run+"--lock whole.png -o whole.gully")
	same(t, "erode whole.gully --set source.file=dem.tif "+cut+"--size 30", run+cut+"--lock cut.png")
	if status, _, log := try(t.Context(), run+"--lock zone.tif -o out.png"); status == statusDone || !strings.Contains(log, "EPSG:32613, is not the source's, EPSG:32612") {
		t.Errorf("another zone gives status %d: %s", status, log)
	}
}
