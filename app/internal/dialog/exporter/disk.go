package exporter

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/export"
)

// checkTarget refuses a path that an export cannot have. It is quick enough for every letter typed.
func checkTarget(state *document.State, path string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("there is no folder %s; create it or choose another", filepath.Dir(path))
	}
	return state.CheckOverwrite(path)
}

// pathCheck is the latest answer of checkTarget on the path that is being typed.
type pathCheck struct {
	path string
	err  error // stands until the next answer, so that it does not flicker
	time time.Time
	busy bool
}

// isStale reports whether an error is old enough to have been put right.
func (c pathCheck) isStale() bool { return c.err != nil && !c.busy && time.Since(c.time) > time.Second }

func (f *Form) checkPath(path string) {
	if f.pathCheck.busy || path == f.pathCheck.path && !f.pathCheck.isStale() {
		return
	}
	f.pathCheck.busy = true
	state := f.owner.doc.Shown()
	f.owner.tasks.OffMain(func() func() {
		err := checkTarget(state, path)
		return func() {
			f.pathCheck = pathCheck{path: path, err: err, time: time.Now()}
			f.update()
		}
	})
}

// checkDisk makes sure that a plan's files can be written, so that no build is made in vain. It asks before it replaces
// any but those that are as the last export left them. It drops a plan that is not wanted once the disk has answered.
func (d *Dialog) checkDisk(plan *export.Plan, isWanted func() bool, refuse func(error), then func()) {
	if d.isChecking {
		return
	}
	d.isChecking = true
	var lastFiles []string
	if last := d.repeatable(); last != nil {
		lastFiles = last.Files()
	}
	state := d.doc.Shown()
	receipt := d.receipt
	d.tasks.OffMain(func() func() {
		err := cmp.Or(checkTarget(state, plan.Path), state.CheckOverwrite(plan.Files()...))
		if err == nil {
			err = atomicfile.Probe(plan.Files()[0])
		}
		isUntouched := func(path string) bool { return slices.Contains(lastFiles, path) && receipt.Holds(path) }
		sparing := *plan
		sparing.Spare = state.Uses
		replaced := slices.DeleteFunc(plan.Taken(), isUntouched)
		removed := slices.DeleteFunc(sparing.Leftovers(), isUntouched)
		return func() {
			d.isChecking = false
			switch {
			case !isWanted():
			case err != nil:
				refuse(err)
			case len(replaced)+len(removed) == 0:
				then()
			default:
				d.dialogs.Confirm("Replace", replaceQuestion(replaced, removed, lastFiles), then)
			}
		}
	})
}

func replaceQuestion(replaced, removed, lastFiles []string) (text string) {
	switch count := len(replaced); {
	case count == 1 && slices.Contains(lastFiles, replaced[0]):
		text = filepath.Base(replaced[0]) + " is not as your last export left it. "
	case count == 1:
		text = filepath.Base(replaced[0]) + " exists already. "
	case count > 1:
		text = fmt.Sprintf("%d of the files exist already, such as %s. ", count, filepath.Base(replaced[0]))
	}
	switch count := len(removed); {
	case count == 1:
		text += filepath.Base(removed[0]) + ", from an earlier export, would be removed. "
	case count > 1:
		text += fmt.Sprintf("%d files of an earlier export would be removed, such as %s. ",
			count, filepath.Base(removed[0]))
	}
	if len(replaced)+len(removed) == 1 {
		return text + "Replace it?"
	}
	return text + "Replace them?"
}
