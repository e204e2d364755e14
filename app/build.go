package app

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
)

// builds has the two dialogs of a build: one asks for the size, and the other shows the progress.
type builds struct {
	editor *editor

	size   *promptEntry // nil unless the first dialog is open
	needs  *widget.Label
	accept *look.Button
	plan   *document.Plan // that needs shows

	waiting  *dialog.CustomDialog // nil unless a build has been asked for
	progress *look.Progress
	cancel   *look.Button
	then     func() // once it has succeeded
}

func (b *builds) ask() {
	const verb = "Build"
	e, about := b.editor, "Carries the terrain on to the output size, with your edits in it."
	if !recipes.CoarseToFine(e.shown.Recipe) {
		about += " " + sizeMatters
	}
	size := e.newPromptEntry()
	size.SetText(strconv.Itoa(e.shown.Sizes.Output()))
	size.OnChanged = func(string) { e.doc.PlanBuild(b.typed()) }
	b.size, b.plan, b.needs = size, e.shown.Plan, &widget.Label{Wrapping: fyne.TextWrapWord}
	usual := control.NewListButton(outputSizes(), size.SetText)
	row := container.NewHBox(widget.NewLabel("Output size"), look.Wide(92, size), usual, widget.NewLabel("cells along the longer side"))
	room := container.NewGridWrap(fyne.NewSize(promptWidth, 5*theme.TextSize()), b.needs) // so that the buttons stay put
	box := e.newPrompt(verb, container.NewVBox(paragraph(about), row, room))
	start := func() {
		// A plan that is still on its way is no obstacle, as the document checks again.
		if typed := b.typed(); b.plan == nil || b.plan.Size != typed || !b.accept.Disabled() {
			box.Hide()
			b.start(typed, nil)
		}
	}
	b.accept = look.NewMainButton(verb, start)
	e.showPrompt(box, start, look.NewButton("Cancel", box.Hide), b.accept)
	box.SetOnClosed(func() { b.size = nil })
	e.window.Canvas().Focus(size)
	e.doc.PlanBuild(b.typed())
}

func (b *builds) typed() string { return strings.ReplaceAll(b.size.Text, " ", "") }

func (b *builds) start(size string, then func()) {
	e := b.editor
	b.progress, b.then = look.NewProgress(), then
	b.progress.Set(0, "Starting…")
	b.cancel = look.NewButton("Cancel", e.doc.CancelBuild)
	b.waiting = e.newPrompt("Building", look.Wide(promptWidth, b.progress.Container))
	e.showPrompt(b.waiting, func() {}, b.cancel)
	b.waiting.SetOnClosed(func() { b.waiting = nil })
	e.promptKeys[fyne.KeyEscape] = e.doc.CancelBuild
	e.doc.Build(size)
}

// show is for every tick, so that the time left runs down through a long step.
func (b *builds) show(state *document.State, settled bool) {
	if b.size != nil && state.Plan != b.plan && state.Plan.Size == b.typed() {
		b.showPlan(state.Plan)
	}
	switch job := state.Building; {
	case b.waiting == nil:
	case job != nil:
		caption := fmt.Sprintf("%d × %d cells: %.0f%%", job.Width, job.Height, math.Floor(100*job.Share))
		if job.Share == 0 {
			caption = fmt.Sprintf("Making the ground of %d × %d cells…", job.Width, job.Height)
		} else if left := time.Until(job.End); left > 0 {
			caption += ", " + roughly(left) + " left"
		}
		b.progress.Set(job.Share, caption)
	case settled && b.waiting == b.editor.prompts[len(b.editor.prompts)-1]: // or it would take a question above it away
		b.waiting.Hide()
		if state.Built && b.then != nil {
			b.then()
		}
	}
}

func (b *builds) showPlan(plan *document.Plan) {
	b.plan, b.needs.Importance = plan, widget.MediumImportance
	text := fmt.Sprintf("%d × %d cells need %s.", plan.Width, plan.Height, plan.Memory())
	switch {
	case plan.Err != nil:
		text, b.needs.Importance = "Cannot build: "+strings.TrimPrefix(plan.Err.Error(), recipes.SizeKey+": ")+".", widget.DangerImportance
	case plan.Tight():
		text, b.needs.Importance = text+" That is close: save your work, and close other programs first.", widget.WarningImportance
	}
	b.needs.SetText(text)
	enable(b.accept, plan.Err == nil)
}
