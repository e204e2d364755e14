package cli

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

// tree is all that lies in a folder, with the content of each file.
func tree(folder string) map[string]string {
	found := map[string]string{}
	testbed.Must(0, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		found[path] = ""
		if err == nil && entry.Type().IsRegular() {
			found[path] = string(content(path))
		}
		return err
	}))
	return found
}

// changes names what differs in a folder from an earlier tree.
func changes(folder string, before map[string]string) (paths []string) {
	after := tree(folder)
	for path := range maps.Keys(before) {
		if _, exists := after[path]; !exists {
			paths = append(paths, path)
		}
	}
	for path, text := range after {
		if old, existed := before[path]; !existed || old != text {
			paths = append(paths, path)
		}
	}
	return slices.Sorted(slices.Values(paths))
}

// refused runs a line that must end before any erosion, with one message, and change nothing.
func refused(t *testing.T, line string, wantStatus int, want string) {
	t.Helper()
	before := tree(".")
	status, _, log := try(t.Context(), line)
	if changed := changes(".", before); status != wantStatus || strings.Count(log, "\n") != 1 || !strings.Contains(log, want) || changed != nil {
		t.Errorf("%s: status %d, %q, and it changed %v; want %d, %q", line, status, log, changed, wantStatus, want)
	}
}

func TestNoOutputReplacesAnInput(t *testing.T) {
	inScratch(t)
	t.Setenv("PATH", t.TempDir())
	testbed.Must(0, os.WriteFile(filepath.Join(os.Getenv("PATH"), "ffmpeg"), nil, 0o700))
	testbed.Must(0, os.Mkdir("f", 0o700))
	create("mask.png", content("in.png"))
	create("r.toml", []byte("source.file = 'in.png'\nrain_mask.file = 'mask.png'\n[[stage]]\nprocess = 'thermal'"))
	gully(t, "convert in.png -o in.r16")
	gully(t, "erode r.toml -o a.gully")
	outputs := map[string]map[string]string{
		"erode": {
			"x.png": "-o x.png", "x.gully": "-o x.gully", "x.r32.json": "-o x.r32", "x_slope.png": "-o x.png --maps slope",
			"x_blender.txt": "-o x.glb --for blender", "r.png": "-o o.png --relief r.png", "x.json": "-o o.png --report x.json",
			"x.gif": "-o o.png --gif x.gif", "x.mp4": "-o o.png --mp4 x.mp4", "f/height_0002.png": "-o o.png --frames f --frame-count 2",
		},
		"convert":        {"x.png": "-o x.png", "x_slope.png": "-o x.png --maps slope"},
		"render":         {"x.png": "-o x.png"},
		"render --erode": {"x.png": "-o x.png"},
	}
	for _, c := range []struct{ input, files string }{
		{"in.r16", "in.r16 in.r16.json"}, {"r.toml", "r.toml in.png mask.png"}, {"a.gully", "a.gully in.png mask.png"},
		{"--recipe r.toml", "r.toml in.png"}, {"--lock mask.png", "mask.png"}, {"a.gully --set source.file=in.r16", "in.r16"},
	} {
		for command, ways := range outputs {
			if strings.Contains(c.input, "--") && command != "erode" {
				continue
			}
			for output, flags := range ways {
				for i, file := range strings.Fields(c.files) {
					link := [...]func(old, name string) error{os.Symlink, os.Link}[(i+len(flags))%2]
					testbed.Must(0, link(testbed.Must(filepath.Abs(file)), output))
					refused(t, fmt.Sprint(command, " ", c.input, " ", flags), statusUsage, output+" is an input")
					testbed.Must(0, os.Remove(output))
				}
			}
		}
	}
	create("f/relief_0200.png", content("in.png"))
	testbed.Must(0, os.Symlink("f", "g"))
	refused(t, "erode f/relief_0200.png --frames g/ -o o.png", statusUsage, "is an input")
	refused(t, "convert in.png -o f/../in.png", statusUsage, "is an input")
	gully(t, "erode f/relief_0200.png --frames f --frame-count 2 -o o.png"+quick)
}

func TestNoTwoOutputsShareAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	testbed.Must(0, os.MkdirAll("f/deep", 0o700))
	for link, target := range map[string]string{"here": ".", "deep": "f/deep", "ahead.png": "o.png"} {
		testbed.Must(0, os.Symlink(target, link))
	}
	for _, flags := range []string{
		"-o o.png --relief O.PNG", "-o o.png --relief here/o.png", "-o o.png --relief ahead.png", "-o f/o.png --report deep/../o.png",
		"-o o.r32 --report o.r32.json", "-o o.png --gif a.gif --report a.gif", "-o o.png --maps wear --report o_wear.png",
		"-o f/height_0001.png --frames f", "-o o.png --relief f/relief_0007.png --frames here/f",
		"-o o.png --frames o.png", "-o o.png --report new --frames new/frames", "-o o.png --gif a.gif --frames a.gif/",
	} {
		refused(t, shortRun+flags, statusUsage, "two outputs")
	}
}

func TestTwoRunsAtOnceLeaveOneWholeResult(t *testing.T) {
	inScratch(t)
	gully(t, "erode "+plainRun+"-o a.gully")
	for _, output := range []string{"o.png", "o.gully"} {
		var wants []string
		var runs sync.WaitGroup
		line := func(seed int) string { return fmt.Sprint("erode a.gully -o ", output, " --seed ", seed) }
		for seed := range 2 {
			gully(t, line(seed))
			wants = append(wants, string(content(output)))
		}
		testbed.Must(0, os.Remove(output))
		before := tree(".")
		for seed := range 2 {
			runs.Go(func() {
				if status, _, log := try(t.Context(), line(seed)); status != statusDone {
					t.Error(log)
				}
			})
		}
		runs.Wait()
		if changed := changes(".", before); !slices.Equal(changed, []string{output}) || !slices.Contains(wants, string(content(output))) {
			t.Errorf("they changed %v, or %s is neither's", changed, output)
		}
	}
}
