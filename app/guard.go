package app

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/document"
)

const (
	// settling is how long a busy document has to say whether the latest commands changed it. After that they count as changes.
	settling = 400 * time.Millisecond
	// diskPatience is how long a disk has to say that it still holds the work. After that the work counts as unsaved.
	diskPatience = 3 * time.Second
)

// guard asks before unsaved work is given up.
type guard struct {
	waiting  func(unsaved, superseded bool) // until the document and the disk can tell
	since    time.Time
	disk     chan bool // tells whether the file has been superseded; nil until it has been asked
	question *dialog.CustomDialog
}

// beforeDiscarding calls then once the work is saved, or the user has let it go. doing completes "before …".
func (p *projects) beforeDiscarding(doing string, then func()) {
	if slices.Contains(p.editor.prompts, p.question) {
		return
	}
	p.since, p.disk = time.Now(), nil
	p.waiting = func(unsaved, superseded bool) {
		if unsaved || superseded {
			p.askToSave(doing, superseded, then)
		} else {
			then()
		}
	}
}

func (p *projects) decide(state *document.State, settled bool) {
	switch waiting := p.waiting; {
	case waiting == nil:
	case len(p.saves) > 0:
		p.since, p.disk = time.Now(), nil
	case !settled && time.Since(p.since) < settling:
	case p.disk == nil:
		disk := make(chan bool, 1)
		p.disk = disk
		go func() {
			defer crash.Guard()
			disk <- state.Superseded()
		}()
	case len(p.disk) > 0:
		p.waiting = nil
		waiting(state.Modified || !settled, <-p.disk)
	case time.Since(p.since) > diskPatience:
		p.waiting = nil
		waiting(true, false)
	}
}

func (p *projects) askToSave(doing string, superseded bool, then func()) {
	e, work := p.editor, "your work"
	if path := e.shown.Path; path != "" {
		work = "the changes to " + filepath.Base(path)
	}
	question := fmt.Sprintf("Save %s before %s?", work, doing)
	if superseded {
		question = fmt.Sprintf("%s has been replaced or deleted, and may no longer hold this window's work. Save it before %s?", filepath.Base(e.shown.Path), doing)
	}
	box := e.newPrompt("Unsaved Work", paragraph(question))
	discard := closing(box, then)
	save := closing(box, func() { p.withPath(func(path string) { p.saveFirst(e.doc.Save, path, then) }) })
	p.question = box
	e.showPrompt(box, save, look.NewButton("Don't Save", discard), look.NewButton("Cancel", box.Hide),
		look.NewMainButton("Save", save))
	e.promptKeys[fyne.KeyS], e.promptKeys[fyne.KeyD] = save, discard
}

// saveFirst keeps edits out until the file is whole, as then would lose them. Cancel lets the save go on, but not then.
func (p *projects) saveFirst(save func(path string), path string, then func()) {
	e := p.editor
	box := e.newPrompt("Saving", paragraph("Saving "+filepath.Base(path)+"…"))
	p.question = box
	e.showPrompt(box, func() {}, look.NewButton("Cancel", box.Hide))
	p.write(save, path, func(err error) {
		if !slices.Contains(e.prompts, box) {
			p.resolve(err, path, p.saveWith)
			return
		}
		box.Hide()
		if err == nil {
			then()
		}
		p.resolve(err, path, func(save func(string), path string) { p.saveFirst(save, path, then) })
	})
}

func (e *editor) quit() {
	_, filming := e.doc.Filming()
	switch guard := &e.projects.guard; {
	case slices.Contains(e.prompts, guard.question):
	case e.builds.waiting != nil:
		guard.question = e.confirm("Quit", "A build is under way. Quit, and give it up?", e.saveAndQuit)
	case filming && !e.shown.Recording:
		guard.question = e.confirm("Quit", "A timelapse is still being made. Quit, and give it up?", e.saveAndQuit)
	default:
		e.saveAndQuit()
	}
}

func (e *editor) saveAndQuit() {
	e.projects.beforeDiscarding("quitting", func() {
		if state, settled := e.doc.Settled(); state.Modified || !settled { // a run goes on after a save
			e.doc.Discard()
		}
		e.leave()
	})
}

// leave hides the window at once, and ends the program when all is written. Unsaved work is kept for recovery.
// The OpenGL goroutines must be gone before Fyne shuts GLFW down.
func (e *editor) leave() {
	e.window.Hide()
	go func() {
		defer crash.Guard()
		e.shutDown()
		if !e.ended.Load() {
			fyne.Do(e.app.Quit)
		}
	}()
}
