package document

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func filmOf(folder string, count int) export.TimelapseOptions {
	return export.TimelapseOptions{PictureOptions: export.FromAbove(render.DefaultView()), Count: count, Rate: export.DefaultRate, Folder: folder}
}

// checkLastFrame compares it with heights, to the 16 bits of the range that news gives.
func checkLastFrame(t *testing.T, folder string, count int, news string, want []float32) {
	t.Helper()
	var span grid.Range
	_, summary, _ := strings.Cut(news, "range ")
	testbed.Must(fmt.Sscanf(summary, "%g:%g", &span.Low, &span.High))
	m, err := heightmap.Open(filepath.Join(folder, fmt.Sprintf("height_%04d.png", count)), importing.Decoding{})
	if !slices.EqualFunc(testbed.Must(m, err).Values, want, func(level, height float32) bool {
		return math.Abs(float64(level)-(float64(height)-span.Low)/(span.High-span.Low)*65535) < 0.51
	}) {
		t.Errorf("the last frame in %s is another terrain", folder)
	}
}

// paintOnTheWay stops at about a sixth of the run, after a stroke.
func paintOnTheWay(d harness) {
	for range 16 {
		d.Step()
		d.idle()
	}
	d.Paint(sim.Stroke{Tool: "raise", Radius: 0.2, Strength: 1, Falloff: 1, Dabs: []sim.Dab{{East: 0.4, South: 0.6}}})
	d.EndGesture()
}

func TestAFilmEndsWithWhatTheEditorShows(t *testing.T) {
	t.Chdir(t.TempDir())
	d := newHarness(Options{Recipe: testbed.Must(recipes.With(sim.DefaultRecipe(), recipes.SizeKey, "192"))})
	defer d.Close()
	d.SetPreview(128)
	paintOnTheWay(d)
	ends := func(folder string, replay Replay) string {
		d.Film(filmOf(folder, 2), replay)
		return d.hear("Saved " + folder).Text
	}
	checkLastFrame(t, "head", 2, ends("head", Replay{}), heights(d.idle()))
	news := ends("large", Replay{OutputSize: true, ToTheEnd: true})
	d.Build("192")
	checkLastFrame(t, "large", 2, news, heights(d.until(func(s *State) bool { return s.Built })))
}

func TestATakeFilmedAfterwardsHasTheFramesOfALiveOne(t *testing.T) {
	t.Chdir(t.TempDir())
	d := newHarness(Options{})
	defer d.Close()
	d.Record(filmOf("live", 9))
	paintOnTheWay(d)
	d.Run()
	d.hear("Saved live")
	plain := newHarness(Options{})
	defer plain.Close()
	paintOnTheWay(plain)
	plain.Run()
	if !same(d.idle(), plain.idle()) {
		t.Error("recording has changed the result")
	}
	d.Scrub(0.1) // the playhead has no say
	d.EndScrub()
	film := filmOf("after", 9)
	film.GIF = "a.gif"
	d.Film(film, Replay{})
	d.hear("; a.gif: ")
	frames := testbed.Must(filepath.Glob("live/*"))
	for _, frame := range frames {
		if !bytes.Equal(testbed.Must(os.ReadFile(frame)), testbed.Must(os.ReadFile(filepath.Join("after", filepath.Base(frame))))) {
			t.Errorf("%s is another afterwards", frame)
		}
	}
	if _, err := os.Stat("after/a.gif"); len(frames) != 18 || err != nil {
		t.Errorf("there are %d files, and of the GIF: %v", len(frames), err)
	}
}

func TestAFilmIsMadeBesideTheWorkAndCanBeCancelled(t *testing.T) {
	t.Chdir(t.TempDir())
	d := newHarness(Options{})
	for _, folder := range []string{"cancelled", "unfinished"} {
		d.Film(filmOf(folder, export.MaxFrames), Replay{})
	}
	d.Step()
	d.idle()
	for filming, _ := d.Filming(); filming.Number < 2; filming, _ = d.Filming() {
		time.Sleep(time.Millisecond)
	}
	if filming, busy := d.Filming(); !busy || filming.Waiting != 1 {
		t.Errorf("after a step, the film is at %+v", filming)
	}
	d.CancelFilm()
	d.hear("was cancelled")
	d.Close()
	if left := testbed.Must(filepath.Glob("*")); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
