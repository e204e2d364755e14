package document

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
)

func TestALongRunIsToldOfForAsLongAsItHolds(t *testing.T) {
	d := newHarness(Options{})
	defer d.Close()
	short := d.idle()
	d.SetValue("cycle.repeat", "10000")
	d.SetValue("rainfall.drops", "1e9")
	if long := d.idle(); short.Warning != "" || !strings.Contains(long.Warning, "“Rainfall: Drops”") || long.Estimate <= short.Estimate {
		t.Errorf("at %v the warning is %q, and at %v it is %q", short.Estimate, short.Warning, long.Estimate, long.Warning)
	}
	d.SetValue("terrain.seed", "1")
	if d.idle().Warning == "" {
		t.Error("a new terrain has withdrawn the warning")
	}
	d.SetValue("rainfall.enabled", "false")
	if d.idle().Warning != "" {
		t.Errorf("with the stage off, the warning is %q", d.idle().Warning)
	}
}

func TestTheSeaStaysWithItsTerrain(t *testing.T) {
	d := newHarness(Options{})
	defer d.Close()
	d.SetValue("terrain.sea", "9000")
	d.hear("The sea covers all")
	if d.idle().Snapshot.Layer("water") == nil {
		t.Error("the snapshot has no water")
	}
	d.Open(sampleFile(t, "in.png"))
	if s := d.idle(); s.Recipe.Get("terrain.sea") != "none" || s.Snapshot.Layer("water") != nil {
		t.Errorf("another file has the sea at %s", s.Recipe.Get("terrain.sea"))
	}
}

func TestAStagesNotesShowOnceTheRunHasEnded(t *testing.T) {
	d, path := newHarness(Options{}), filepath.Join(t.TempDir(), "hurried.toml")
	defer d.Close()
	recipe := testbed.Must(small.WithStages("hillslope years=1e6 step_years=1e5 diffusivity=0.1 critical_slope=0.2 max_substeps=10"))
	testbed.Must(0, recipes.Write(path, recipe))
	d.Open(path)
	d.Step()
	if d.idle().Notes != "" {
		t.Errorf("after one step it says %q", d.idle().Notes)
	}
	d.Run()
	notes := d.idle().Notes
	if !strings.Contains(notes, "“Hillslope: Slope cap” was lowered") || strings.Contains(notes, "_") {
		t.Errorf("at the end it says %q", notes)
	}
	d.Reset()
	if d.idle().Notes != "" {
		t.Error("the notes outlast their run")
	}
	d.Undo()
	if d.idle().Notes != notes {
		t.Error("undo does not bring the notes back")
	}
}
