package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

func TestWithNoInputAnotherProgramsFileIsReplacedOnlyOnRequest(t *testing.T) {
	inScratch(t)
	testbed.Must(0, os.Mkdir("f", 0o700))
	create("noise.toml", []byte("terrain.size = 33\n[[stage]]\nprocess = 'thermal'\niterations = 2"))
	theirs := bytes.Repeat([]byte{1, 2}, 33*33)
	for file, flags := range map[string]string{
		"a.png": "-o a.png", "a.tif": "-o a.tif", "a.exr": "-o a.exr", "a.r16": "-o a.r16", "a.raw.json": "-o a.raw", "a.obj": "-o a.obj", "a.gully": "-o a.gully",
		"b_wear.r32": "-o b.r32 --maps wear", "b_x1_y0.png": "-o b.png --tiles 2", "b_blender.txt": "-o b.glb --for blender",
		"look.png": "-o c.png --relief look.png", "report": "-o c.png --report report",
		"c.gif": "-o c.png --gif c.gif --frame-count 2", "f/relief_0002.png": "-o c.png --frames f --frame-count 2",
	} {
		line := "erode --size 33" + quick + flags
		create(file, theirs)
		refused(t, line, statusUsage, filepath.FromSlash(file)+" would be lost")
		refused(t, "erode noise.toml "+flags, statusUsage, "add --replace")
		gully(t, line+" --replace")
		if bytes.Equal(content(file), theirs) {
			t.Errorf("--replace has not replaced %s", file)
		}
		gully(t, line+" --seed 2") // a script may replace its own result
		create(file, theirs)
		gully(t, "erode in.png --size 33x33 --fit crop"+quick+flags)
	}
	create("empty.png", nil) // as mktemp leaves it
	gully(t, "erode --size 33 -o empty.png"+quick)
}

func TestUnrealsHeaderReplacesNoOtherJSON(t *testing.T) {
	inScratch(t)
	create("a.json", []byte(`{"author": "me"}`))
	refused(t, "convert in.png --for unreal --size 127 -o a.r16", statusUsage, "a.json would be lost")
	gully(t, "convert in.png --for unreal --size 127 -o a.r16 --replace")
	gully(t, "convert in.png --for unreal --size 127 -o a.r16")
}

func TestFewerTilesLeaveNoneOfTheEarlierButAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	gully(t, "erode --size 129 --tiles 4 -o t.png --maps wear"+quick)
	gully(t, "erode --size 129 --tiles 2 --seed 2 --lock t_wear_x3_y3.png -o t.png"+quick)
	want := []string{"t_wear_x3_y3.png", "t_x0_y0.png", "t_x0_y1.png", "t_x1_y0.png", "t_x1_y1.png"}
	if got := testbed.Must(filepath.Glob("*")); !slices.Equal(got, want) {
		t.Errorf("the folder has %v", got)
	}
	for range 2 { // the folder for the batch import is new only the first time
		gully(t, "erode --size 65 --tiles 2 --for unity -o u"+quick)
	}
}
