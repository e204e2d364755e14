package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	stdgif "image/gif"

	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/export/gif"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

const side = 32

// hill has a peak off its centre, and wear in proportion to its height.
func hill(metres float64) *sim.Snapshot {
	heights := make([]float32, side*side)
	for i := range heights {
		x, y := float64(i%side-11), float64(i/side-13)
		heights[i] = float32(metres * math.Exp(-(x*x+y*y)/40))
	}
	return testbed.Must(sim.NewSnapshot(sim.Heightmap{Width: side, Height: side, CellSize: 10, Values: heights}, map[string][]float32{"wear": heights}))
}

func smallFilm() TimelapseOptions {
	shot := FromAbove(render.DefaultView())
	shot.Width, shot.Height = 97, 65
	return TimelapseOptions{PictureOptions: shot, Count: 1, Rate: 30}
}

func shoot(ctx context.Context, film TimelapseOptions, report func(string, int, int), snapshots ...*sim.Snapshot) error {
	timelapse := testbed.Must(NewTimelapse(film))
	defer timelapse.Close()
	for _, snapshot := range snapshots {
		testbed.Must(0, timelapse.Add(snapshot))
	}
	_, err := timelapse.Finish(ctx, nil, report)
	return err
}

func quietly(string, int, int) {}

func reliefOf(folder string, number int) *image.RGBA {
	return testbed.Must(png.Decode(bytes.NewReader(testbed.Must(os.ReadFile(filepath.Join(folder, frameName("relief", number))))))).(*image.RGBA)
}

// gap is the root mean square of the differences within a, in screen values.
func gap(a, b *image.RGBA) float64 {
	var gaps []float64
	for y := range a.Rect.Dy() {
		for i := range 4 * a.Rect.Dx() {
			if i%4 < 3 {
				gaps = append(gaps, float64(a.Pix[y*a.Stride+i])-float64(b.Pix[y*b.Stride+i]))
			}
		}
	}
	return testbed.RMS(gaps)
}

func everything() []string {
	return append(testbed.Must(filepath.Glob("*")), testbed.Must(filepath.Glob("*/*"))...)
}

func TestTheSpoolLosesNoBit(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		values := func(name string) []float32 {
			return slices.Repeat(rapid.SliceOfN(rapid.Float32Range(-1e6, 1e6), 17, 17).Draw(t, name), 16)
		}
		heights, layers := sim.Heightmap{Width: 16, Height: 17, CellSize: 0.3, Values: values("heights")}, map[string][]float32{}
		for _, name := range []string{"water", "flow"} {
			if rapid.Bool().Draw(t, "has "+name) {
				layers[name] = values(name)
			}
		}
		s := testbed.Must(newSpool(folder, []string{"flow"}))
		testbed.Must(0, s.add(testbed.Must(sim.NewSnapshot(heights, layers))))
		got := testbed.Must(s.pop(1))
		if m := got.Heightmap(); m.Width != 16 || m.CellSize != 0.3 || !slices.Equal(m.Values, heights.Values) ||
			!slices.Equal(got.Layer("water"), layers["water"]) || !slices.Equal(got.Layer("flow"), layers["flow"]) {
			t.Fatal("another snapshot comes back")
		}
	})
}

func TestAGIFHasEveryFrameInOnePaletteAndKeepsTime(t *testing.T) {
	t.Chdir(t.TempDir())
	film := smallFilm()
	film.Folder, film.GIF = "f", "f/a.gif"
	testbed.Must(0, shoot(t.Context(), film, quietly, hill(40), hill(90), hill(90)))
	movie := testbed.Must(stdgif.DecodeAll(bytes.NewReader(testbed.Must(os.ReadFile(film.GIF)))))
	if !slices.Equal(movie.Delay, []int{3, 4, 3}) || movie.LoopCount != 0 {
		t.Fatalf("three frames at 30 a second last %v hundredths, and loop %d", movie.Delay, movie.LoopCount)
	}
	screen := image.NewRGBA(image.Rect(0, 0, film.Width, film.Height))
	for i, frame := range movie.Image {
		draw.Draw(screen, screen.Rect, frame, image.Point{}, draw.Over)
		if off := gap(reliefOf("f", i+1), screen); off > 4 || !slices.Equal(frame.Palette, movie.Image[0].Palette) {
			t.Errorf("frame %d is off by %.1f, or has its own palette", i+1, off)
		}
	}
	if bytes.Count(movie.Image[2].Pix, []byte{gif.Unchanged}) != film.Width*film.Height {
		t.Error("the dither moves in a still picture")
	}
}

