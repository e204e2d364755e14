package export

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/sim"
)

// Timelapse gathers the frames of a film. Their range of heights, the legend and the pace of a turntable are known
// only at the end, so the snapshots wait in a hidden folder until Finish. One goroutine may use it at a time.
type Timelapse struct {
	film Film
	made bool // whether the film's folder is new

	queue   chan *sim.Snapshot
	stopped chan struct{} // closed when the writer ends; until then the spool and the failure are its own
	drain   func()
	spool   *spool
	failure error
}

// NewTimelapse prepares a film's folder. Its snapshots should have the layers that the shot needs.
func NewTimelapse(film Film) (_ *Timelapse, err error) {
	if err := film.Check(); err != nil {
		return nil, err
	}
	film.Overlay, film.Draft = "", false // these are aids to painting and moving
	t := &Timelapse{film: film, queue: make(chan *sim.Snapshot, 2), stopped: make(chan struct{})}
	if err := t.prepare(); err != nil {
		t.removeFolder()
		return nil, err
	}
	t.drain = sync.OnceFunc(func() {
		close(t.queue)
		<-t.stopped
	})
	go func() {
		defer crash.Guard()
		t.write()
	}()
	return t, nil
}

// name is what messages call the film.
func (t *Timelapse) name() string { return cmp.Or(t.film.Folder, t.film.GIF, t.film.MP4) }

func (t *Timelapse) prepare() (err error) {
	folder := t.film.Folder
	if folder != "" {
		info, missing := os.Stat(folder)
		if missing == nil && !info.IsDir() {
			return fmt.Errorf("%s is a file; name a folder for the frames", folder)
		}
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return atomicfile.Explain(folder, err)
		}
		t.made = missing != nil
	}
	for _, movie := range t.film.movies() {
		if err := atomicfile.Probe(movie.path); err != nil {
			return err
		}
	}
	t.spool, err = newSpool(cmp.Or(folder, filepath.Dir(t.name())), t.film.Layers())
	return atomicfile.Explain(t.name(), err)
}

func (t *Timelapse) write() {
	defer close(t.stopped)
	for snapshot := range t.queue {
		if t.failure = atomicfile.Explain(t.name(), t.spool.add(snapshot)); t.failure != nil {
			return
		}
	}
}

// Add takes the next frame, which has the size of those before it. It waits if the disk is behind,
// and its error may be that of an earlier frame.
func (t *Timelapse) Add(snapshot *sim.Snapshot) error {
	select {
	case t.queue <- snapshot:
		return nil
	case <-t.stopped:
		return t.failure
	}
}

// Follow adds all the film's frames, evenly spaced from the start of an engine's run to the progress end.
// advance takes the engine on to a progress.
func (t *Timelapse) Follow(engine *sim.Engine, end float64, advance func(until float64) error) error {
	for number := 1; number <= t.film.Count; number++ {
		if err := advance(end * (float64(number) / float64(t.film.Count))); err != nil {
			return err
		}
		snapshot, err := engine.Snapshot(t.film.Layers()...)
		if err != nil {
			return err
		}
		if err := t.Add(snapshot); err != nil {
			return err
		}
	}
	return nil
}

// Close removes what Finish has not put in place, and a new folder that is then empty.
func (t *Timelapse) Close() {
	t.drain()
	_ = os.RemoveAll(t.spool.folder) // nothing more can be done about it
	t.removeFolder()
}

func (t *Timelapse) removeFolder() {
	if t.made {
		_ = os.Remove(t.film.Folder) // it stays if it has frames
	}
}
