package app

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/export"
)

// obstacleAt is what the disk has against an export's path. It is quick enough for every letter typed.
func obstacleAt(state *document.State, path string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("there is no folder %s; create it or choose another", filepath.Dir(path))
	}
	return state.CheckOverwrite(path)
}

// inspection follows the path that is being typed.
type inspection struct {
	path     string // the latest to be looked at
	busy     bool
	obstacle error // which stands until the next answer, so that it does not flicker
	asked    time.Time
}

// isStale reports whether an obstacle is old enough to have been put right.
func (i *inspection) isStale() bool {
	return i.obstacle != nil && !i.busy && time.Since(i.asked) > time.Second
}

func (f *exportForm) inspect(path string) {
	if f.disk.busy || path == f.disk.path && !f.disk.isStale() {
		return
	}
	f.disk.busy = true
	state := f.editor.shown
	f.editor.offMain(func() func() {
		obstacle := obstacleAt(state, path)
		return func() {
			f.disk = inspection{path: path, obstacle: obstacle, asked: time.Now()}
			f.check()
		}
	})
}

// clear makes sure that a plan's files can be written, so that no build is made in vain, and asks before it replaces any but
// those that are as the last export left them. It drops the plan unless that is still wanted when the disk has answered.
func (x *exporter) clear(plan *export.Plan, wanted func() bool, refuse func(error), then func()) {
	if x.clearing {
		return
	}
	x.clearing = true
	var own []string
	if last := x.repeatable(); last != nil {
		own = last.Files()
	}
	e, state, wrote := x.editor, x.editor.shown, x.wrote
	e.offMain(func() func() {
		err := cmp.Or(obstacleAt(state, plan.Path), state.CheckOverwrite(plan.Files()...))
		if err == nil {
			err = atomicfile.Probe(plan.Files()[0])
		}
		isLast := func(path string) bool { return slices.Contains(own, path) && wrote.Holds(path) }
		sparing := *plan
		sparing.Spare = state.Uses
		taken := slices.DeleteFunc(plan.Taken(), isLast)
		left := slices.DeleteFunc(sparing.Leftovers(), isLast)
		return func() {
			x.clearing = false
			switch {
			case !wanted():
			case err != nil:
				refuse(err)
			case len(taken)+len(left) == 0:
				then()
			default:
				e.confirm("Replace", replaceQuestion(taken, left, own), then)
			}
		}
	})
}

// replaceQuestion takes the files that an export would write over, those that it would remove, and those of the last export.
func replaceQuestion(taken, left, last []string) string {
	var sentences []string
	switch {
	case len(taken) == 1 && slices.Contains(last, taken[0]):
		sentences = append(sentences, filepath.Base(taken[0])+" is not as your last export left it.")
	case len(taken) == 1:
		sentences = append(sentences, filepath.Base(taken[0])+" exists already.")
	case len(taken) > 1:
		sentences = append(sentences, fmt.Sprintf("%d of the files exist already, such as %s.", len(taken), filepath.Base(taken[0])))
	}
	switch {
	case len(left) == 1:
		sentences = append(sentences, filepath.Base(left[0])+", from an earlier export, would be removed.")
	case len(left) > 1:
		sentences = append(sentences, fmt.Sprintf("%d files of an earlier export would be removed, such as %s.", len(left), filepath.Base(left[0])))
	}
	if len(taken)+len(left) == 1 {
		return sentences[0] + " Replace it?"
	}
	return strings.Join(sentences, " ") + " Replace them?"
}
