// Package timelapse asks how one is to be made, and shows the progress while the user goes on working.
package timelapse

import (
	"fmt"
	"path/filepath"

	native "github.com/sqweek/dialog"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/dialog/files"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/render"
)

type Document interface {
	Shown() *document.State
	Record(film export.TimelapseOptions)
	StopRecording()
	Film(film export.TimelapseOptions, replay document.Replay)
	Filming() (document.Filming, bool)
	CancelFilm()
}

type Viewport interface {
	View() render.View
	TopDownOnly() bool
}

type Dialog struct {
	Form     *Form               // the latest to be shown, or nil
	Progress *look.ProgressStrip // goes beside the status line

	doc      Document
	dialogs  *dialog.Stack
	files    *files.Chooser
	viewport Viewport
	accepted *Form // the latest, or nil
}

func New(doc Document, dialogs *dialog.Stack, chooser *files.Chooser, v Viewport) *Dialog {
	progress := look.NewProgressStrip(270, doc.CancelFilm)
	return &Dialog{Progress: progress, doc: doc, dialogs: dialogs, files: chooser, viewport: v}
}

// OpenOrStop asks for a timelapse, or ends the one that is being recorded.
func (d *Dialog) OpenOrStop() {
	state := d.doc.Shown()
	if state.Recording {
		d.doc.StopRecording()
		return
	}
	form := newForm(d.dialogs, d.viewport)
	if d.accepted != nil {
		form.copyChoices(d.accepted)
	}
	form.offerChoices(state)
	box := d.dialogs.NewBox("Timelapse", form.content)
	form.accept.OnTapped = func() {
		if !form.accept.Disabled() {
			d.accepted = form
			box.Hide()
			d.askFolder(form)
		}
	}
	d.Form = form
	box.OpenWith(form.accept)
	d.dialogs.Canvas().Focus(form.Count)
}

func (d *Dialog) askFolder(form *Form) {
	film, _ := form.film() // it has been checked
	// The library's folder dialog cannot start in a given place, so a save dialog names the new folder.
	suggestion := filepath.Join(d.files.Folder, files.Stem(d.doc.Shown())+"_timelapse")
	box := native.File().Title("New Folder for the Timelapse").SetStartDir(d.files.Folder)
	d.files.Ask(func() (string, error) {
		return box.SetStartFile(filepath.Base(atomicfile.FreeName(suggestion))).Save()
	}, func(folder string) {
		d.files.Folder = filepath.Dir(folder)
		film.Folder = folder
		if form.isLive() {
			d.doc.Record(film)
		} else {
			d.doc.Film(film, form.replay())
		}
	})
}

func (d *Dialog) Tick() {
	filming, busy := d.doc.Filming()
	look.SetVisible(d.Progress, busy)
	if !busy {
		return
	}
	caption := "Timelapse"
	percent := 0 // whole, as each new caption repaints the window
	if filming.Count > 0 {
		percent = 100 * (filming.Number - 1) / filming.Count
		caption += fmt.Sprintf(": %s, %d%%", filming.Doing, percent)
	}
	if filming.Waiting > 0 {
		caption += fmt.Sprintf("  (%d to come)", filming.Waiting)
	}
	d.Progress.Bar.Set(float64(percent)/100, caption)
}
