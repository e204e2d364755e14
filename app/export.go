package app

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/sim"
)

// exporter asks what to export, builds if it must, and shows the progress beside the status line, which leaves the editor free.
type exporter struct {
	editor   *editor
	form     *exportForm // nil while it is closed
	strip    fyne.CanvasObject
	progress *look.Progress
	askedOn  *sim.Snapshot // the terrain that the form describes
	clearing bool          // whether a plan is waiting for the disk

	last   *export.Plan    // the latest export, or nil
	lastOf string          // the file that was open then
	wrote  *export.Receipt // of the latest to have ended, or nil
	told   []export.Value  // those that were shown after it
}

func newExporter(e *editor) *exporter {
	x := &exporter{editor: e, progress: look.NewProgress()}
	x.strip = container.NewCenter(container.NewHBox(look.Gap(0), look.Wide(200, x.progress.Container), look.NewButton("Cancel", e.doc.CancelExport)))
	x.strip.Hide()
	return x
}

// repeatable is nil once another terrain is open, whose export must not replace this one's.
func (x *exporter) repeatable() *export.Plan {
	if x.lastOf != fileOf(x.editor.shown) {
		return nil
	}
	return x.last
}

func (x *exporter) ask() {
	e := x.editor
	form := newExportForm(e)
	path := filepath.Join(cmp.Or(e.keeper.ExportFolder, e.files.folder), withoutSpaces(e.files.stem())+"_eroded"+cmp.Or(e.keeper.ExportFormat, ".png"))
	if last := x.repeatable(); last != nil {
		path = last.Path
	} else {
		form.offered = path
	}
	form.size.SetText(strconv.Itoa(e.shown.Sizes.Output()))
	form.suit(path)
	box := e.newPrompt("Export", form.content)
	form.accept.OnTapped = func() {
		plan, size, err := form.plan()
		if err != nil {
			return
		}
		onTop := func() bool { return len(e.prompts) > 0 && e.prompts[len(e.prompts)-1] == box }
		x.clear(plan, onTop, form.complain, func() {
			form.remember(plan)
			box.Hide()
			x.told = nil
			x.start(plan, size)
		})
	}
	e.showPrompt(box, form.accept.OnTapped, look.NewButton("Cancel", box.Hide), form.accept)
	x.form, x.askedOn = form, e.shown.Snapshot
	box.SetOnClosed(func() { x.form, x.askedOn = nil, nil })
	e.window.Canvas().Focus(form.path)
}

// again repeats the last export on the terrain as it is now.
func (x *exporter) again() {
	last, state := x.repeatable(), x.editor.shown
	if last == nil {
		x.ask()
		return
	}
	size, _ := last.Fit(state.ShapeAt(state.Sizes.Output()), false) // which fails only for a size that was asked for
	plan, err := last.Plan(state.ShapeAt(size))
	if err != nil {
		x.editor.showError(err)
		return
	}
	x.clear(plan, func() bool { return x.repeatable() == last }, x.editor.showError, func() { x.start(plan, size) })
}

func (x *exporter) start(plan *export.Plan, size int) {
	e := x.editor
	x.last, x.lastOf = plan, fileOf(e.shown)
	write := func() {
		if request := plan.Request; e.shown.ExportableAt(size) { // a cancelled build can leave an older one on the screen
			request.Palette = e.viewport.view.Palette
			e.doc.Export(request)
		}
	}
	if e.shown.ExportableAt(size) {
		write()
	} else {
		e.builds.start(strconv.Itoa(size), write)
	}
}

// hear shows an engine's values, unless they are the same as last time.
func (x *exporter) hear(receipt *export.Receipt) {
	x.wrote = cmp.Or(receipt, x.wrote)
	if receipt == nil || receipt.ValuesPath == "" || slices.Equal(receipt.Values, x.told) {
		return
	}
	e := x.editor
	x.told = receipt.Values
	e.queue(receipt.ValuesPath, func() {
		list := newValueList(e)
		list.set(receipt.Values)
		about := paragraph("Type these into the import dialog. They are also in " + filepath.Base(receipt.ValuesPath) + ", beside the heights.")
		box := e.newPrompt("Exported", container.NewVBox(about, look.Card(list.rows)))
		e.showPrompt(box, box.Hide, look.NewButton("Copy All", list.copyAll), look.NewMainButton("Close", box.Hide))
	})
}

// show is for every tick.
func (x *exporter) show() {
	if now := x.editor.shown.Snapshot; x.form != nil && (x.askedOn != now || x.form.disk.isStale()) {
		x.askedOn = now
		x.form.check()
	}
	share, busy := x.editor.doc.Exporting()
	setVisible(x.strip, busy)
	if busy {
		x.progress.Set(share, fmt.Sprintf("Exporting: %.0f%%", math.Floor(100*share)))
	}
}
