package app

import (
	"fmt"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	native "github.com/sqweek/dialog"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/atomicfile"
)

// film asks how a timelapse is to be made, and shows how far it is beside the status line, which leaves the editor free.
type film struct {
	editor   *editor
	form     *filmForm // the latest to be shown, or nil
	chosen   *filmForm // the latest to be accepted, or nil
	strip    fyne.CanvasObject
	progress *look.Progress
}

func newFilm(e *editor) *film {
	m := &film{editor: e, progress: look.NewProgress()}
	m.strip = container.NewCenter(container.NewHBox(look.Gap(0), look.Wide(270, m.progress.Container), look.NewButton("Cancel", e.doc.CancelFilm)))
	m.strip.Hide()
	return m
}

func (m *film) toggleRecording() {
	e := m.editor
	if e.shown.Recording {
		e.doc.StopRecording()
		return
	}
	m.form = newFilmForm(e)
	if m.chosen != nil {
		m.form.adopt(m.chosen)
	}
	m.form.suit(e.shown)
	box := e.newPrompt("Timelapse", m.form.content)
	m.form.accept.OnTapped = func() {
		if !m.form.accept.Disabled() {
			m.chosen = m.form
			box.Hide()
			m.askFolder()
		}
	}
	e.showPrompt(box, m.form.accept.OnTapped, look.NewButton("Cancel", box.Hide), m.form.accept)
	e.window.Canvas().Focus(m.form.count)
}

func (m *film) askFolder() {
	e, f := m.editor, m.editor.files
	film, _ := m.form.film() // it has been checked
	live, replay := m.form.isLive(), m.form.replay()
	// The library's folder dialog cannot start in a given place, so a save dialog names the new folder.
	suggestion := filepath.Join(f.folder, f.stem()+"_timelapse")
	dialog := native.File().Title("New Folder for the Timelapse").SetStartDir(f.folder)
	f.ask(func() (string, error) {
		return dialog.SetStartFile(filepath.Base(atomicfile.FreeName(suggestion))).Save()
	}, func(folder string) {
		f.folder, film.Folder = filepath.Dir(folder), folder
		if live {
			e.doc.Record(film)
		} else {
			e.doc.Film(film, replay)
		}
	})
}

// show is for every tick.
func (m *film) show() {
	filming, busy := m.editor.doc.Filming()
	setVisible(m.strip, busy)
	if !busy {
		return
	}
	caption, share := "Timelapse", 0.0
	if filming.Count > 0 {
		// In percents, as each new caption repaints the window.
		share = float64(100*(filming.Number-1)/filming.Count) / 100
		caption += fmt.Sprintf(": %s, %.0f%%", filming.Doing, 100*share)
	}
	if filming.Waiting > 0 {
		caption += fmt.Sprintf("  (%d to come)", filming.Waiting)
	}
	m.progress.Set(share, caption)
}
