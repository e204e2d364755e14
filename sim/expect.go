package sim

import (
	"errors"

	"github.com/gully/gully/sim/internal/run"
)

var errUnexpected = errors.New("the run has left out layers that this needs, as ExpectOnly allowed; " +
	"call Restore or Start first")

// ExpectOnly says that the run will only be advanced from now on, and that its snapshots will need no more than
// the names, which are those of [Engine.Snapshot]. If they need no wear, deposit or flow, the last level may leave
// those out, which saves time and memory. The heights and the report are the same.
//
// Until the next Start or Restore, checkpoints may then be thin, and it may be an error to ask for another layer, to
// make an edit or to resize.
func (e *Engine) ExpectOnly(layers ...string) {
	// A run on a GPU needs whole checkpoints to fall back on.
	if e.run == nil || e.backend.Machine.Device != nil {
		return
	}
	if asked := e.sortLayers(layers); !e.run.NeedsRecords(asked.fields, asked.named...) {
		e.run.DropLayers()
	}
}

// checkExpected refuses the layers that a run has left out.
func (asked askedLayers) checkExpected(r *run.Run) error {
	if r.HasDroppedLayers() && r.NeedsRecords(asked.fields, asked.named...) {
		return errUnexpected
	}
	return nil
}

// checkChangeable is for what may come to need any layer.
func (e *Engine) checkChangeable() error {
	switch {
	case e.run == nil:
		return errNotStarted
	case e.run.HasDroppedLayers():
		return errUnexpected
	}
	return nil
}
