package export

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/sim"
)

// Timelapse gathers the frames of a film. Their range of heights, the legend and the pace of a turntable are known
// only at the end, so the snapshots wait in a hidden folder until Finish. One goroutine may use it at a time.
type Timelapse struct {
	film       TimelapseOptions
	newFolders []string // the innermost first
	room       func(folder string) (bytes int64, known bool)
	expected   int // frames in all; 0 unless Follow adds them

	queue   chan *sim.Snapshot
	stopped chan struct{} // closed when the writer ends; until then only it may use spool and failure
	drain   func()        // closes the queue, and waits for the writer
	spool   *spool
	failure error
}

// NewTimelapse prepares a film's folder. Its snapshots should have the layers that the shot needs.
func NewTimelapse(film TimelapseOptions) (_ *Timelapse, err error) {
	if err := film.Check(); err != nil {
		return nil, err
	}
	// These are aids to painting and to moving the camera.
	film.Overlay = ""
	film.Draft = false
	t := &Timelapse{film: film, room: atomicfile.FreeBytes, queue: make(chan *sim.Snapshot, 2), stopped: make(chan struct{})}
	if err := t.prepare(); err != nil {
		t.removeFolders()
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
		if err := t.makeFolder(folder); err != nil {
			return err
		}
	}
	for _, path := range t.film.Files() {
		// New frames need no probe, as making the spool shows that their folder can be written.
		if exists(path) || path == t.film.GIF || path == t.film.MP4 {
			if err := atomicfile.Probe(path); err != nil {
				return err
			}
		}
	}
	t.spool, err = newSpool(cmp.Or(folder, filepath.Dir(t.name())), t.film.Layers())
	return atomicfile.Explain(t.name(), err)
}

func (t *Timelapse) makeFolder(folder string) error {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; name a folder for the frames", folder)
	}
	for path := filepath.Clean(folder); path != filepath.Dir(path) && !exists(path); path = filepath.Dir(path) {
		t.newFolders = append(t.newFolders, path)
	}
	return atomicfile.Explain(folder, os.MkdirAll(folder, 0o777))
}

// expect refuses a film whose frames would not fit on the disk, even if they compress well.
func (t *Timelapse) expect(start *sim.Snapshot) error {
	const perCell, perPixel = 1.5, 0.4 // bytes in a PNG: heights mostly take 1.8 to 2, and pictures 0.45 to 2.3
	width, height := t.film.sizeFor(start)
	t.expected = t.film.Count
	perFrame := perCell*float64(len(start.Heightmap().Values)) + perPixel*float64(width*height)
	return t.checkRoom(int64(float64(t.expected) * perFrame))
}

func (t *Timelapse) checkRoom(need int64) error {
	if free, known := t.room(t.spool.scratch.Folder); known && need > free {
		return fmt.Errorf("%s: the frames to come need at least %s, and the disk has %s free; "+
			"free some space, choose another disk, or ask for fewer frames",
			t.name(), memory.FormatBytes(need), memory.FormatBytes(free))
	}
	return nil
}

func (t *Timelapse) write() {
	defer close(t.stopped)
	for snapshot := range t.queue {
		t.failure = atomicfile.Explain(t.name(), t.spool.add(snapshot))
		if t.failure == nil {
			t.failure = t.checkRoom(int64(t.expected-t.spool.count()) * t.spool.smallest)
		}
		if t.failure != nil {
			return
		}
	}
}

// Add takes the next frame, which has the size of those before it. It waits if the disk is behind,
// and its error may be that of an earlier frame.
func (t *Timelapse) Add(snapshot *sim.Snapshot) error {
	select {
	case <-t.stopped: // checked first, as the select below may choose the queue while that has room
		return t.failure
	default:
	}
	select {
	case t.queue <- snapshot:
		return nil
	case <-t.stopped:
		return t.failure
	}
}

// Follow adds all the film's frames, evenly spaced from the start of an engine's run to the progress end.
// advance runs the engine up to a progress. Follow fails as soon as the disk clearly cannot hold the frames.
func (t *Timelapse) Follow(engine *sim.Engine, end float64, advance func(until float64) error) error {
	start, err := engine.Snapshot()
	if err != nil {
		return err
	}
	if err := t.expect(start); err != nil {
		return err
	}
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

// Close removes what Finish has not put in place, and the new folders that are then empty.
func (t *Timelapse) Close() {
	t.drain()
	t.spool.scratch.Remove()
	t.removeFolders()
}

func (t *Timelapse) removeFolders() {
	for _, folder := range t.newFolders {
		removeEmptyFolder(folder)
	}
}
