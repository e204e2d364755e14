package document

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// oldProject saves two takes, and then raises one cell of the stored terrain by 23 m, as if another release had made it.
func oldProject(t *testing.T) (path string, stored, replayed []float32) {
	path = filepath.Join(t.TempDir(), "old.gully")
	d := newHarness(Options{})
	defer d.Close()
	d.NewTake()
	d.Run()
	replayed = heights(d.idle())
	d.Save(path)
	testbed.Must(d.outcome())
	p := testbed.Must(project.Read(path))
	ground := p.Terrain.Heightmap()
	ground.Values[1000] += 23
	p.Terrain, p.Outdated = testbed.Must(sim.NewSnapshot(ground, map[string][]float32{"flow": p.Terrain.Layer("flow")})), true
	testbed.Must(0, project.Write(path, p))
	return path, ground.Values, replayed
}

func TestAProjectWhoseReplayDiffersKeepsItsStoredTerrain(t *testing.T) {
	path, stored, replayed := oldProject(t)
	original := testbed.Must(os.ReadFile(path))
	d := newHarness(Options{})
	defer d.Close()
	showsStored := func(when string) *State {
		t.Helper()
		s := d.idle()
		if !slices.Equal(heights(s), stored) || !strings.Contains(s.Notes, "corrects faults") || !strings.Contains(s.Notes, "by up to 23 m (0.01 m on average)") {
			t.Errorf("%s it does not show the stored terrain, or says %q", when, s.Notes)
		}
		return s
	}
	d.Open(path)
	d.hear("as it was saved")
	if s := showsStored("once it is open"); s.Modified || len(s.Bookmarks) > 0 {
		t.Error("opening has changed the work")
	}
	d.ShowLayers([]string{"wear", "change"})
	uneroded := direct(small, 0).Heightmap().Values[1000]
	if s := showsStored("with other layers").Snapshot; s.Layer("wear") == nil || max(s.Layer("change")[1000]-(stored[1000]-uneroded), stored[1000]-uneroded-s.Layer("change")[1000]) > 1e-3 {
		t.Error("the view lacks the wear, or the change is not the stored terrain's")
	}
	d.Save(path)
	testbed.Must(d.outcome())
	if !bytes.Equal(testbed.Must(os.ReadFile(path)), original) {
		t.Error("opening and saving has changed the file")
	}

	out := filepath.Join(t.TempDir(), "out.r32")
	d.Export(export.Request{Path: out, Maps: []string{"flow", "wear"}})
	if news := d.hear("Exported").Text; !strings.Contains(news, "wear was not saved") || strings.Contains(news, "flow was not saved") ||
		!slices.Equal(testbed.Must(heightmap.Open(out, importing.Decoding{})).Values, stored) {
		t.Errorf("Export does not write the stored terrain, or says %q", news)
	}

	d.Paint(dab("raise", 0.1, 0.1))
	d.EndGesture()
	if s := d.idle(); heights(s)[1000] != replayed[1000] || s.Notes != "" {
		t.Error("a stroke does not go on from the replay")
	}
	d.Undo()
	showsStored("after an undo")
	d.scrubTo(0.5)
	d.scrubTo(1)
	takes := showsStored("after a scrub").Takes
	d.UseTake(takes[0].ID)
	d.UseTake(takes[1].ID)
	showsStored("after another take")

	d.Run()
	d.idle()
	d.scrubTo(0.5)
	if s := d.scrubTo(1); !slices.Equal(heights(s), replayed) || len(s.Bookmarks) != 1 {
		t.Fatalf("Run Again does not give the replay, or leaves the bookmarks %v", s.Bookmarks)
	}
	d.Save(path)
	testbed.Must(d.outcome())
	d.Open(path)
	s := d.idle()
	if !slices.Equal(heights(s), replayed) || s.Notes != "" || s.Bookmarks[0].Name != history.SavedName {
		t.Errorf("saved anew, it opens on another terrain, with %q and %v", s.Notes, s.Bookmarks)
	}
	d.GoToBookmark(s.Bookmarks[0].ID)
	showsStored("at its bookmark")
}

func TestAStoredTerrainOutlastsWorkThatDoesNotWaitForTheReplay(t *testing.T) {
	for name, work := range map[string]func(d harness){
		"nothing": func(harness) {}, "an edit": func(d harness) { d.SetValue("terrain.seed", "9") }, "a scrub": func(d harness) { d.Scrub(0.3) }, "a pause": harness.Pause,
	} {
		path, stored, _ := oldProject(t)
		d := newHarness(Options{})
		d.Open(path)
		work(d)
		d.Save(path)
		d.Close()
		p := testbed.Must(project.Read(path))
		terrains := slices.Concat(p.Bookmarks, []project.Bookmark{{Terrain: p.Terrain}})
		if !slices.ContainsFunc(terrains, func(b project.Bookmark) bool { return slices.Equal(b.Terrain.Heightmap().Values, stored) }) {
			t.Errorf("after %s, a save has lost the stored terrain", name)
		}
	}
}
