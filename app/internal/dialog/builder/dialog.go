// Package builder has the two dialogs of a build: one asks for the size, and the other shows the progress.
package builder

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/recipes"
)

type Document interface {
	Shown() *document.State
	PlanBuild(size string)
	Build(size string)
	CancelBuild()
}

// Dialog asks for a build, and waits for it.
type Dialog struct {
	Doc     Document
	Dialogs *dialog.Stack
	Needs   *widget.Label // what the typed size takes; nil unless the first dialog is open

	size   *dialog.Entry
	accept *look.Button
	plan   *job.Plan // that Needs shows

	waiting  *dialog.Box
	progress *look.Progress
	then     func() // for when the build has succeeded; may be nil
}

// Open asks for the size.
func (d *Dialog) Open() {
	state := d.Doc.Shown()
	about := "Carries the terrain on to the output size, with your edits in it."
	if !recipes.CoarseToFine(state.Recipe) {
		about += " " + words.SizeCaveat
	}
	d.plan = state.Plan
	d.Needs = &widget.Label{Wrapping: fyne.TextWrapWord}
	d.size = d.Dialogs.NewEntry()
	d.size.SetText(strconv.Itoa(state.Sizes.Output()))
	d.size.OnChanged = func(string) { d.Doc.PlanBuild(d.typedSize()) }
	row := container.NewHBox(widget.NewLabel("Output size"), look.Wide(92, d.size),
		control.NewListButton(words.OutputSizes(), d.size.SetText), widget.NewLabel("cells along the longer side"))
	content := container.NewVBox(dialog.Paragraph(about), row, dialog.FixedRoom(dialog.Width, 5, d.Needs))
	box := d.Dialogs.NewBox("Build", content)
	d.accept = look.NewMainButton("Build", func() {
		// A plan that is still on its way is no obstacle, as the document checks again.
		if size := d.typedSize(); d.plan == nil || d.plan.Size != size || !d.accept.Disabled() {
			box.Hide()
			d.Start(size, nil)
		}
	})
	box.OpenWith(d.accept)
	box.SetOnClosed(func() { d.Needs = nil })
	d.Dialogs.Canvas().Focus(d.size)
	d.Doc.PlanBuild(d.typedSize())
}

func (d *Dialog) typedSize() string { return strings.ReplaceAll(d.size.Text, " ", "") }

// Start builds, and shows the progress. then, unless it is nil, is called once that has succeeded.
func (d *Dialog) Start(size string, then func()) {
	d.then = then
	d.progress = look.NewProgress()
	d.progress.Set(0, "Starting…")
	d.waiting = d.Dialogs.NewBox("Building", look.Wide(dialog.Width, d.progress.Container))
	d.waiting.Keys[fyne.KeyEscape] = d.Doc.CancelBuild
	d.waiting.Open(func() {}, look.NewButton("Cancel", d.Doc.CancelBuild))
	d.Doc.Build(size)
}

// IsBuilding reports whether the progress is shown.
func (d *Dialog) IsBuilding() bool { return d.waiting.IsOpen() }

// Tick follows the document, and runs the time left down through a long step.
func (d *Dialog) Tick(settled bool) {
	state := d.Doc.Shown()
	if d.Needs != nil && state.Plan != d.plan && state.Plan.Size == d.typedSize() {
		d.showPlan(state.Plan)
	}
	switch job := state.Building; {
	case !d.IsBuilding():
	case job != nil:
		caption := fmt.Sprintf("%d × %d cells: %.0f%%", job.Width, job.Height, math.Floor(100*job.Share))
		if job.Share == 0 {
			caption = fmt.Sprintf("Making the ground of %d × %d cells…", job.Width, job.Height)
		} else if left := time.Until(job.End); left > 0 {
			caption += ", " + words.Duration(left) + " left"
		}
		d.progress.Set(job.Share, caption)
	case settled && d.waiting.IsOnTop(): // closing it would also close a question above it
		d.waiting.Hide()
		if state.Built && d.then != nil {
			d.then()
		}
	}
}

func (d *Dialog) showPlan(plan *job.Plan) {
	d.plan = plan
	text := fmt.Sprintf("%d × %d cells need %s.", plan.Width, plan.Height, plan.Memory())
	switch {
	case plan.Err != nil:
		text = "Cannot build: " + strings.TrimPrefix(plan.Err.Error(), recipes.SizeKey+": ") + "."
		d.Needs.Importance = widget.DangerImportance
	case plan.Tight():
		text += " That is close: save your work, and close other programs first."
		d.Needs.Importance = widget.WarningImportance
	default:
		d.Needs.Importance = widget.MediumImportance
	}
	d.Needs.SetText(text)
	look.SetEnabled(d.accept, plan.Err == nil)
}
