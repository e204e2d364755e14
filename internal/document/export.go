package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/sim"
)

// exports are those that are being written or wait their turn.
type exports struct {
	mutex   sync.Mutex
	cancels []context.CancelFunc
	share   float64 // of the first
}

func (e *exports) change(edit func()) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	edit()
}

// ExportableAt reports whether Snapshot has the output size, and that is size.
func (s *State) ExportableAt(size int) bool { return s.Exportable() && s.Sizes.Output() == size }

// ShapeAt is the terrain's with that many cells along its longer side.
func (s *State) ShapeAt(size int) export.Shape {
	cells, aspect := float64(size), s.Values["terrain.aspect"]
	return export.Shape{Width: int(math.Round(cells * min(aspect, 1))), Height: int(math.Round(cells / max(aspect, 1))), Wraps: export.Wraps(s.Recipe)}
}

// Export writes the terrain as it is now. It refuses unless State.Exportable, and the output size suits the request.
func (d *Document) Export(request export.Request) {
	state, settled := d.Settled()
	request.Spare = state.Uses
	// A build need not wait for the preview to be recomputed at its new size.
	d.send(command{run: func(s *session) { s.failed(s.export(request)) }, waits: !settled || !state.Built})
}

// Exporting reports how far an export has got, if one is under way.
func (d *Document) Exporting() (share float64, busy bool) {
	e := &d.exports
	e.change(func() { share, busy = e.share, len(e.cancels) > 0 })
	return share, busy
}

// CancelExport gives up those that are not over, and leaves nothing of them.
func (d *Document) CancelExport() {
	d.exports.change(func() {
		for _, cancel := range d.exports.cancels {
			cancel()
		}
	})
}

func (s *session) export(request export.Request) error {
	shape := export.Shape{Width: s.sizes.Width, Height: s.sizes.Height, Wraps: export.Wraps(s.recipe)}
	plan, err := request.Plan(shape)
	if err := cmp.Or(s.checkOverwrite(s.file.path, []string{request.Path}), err); err != nil {
		return err
	}
	if err := s.checkOverwrite(s.file.path, plan.Files()); err != nil {
		return err
	}
	if err := s.checkExportRoom(plan); err != nil {
		return err
	}
	snapshot, remarks, err := s.exportable(request.Layers())
	if err != nil {
		return err
	}
	terrain, e := export.Terrain{Snapshot: snapshot, Recipe: s.recipe, Source: s.source}, &s.exports
	ctx, cancel := context.WithCancel(context.Background())
	e.change(func() { e.cancels = append(e.cancels, cancel) })
	s.offLoop(func() {
		defer cancel()
		receipt, err := request.Write(ctx, terrain, func(share float64) { e.change(func() { e.share = share }) })
		e.change(func() { e.cancels, e.share = e.cancels[1:], 0 })
		if errors.Is(err, context.Canceled) {
			s.say("the export was cancelled, and no file has changed")
		} else if !s.failed(err) {
			s.notify(Message{Text: describeExport(plan, receipt, remarks), Exported: receipt})
		}
	})
	return nil
}

// exportable returns the terrain at the output size.
func (s *session) exportable(layers []string) (snapshot *sim.Snapshot, remarks []string, err error) {
	switch built := s.built(); {
	case built != nil:
		return built.snapshot, nil, nil
	case s.sizes.Reduced():
		return nil, nil, fmt.Errorf("the output size is %d cells, and the preview has %d; build it first", s.sizes.Output(), s.sizes.running)
	}
	if snapshot, remarks, err = s.heldExport(layers); snapshot != nil || err != nil {
		return snapshot, remarks, err
	}
	if progress := s.engine.Progress(); progress < 1 {
		remarks = []string{fmt.Sprintf("the run was at %.0f%%", math.Floor(100*progress))}
	}
	snapshot, err = s.engine.Snapshot(layers...)
	return snapshot, remarks, err
}

func describeExport(plan *export.Plan, receipt *export.Receipt, remarks []string) string {
	news := fmt.Sprintf("exported %s: %s", filepath.Base(plan.Path), receipt.Entries[0].Meaning)
	if len(plan.Maps) > 0 {
		news += "; maps beside it: " + strings.Join(plan.Maps, ", ")
	}
	return sentences(slices.Concat([]string{news}, remarks, receipt.Remarks))
}
