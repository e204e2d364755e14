package app

import (
	"fmt"
	"path/filepath"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/project"
)

func (p *projects) tellOfCrash() {
	e := p.editor
	e.offMain(func() func() {
		log := crash.Untold(e.folders.Crashes)
		if log == "" {
			return nil
		}
		return func() {
			e.queue(log, func() {
				text := "Gully crashed when it last ran. Any unsaved work is offered next.\n\nPlease report it at " + assets.Home + ", with this log:\n" + log
				box := e.newPrompt("Gully Has Crashed", paragraph(text))
				copyPath := look.NewButton("Copy the Path", func() { e.app.Clipboard().SetContent(log) })
				e.showPrompt(box, box.Hide, copyPath, look.NewMainButton("OK", box.Hide))
			})
		}
	})
}

// findOrphans offers the unsaved work of editors that did not quit. none may be nil.
func (p *projects) findOrphans(none func()) {
	e := p.editor
	e.offMain(func() func() {
		orphans := project.Orphans(e.folders.Recovery)
		if len(orphans) == 0 {
			return none
		}
		return func() { p.offer(orphans) }
	})
}

func (p *projects) recoverWork() {
	p.findOrphans(func() { p.editor.inform("Recover Unsaved Work", "There is no unsaved work from an earlier session.") })
}

// offer asks about one at a time. Those after one that is recovered stay for later, as they would take its place.
func (p *projects) offer(orphans []project.Orphan) {
	if len(orphans) == 0 {
		return
	}
	e, orphan, rest := p.editor, orphans[0], orphans[1:]
	work, title := "an untitled project", "Recover Unsaved Work"
	if orphan.Path != "" {
		work = filepath.Base(orphan.Path) + " in " + shortFolder(filepath.Dir(orphan.Path))
	}
	if len(rest) > 0 {
		title += fmt.Sprintf("  (%d older)", len(rest))
	}
	text := fmt.Sprintf("Gully was stopped with unsaved work on %s. It has a copy from %s.\n\nLater keeps the copy, for the next start or the File menu.",
		work, orphan.Time.Format("2 January, 15:04"))
	e.queue(orphan.File, func() {
		box := e.newPrompt(title, paragraph(text))
		take := closing(box, func() { p.beforeDiscarding("recovering the other", func() { e.doc.Recover(orphan) }) })
		later := closing(box, func() { p.offer(rest) })
		discard := func() {
			e.confirm("Discard", "Delete the unsaved work on "+work+"? This cannot be undone.", func() {
				later()
				e.offMain(func() func() { return e.unlessFailed(orphan.Discard(), nil) })
			})
		}
		e.showPrompt(box, take, look.NewButton("Discard…", discard), look.NewButton("Later", later),
			look.NewMainButton("Recover", take))
	})
}
