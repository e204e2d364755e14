package cli

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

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
		"--set lock_mask.fille=a -o out.png":           "use one of file, invert",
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
