package document

import (
	"strings"
	"testing"
)

func TestALongRunIsToldOfForAsLongAsItHolds(t *testing.T) {
	d := newDesk(Options{})
	defer d.Close()
	short := d.idle()
	d.Set("cycle.repeat", "10000")
	d.Set("rainfall.drops", "1e9")
	if long := d.idle(); short.Warning != "" || !strings.Contains(long.Warning, "“Rainfall: Drops”") || long.Estimate <= short.Estimate {
		t.Errorf("at %v the warning is %q, and at %v it is %q", short.Estimate, short.Warning, long.Estimate, long.Warning)
	}
	if d.Set("terrain.seed", "1"); d.idle().Warning == "" {
		t.Error("a new terrain has withdrawn the warning")
	}
	if d.Set("rainfall.enabled", "false"); d.idle().Warning != "" {
		t.Errorf("with the stage off, the warning is %q", d.idle().Warning)
	}
}

func TestTheSeaStaysWithItsTerrain(t *testing.T) {
	d := newDesk(Options{})
	defer d.Close()
	d.Set("terrain.sea", "9000")
	if d.hear("The sea covers all"); d.idle().Snapshot.Layer("water") == nil {
		t.Error("the snapshot has no water")
	}
	d.Open(sampleFile(t, "in.png"), "")
	if s := d.idle(); s.Recipe.Get("terrain.sea") != "none" || s.Snapshot.Layer("water") != nil {
		t.Errorf("another file has the sea at %s", s.Recipe.Get("terrain.sea"))
	}
}
