package app

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2/dialog"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// importer shows what a heightmap will become, and lets the user say what its file cannot.
type importer struct {
	editor *editor
	path   string
	keep   bool // whether the strokes and settings stay
	form   *importForm
	box    *dialog.CustomDialog

	requests chan []string // holds the latest values that have not been tried
	pending  int           // the trials that are still to come
	accepted bool          // whether Enter came meanwhile
	stop     context.CancelFunc
}

// importFile reads in the background, and then opens the dialog. Only the latest call counts.
func (e *editor) importFile(path string, keep bool) {
	if e.importer != nil {
		e.importer.stop()
	}
	ctx, stop := context.WithCancel(context.Background())
	m := &importer{editor: e, path: path, keep: keep, requests: make(chan []string, 1), stop: stop}
	e.importer = m
	e.status.say("Reading " + filepath.Base(path) + "…")
	go func() {
		defer crash.Guard()
		m.work(ctx, e.doc.State())
	}()
}

// reimport is for the source that is open.
func (e *editor) reimport() {
	if path := e.doc.State().Recipe.Get(recipes.SourceKey); path != "" {
		e.importFile(path, true)
	} else {
		e.status.say("The terrain is noise, so there is no file to import again.")
	}
}

// work has a goroutine of its own. It writes nothing, so quitting does not wait for it.
func (m *importer) work(ctx context.Context, state *document.State) {
	e := m.editor
	source, err := document.NewImporter(state.Recipe, m.path, m.keep)
	if err != nil {
		e.onMain(func() { e.showError(err) })
		return
	}
	renderer := render.NewTopDown()
	defer renderer.Close()
	for pairs := []string(nil); ; {
		trial := source.Try(previewCells, pairs...)
		var picture *image.RGBA
		if trial.Err == nil {
			picture, trial.Err = drawPreview(ctx, renderer, trial)
		}
		e.onMain(func() {
			if ctx.Err() == nil {
				m.show(trial, picture)
			}
		})
		select {
		case pairs = <-m.requests:
		case <-ctx.Done():
			return
		case <-e.closing:
			return
		}
	}
}

func (m *importer) show(trial document.Trial, picture *image.RGBA) {
	e := m.editor
	switch {
	case m.form != nil:
		if m.pending--; m.pending > 0 {
			return
		}
		m.form.show(trial, picture)
		if m.accepted {
			m.accepted = false
			m.accept()
		}
	case trial.File == nil && !recipes.IsAmbiguous(trial.Err): // no setting can mend it
		m.end()
		e.status.say("")
		if m.keep {
			e.showError(trial.Err)
		} else {
			e.tell(document.Message{Opened: m.path, Err: trial.Err})
		}
	default:
		e.status.say("")
		m.form = newImportForm(e, trial.Recipe, m.request)
		m.form.hasStrokes = m.keep && slices.ContainsFunc(e.shown.Timeline.Edits, func(edit sim.Edit) bool { return edit.Stroke != nil })
		m.form.show(trial, picture)
		m.form.guessSize(trial.Err)
		e.queue(fmt.Sprintf("import %p", m), m.ask) // an older one of the same file may still be in the queue
	}
}

func (m *importer) request() {
	select {
	case <-m.requests:
	default:
		m.pending++
	}
	m.accepted = false
	m.requests <- m.form.pairs()
}

func (m *importer) ask() {
	e := m.editor
	if e.importer != m {
		return
	}
	m.box = e.newPrompt("Import "+shortened(filepath.Base(m.path), 60), m.form.content)
	m.form.accept.OnTapped = m.accept
	if m.keep {
		m.form.accept.SetText("Apply")
	}
	e.showPrompt(m.box, m.accept, look.NewButton("Cancel", m.box.Hide), m.form.accept)
	m.box.SetOnClosed(m.end)
	m.form.focus()
}

func (m *importer) accept() {
	switch {
	case m.pending > 0:
		m.accepted = true
	case m.form.accept.Disabled():
	case m.keep:
		m.box.Hide()
		m.editor.doc.Reload(m.path, m.form.pairs()...)
	default:
		m.box.Hide()
		m.editor.doc.Open(m.path, m.form.pairs()...)
	}
}

func (m *importer) end() {
	m.stop()
	if m.editor.importer == m {
		m.editor.importer = nil
	}
}
