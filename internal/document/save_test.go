package document

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/testbed"
)

func (d harness) touch() *State {
	d.Paint(dab("raise", 0.5, 0.5))
	d.EndGesture()
	return d.idle()
}

// dabsIn measures the work in a project, and checks that it replays to its terrain.
func dabsIn(t *testing.T, path string) (count int) {
	t.Helper()
	p, err := project.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	moment := p.Takes[p.Current].Checkpoint
	if p.Exact && !slices.Equal(replay(moment), p.Terrain.Heightmap().Values) {
		t.Errorf("%s does not replay to its terrain", path)
	}
	for _, edit := range moment.Timeline().Edits {
		if edit.Stroke != nil {
			count += len(edit.Stroke.Dabs)
		}
	}
	return count
}

// outcome waits for the end of a save, and counts the warnings of sharing that have come before.
func (d harness) outcome() (warnings int, err error) {
	for m := range d.messages {
		if m.Shared != "" {
			warnings++
		}
		if m.Saved != "" {
			d.idle()
			return warnings, m.Err
		}
	}
	return 0, nil
}

func TestTwoEditorsOnOneProjectLoseNothing(t *testing.T) {
	folder := t.TempDir()
	options, path, link := Options{Recovery: filepath.Join(folder, "recovery")}, filepath.Join(folder, "a.gully"), filepath.Join(t.TempDir(), "link")
	testbed.Must(0, os.Symlink(folder, link))
	first, second := newHarness(options), newHarness(options)
	first.Save(path)
	testbed.Must(first.outcome())
	second.Open(filepath.Join(link, "a.gully"))

	first.touch()
	first.Save(path)
	first.Save(path) // its own save is no stranger's
	for range 2 {
		if warnings, err := first.outcome(); warnings != 0 || err != nil {
			t.Errorf("the first editor has %d warnings, and %v", warnings, err)
		}
	}
	second.touch()
	second.touch()
	second.Save(path)
	if warnings, err := second.outcome(); warnings != 1 || !errors.Is(err, project.ErrChanged) || !second.idle().Modified || dabsIn(t, path) != 1 {
		t.Errorf("the second editor has %d warnings and %v, and the file has %d dabs", warnings, err, dabsIn(t, path))
	}
	second.SaveOver(path)
	if _, err := second.outcome(); err != nil || dabsIn(t, path) != 2 {
		t.Errorf("replacing gives %v and %d dabs", err, dabsIn(t, path))
	}
	if !first.idle().Superseded() || second.idle().Superseded() {
		t.Error("the first editor does not know that it holds the last copy of its work")
	}
	first.Save(path)
	if _, err := first.outcome(); !errors.Is(err, project.ErrChanged) {
		t.Errorf("now the first editor's save gives %v", err)
	}

	first.Close()
	second.Close()
	if left := testbed.Must(os.ReadDir(options.Recovery)); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}

func TestARecipeReadsAnUnusualFileOnlyOnTheUsersWord(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "stranger.toml")
	testbed.Must(0, os.WriteFile(filepath.Join(folder, "secret"), []byte(strings.Repeat("0123456789abcdef", 64)), 0o600))
	testbed.Must(0, os.Symlink("secret", filepath.Join(folder, "link.raw")))
	for _, name := range []string{"secret", "link.raw"} {
		testbed.Must(0, os.WriteFile(path, []byte(`source = {file = "`+name+`", raw_type = "uint8"}`+"\n"+testbed.Cycle), 0o600))
		d := newHarness(Options{})
		d.Open(path)
		unusual, ok := errors.AsType[*UnusualFiles](d.hear(name).Err)
		if !ok || d.idle().Moment.Source() != nil {
			t.Fatalf("%s was read unasked", name)
		}
		d.Open(path, unusual.Pairs...)
		if d.idle().Moment.Source() == nil {
			t.Errorf("%s was not read when asked", name)
		}
		d.Close()
	}
}

func TestASourceThatHasMovedWithItsProjectIsReloadedAndSpared(t *testing.T) {
	source, moved := sampleFile(t, "in.png"), filepath.Join(t.TempDir(), "moved")
	d := newHarness(Options{})
	defer d.Close()
	d.Open(source)
	d.Save(filepath.Join(filepath.Dir(source), "a.gully"))
	testbed.Must(d.outcome())
	before := d.idle()
	testbed.Must(0, os.Rename(filepath.Dir(source), moved))
	d.Open(filepath.Join(moved, "a.gully"))
	if err := d.idle().CheckOverwrite(filepath.Join(moved, "in.png")); err == nil {
		t.Error("an export may replace the source")
	}
	d.Reload("")
	if err := d.hear("in.png").Err; err != nil || !slices.Equal(heights(d.idle()), heights(before)) {
		t.Errorf("reloading gives %v, or another terrain", err)
	}
	testbed.Must(0, os.Remove(filepath.Join(moved, "in.png")))
	d.Reload("")
	d.hear("Replace Source")
}
