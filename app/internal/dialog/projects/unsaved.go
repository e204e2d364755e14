package projects

import (
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/crash"
)

const (
	// documentTimeout is how long a busy document has to say whether the latest commands changed it.
	// After that they count as changes.
	documentTimeout = 400 * time.Millisecond
	// diskTimeout is how long a disk has to say that it still holds the work. After that the work counts as unsaved.
	diskTimeout = 3 * time.Second
)

// discard is an action that would give the present work up.
type discard struct {
	doing      string
	run        func()
	since      time.Time
	superseded chan bool // the disk's answer; nil until it has been asked
}

// BeforeDiscarding calls then once the work is saved, or the user has let it go. doing completes "before …".
func (d *Dialogs) BeforeDiscarding(doing string, then func()) {
	if !d.question.IsOpen() {
		d.pending = &discard{doing: doing, run: then, since: time.Now()}
	}
}

// BeforeQuitting is BeforeDiscarding, after a question about any job that is under way, which busy then names.
func (d *Dialogs) BeforeQuitting(busy string, then func()) {
	ask := func() { d.BeforeDiscarding("quitting", then) }
	if busy == "" {
		ask()
	} else if !d.question.IsOpen() {
		d.question = d.Dialogs.Confirm("Quit", busy+" Quit, and give it up?", ask)
	}
}

// Tick carries a pending discard on, once the saves, the document and the disk can tell whether work would be lost.
func (d *Dialogs) Tick(settled bool) {
	state := d.Doc.Shown()
	switch p := d.pending; {
	case p == nil:
	case len(d.saves) > 0:
		p.since = time.Now()
		p.superseded = nil
	case !settled && time.Since(p.since) < documentTimeout:
	case p.superseded == nil:
		answer := make(chan bool, 1)
		p.superseded = answer
		go func() {
			defer crash.Guard()
			answer <- state.Superseded()
		}()
	case len(p.superseded) > 0:
		d.pending = nil
		if superseded := <-p.superseded; superseded || state.Modified || !settled {
			d.askToSave(p, superseded)
		} else {
			p.run()
		}
	case time.Since(p.since) > diskTimeout:
		d.pending = nil
		d.askToSave(p, false)
	}
}

func (d *Dialogs) askToSave(p *discard, superseded bool) {
	question := "Save your work"
	switch path := d.Doc.Shown().Path; {
	case superseded:
		question = filepath.Base(path) +
			" has been replaced or deleted, and may no longer hold this window's work. Save it"
	case path != "":
		question = "Save the changes to " + filepath.Base(path)
	}
	box := d.Dialogs.NewTextBox("Unsaved Work", question+" before "+p.doing+"?")
	dontSave := box.Closing(p.run)
	save := box.Closing(func() { d.withPath(func(path string) { d.saveAndWait(d.Doc.Save, path, p.run) }) })
	d.question = box
	box.Keys[fyne.KeyS] = save
	box.Keys[fyne.KeyD] = dontSave
	box.Open(save, look.NewButton("Don't Save", dontSave), box.CancelButton(), look.NewMainButton("Save", save))
}