func TestAnMP4HasEveryFrameWhateverItsNameAndSize(t *testing.T) {
	if _, err := FindFFmpeg(); err != nil {
		testbed.Lacks(t, "ffmpeg", err)
	}
	t.Chdir(t.TempDir())
	film := smallFilm()
	film.Folder, film.MP4 = "-f %d", "-pipe:1 %03d.mp4"
	testbed.Must(0, shoot(t.Context(), film, quietly, hill(40), hill(200), hill(90)))
	testbed.Must(0, os.Rename(film.MP4, "a.mp4"))
	raw := testbed.Must(exec.Command("ffmpeg", strings.Fields("-v error -i a.mp4 -f rawvideo -pix_fmt rgba pipe:1")...).Output())
	frame := image.NewRGBA(image.Rect(0, 0, 98, 66))
	if len(raw) != 3*len(frame.Pix) {
		t.Fatalf("it holds %d bytes, and three frames of 98x66 have %d", len(raw), 3*len(frame.Pix))
	}
	for i := range 3 {
		copy(frame.Pix, raw[i*len(frame.Pix):])
		if own, next := gap(reliefOf(film.Folder, i+1), frame), gap(reliefOf(film.Folder, (i+1)%3+1), frame); own > 6 || own > next/2 {
			t.Errorf("frame %d is off by %.1f, and by %.1f from the next", i+1, own, next)
		}
	}
}

func TestAFailingFFmpegCostsNoFrames(t *testing.T) {
	tools := t.TempDir()
	t.Chdir(t.TempDir())
	t.Setenv("PATH", tools)
	film := smallFilm()
	film.GIF, film.MP4 = "a.gif", "a.mp4"
	if err := film.Probe(); !strings.Contains(fmt.Sprint(err), "not on the PATH") {
		t.Errorf("without ffmpeg, the probe says %v", err)
	}
	testbed.Must(0, os.WriteFile(filepath.Join(tools, "ffmpeg"), []byte("#!/bin/sh\necho half > movie.mp4\necho out of order >&2\nexit 1\n"), 0o777))
	err := shoot(t.Context(), film, quietly, hill(40))
	if want := "a.mp4: ffmpeg failed (out of order); try another build of it, or make a GIF; the frames are safe in a_frames"; fmt.Sprint(err) != want {
		t.Errorf("the error is %v", err)
	}
	if got := everything(); !slices.Equal(got, []string{"a.gif", "a_frames", "a_frames/height_0001.png", "a_frames/relief_0001.png"}) {
		t.Errorf("it left %v", got)
	}
}

func TestACancelledFilmLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	film := smallFilm()
	film.Folder, film.GIF = "new/f", "a.gif"
	for _, during := range []string{"drawing", "making the GIF"} {
		ctx, cancel := context.WithCancel(t.Context())
		err := shoot(ctx, film, func(doing string, number, _ int) {
			if doing == during && number == 2 {
				cancel()
			}
		}, hill(40), hill(50))
		cancel()
		if !errors.Is(err, context.Canceled) || len(everything()) > 0 {
			t.Errorf("while %s: the error is %v, and it left %v", during, err, everything())
		}
	}
}

func TestTheLegendAndTheCameraHoldStill(t *testing.T) {
	testbed.NeedGL(t)
	film := smallFilm()
	film.Width, film.Height, film.TopDown, film.Zoom = 320, 180, false, 1.3
	// The legend is on the left, and the block's near corner on the right. Neither is near the hill.
	for _, film.Show = range []string{"wear", "height"} {
		film.Folder = t.TempDir()
		testbed.Must(0, shoot(t.Context(), film, quietly, hill(4), hill(50)))
		first, last := reliefOf(film.Folder, 1), reliefOf(film.Folder, 2)
		const ink = 200 // the legend's labels are lighter, and all that shows through its panel darker
		for x := range 220 {
			for y := 155; y < 170; y++ {
				if a, b := first.RGBAAt(x+9, y).G, last.RGBAAt(x+9, y).G; min(a, b) < ink/2 && max(a, b) > ink {
					t.Fatalf("%s: the legend's labels change at %d,%d", film.Show, x+9, y)
				}
			}
		}
		corner := image.Rect(250, 100, 320, 180)
		if off := gap(first.SubImage(corner).(*image.RGBA), last.SubImage(corner).(*image.RGBA)); off > 2 {
			t.Errorf("%s: the block's corner moves, by %.1f", film.Show, off)
		}
	}
}

func TestATurntableLoopsEvenly(t *testing.T) {
	testbed.NeedGL(t)
	film, still := smallFilm(), hill(60)
	film.TopDown, film.Turntable, film.Folder, film.Bearing = false, true, t.TempDir(), 200
	testbed.Must(0, shoot(t.Context(), film, quietly, still, still, still))
	for i, bearing := range []float64{200, 320, 80} {
		film.Bearing, film.Zoom = bearing, 0.9
		if gap(reliefOf(film.Folder, i+1), testbed.Must(film.Draw(t.Context(), still))) != 0 {
			t.Errorf("frame %d does not face %g°", i+1, bearing)
		}
	}
}
