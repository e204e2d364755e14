package document

import (
	"bytes"
	"cmp"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

func TestAMaskIsReadOnceAndSavedBesideItsRecipe(t *testing.T) {
	folder := t.TempDir()
	white, saved := filepath.Join(folder, "white.r16"), filepath.Join(folder, "saved.toml")
	testbed.Must(0, os.WriteFile(white, slices.Repeat([]byte{0xff}, 2*16*16), 0o600))
	d := newHarness(Options{})
	defer d.Close()
	d.SetValue("lock_mask.file", filepath.Join(folder, "none.png"))
	d.hear("no such file")
	d.SetValue("lock_mask.file", white)
	d.SaveRecipe(saved)
	d.hear("Saved")
	if text := string(testbed.Must(os.ReadFile(saved))); !strings.Contains(text, `file = "white.r16"`) {
		t.Errorf("the recipe is\n%s", text)
	}

	testbed.Must(0, os.Remove(white))
	d.SetValue("terrain.seed", "4")
	before := d.idle()
	d.Run()
	if after := d.idle(); after.Progress != 1 || after.Values["terrain.seed"] != 4 || !slices.Equal(heights(after), heights(before)) {
		t.Error("the locked ground changed, or the run did not happen")
	}
	d.Open(saved)
	d.hear("white.r16: there is no such file")
}

// lockFile writes a mask of the size of sampleFile, which is white in the ten western columns of its eight northern rows.
func lockFile(t *testing.T) string {
	picture := image.NewGray(image.Rect(0, 0, 48, 32))
	draw.Draw(picture, image.Rect(0, 0, 10, 8), image.White, image.Point{}, draw.Src)
	var data bytes.Buffer
	path := filepath.Join(t.TempDir(), "lock.png")
	testbed.Must(0, cmp.Or(png.Encode(&data, picture), os.WriteFile(path, data.Bytes(), 0o600)))
	return path
}

// locked returns the rectangle around the white of the lock.
func locked(s *State) (area image.Rectangle) {
	width := s.Snapshot.Heightmap().Width
	for i, white := range s.Snapshot.Layer("lock_mask") {
		if white > 0 {
			area = area.Union(image.Rect(i%width, i/width, i%width+1, i/width+1))
		}
	}
	return area
}

func TestAMaskStaysOnItsGroundThroughImportSettingsAndProjects(t *testing.T) {
	source, lock, saved := sampleFile(t, "in.png"), lockFile(t), filepath.Join(t.TempDir(), "a.gully")
	d := newHarness(Options{})
	defer d.Close()
	expect := func(what string, want image.Rectangle) {
		t.Helper()
		if got := locked(d.idle()); got != want {
			t.Errorf("%s the lock is on %v, want %v", what, got, want)
		}
	}
	d.ShowLayers([]string{"lock_mask"})
	d.ChooseMask("lock", lock)
	d.Open(source, "source.flip", "horizontal")
	expect("chosen before its source,", image.Rect(38, 0, 48, 8))
	d.Reload(source, "source.crop", "4,2,24x20", "source.flip", "vertical")
	expect("after a crop", image.Rect(0, 14, 6, 20))
	d.Undo()
	expect("after an undo", image.Rect(38, 0, 48, 8))
	d.Redo()
	d.Reload("")
	expect("after a reload", image.Rect(0, 14, 6, 20))

	d.Save(saved)
	testbed.Must(d.outcome())
	d.Clear()
	d.Open(saved)
	expect("in the project", image.Rect(0, 14, 6, 20))
	d.ChooseMask("lock", lock)
	expect("chosen again in the project,", image.Rect(0, 14, 6, 20))
	testbed.Must(0, os.Remove(lock))
	d.Reload(source, "source.crop", "6,0,24x20", "source.flip", "")
	expect("without its file", image.Rect(0, 2, 4, 8))

	d.Reload(source, "source.crop", "20,10,24x20")
	d.hear("lock mask is empty")
	d.SetValue("rain_mask.above", "99999")
	d.hear("rain mask is empty")
}
