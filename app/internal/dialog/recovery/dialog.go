// Package recovery tells of a crash, and offers the unsaved work of editors that did not quit.
package recovery

import (
	"fmt"
	"path/filepath"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/task"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/settings"
)

const title = "Recover Unsaved Work"

type Dialog struct {
	Dialogs *dialog.Stack
	Tasks   *task.Runner
	Folders settings.Folders
	Recover func(project.Orphan)
}

// OpenIfNeeded is for when the editor starts.
func (d *Dialog) OpenIfNeeded() {
	d.Tasks.OffMain(func() func() {
		log := crash.Unreported(d.Folders.Crashes)
		orphans := project.Orphans(d.Folders.Recovery)
		return func() {
			if log != "" {
				d.Dialogs.Queue(log, func() { d.reportCrash(log) })
			}
			d.offer(orphans)
		}
	})
}

// Open offers the unsaved work, or says that there is none.
func (d *Dialog) Open() {
	d.Tasks.OffMain(func() func() {
		if orphans := project.Orphans(d.Folders.Recovery); len(orphans) > 0 {
			return func() { d.offer(orphans) }
		}
		return func() { d.Dialogs.Inform(title, "There is no unsaved work from an earlier session.") }
	})
}

func (d *Dialog) reportCrash(log string) {
	text := "Gully crashed when it last ran. Any unsaved work is offered next.\n\n" +
		"Please report it at " + assets.Home + ", with this log:\n" + log
	d.Dialogs.Inform("Gully Has Crashed", text, look.NewButton("Copy the Path", func() { look.Copy(log) }))
}

// offer asks about one at a time. Once one is recovered the rest stay for later, as they would take its place.
func (d *Dialog) offer(orphans []project.Orphan) {
	if len(orphans) == 0 {
		return
	}
	orphan, older := orphans[0], orphans[1:]
	work := "an untitled project"
	if orphan.Path != "" {
		work = filepath.Base(orphan.Path) + " in " + words.ShortFolder(orphan.Path)
	}
	heading := title
	if len(older) > 0 {
		heading += fmt.Sprintf("  (%d older)", len(older))
	}
	text := fmt.Sprintf("Gully was stopped with unsaved work on %s. It has a copy from %s.\n\n"+
		"Later keeps the copy, for the next start or the File menu.", work, orphan.Time.Format("2 January, 15:04"))
	d.Dialogs.Queue(orphan.File, func() {
		box := d.Dialogs.NewTextBox(heading, text)
		accept := box.Closing(func() { d.Recover(orphan) })
		later := box.Closing(func() { d.offer(older) })
		discard := func() {
			d.Dialogs.Confirm("Discard", "Delete the unsaved work on "+work+"? This cannot be undone.", func() {
				later()
				d.Tasks.OffMain(func() func() { return d.Dialogs.UnlessFailed(orphan.Discard(), nil) })
			})
		}
		box.Open(accept,
			look.NewButton("Discard…", discard), look.NewButton("Later", later), look.NewMainButton("Recover", accept))
	})
}
