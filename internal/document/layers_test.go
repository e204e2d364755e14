package document

import "testing"

func TestSnapshotsHaveTheLayersThatAreShown(t *testing.T) {
	d := newHarness(Options{})
	defer d.Close()
	d.Step()
	before := d.idle()
	if before.Snapshot.Layer("flow") == nil || before.Snapshot.Layer("wear") != nil {
		t.Error("at first, the layers are not the default view's")
	}
	d.ShowLayers([]string{"wear"})
	if s := d.idle(); s.Snapshot.Layer("wear") == nil || s.Snapshot.Layer("flow") != nil || !same(s, before) || s.Undo != before.Undo {
		t.Error("a paused terrain has not changed its layers, or has changed more")
	}
	d.Undo()
	if d.idle().Snapshot.Layer("wear") == nil {
		t.Error("undo has lost the layer")
	}
}
