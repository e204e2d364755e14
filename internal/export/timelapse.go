package export

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

const (
	// DefaultFrames is how many frames a run has unless the user says otherwise.
	DefaultFrames = 200
	// MaxFrames is the most that four digits can number.
	MaxFrames = 9999
)

// Timelapse writes numbered frames: height_0001.png, with one range for all, and relief_0001.png.
// That range is known only at the end, so the frames wait without loss in a hidden folder until Finish.
// One goroutine may use it at a time.
type Timelapse struct {
	folder, spool string
	made          bool // whether the folder is new
	shot          Shot
	width, height int // of every frame
	span          heightmap.Range
	count         int

	queue   chan *sim.Snapshot
	stopped chan struct{} // closed when the writer ends; until then the fields above are its own
	drain   func()
	failure error
}

// NewTimelapse prepares a folder. Its snapshots should have the layers that the shot needs.
func NewTimelapse(folder string, shot Shot) (*Timelapse, error) {
	info, missing := os.Stat(folder)
	if missing == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; name a folder for the frames", folder)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, atomicfile.Explain(folder, err)
	}
	spool, err := os.MkdirTemp(folder, ".gully-frames-")
	if err != nil {
		return nil, atomicfile.Explain(folder, err)
	}
	t := &Timelapse{folder: folder, spool: spool, made: missing != nil, shot: shot, queue: make(chan *sim.Snapshot, 2), stopped: make(chan struct{})}
	t.drain = sync.OnceFunc(func() {
		close(t.queue)
		<-t.stopped
	})
	go t.write()
	return t, nil
}

func (t *Timelapse) write() {
	defer close(t.stopped)
	renderer, err := t.shot.newRenderer()
	if t.failure = err; err != nil {
		return
	}
	defer renderer.Close()
	for snapshot := range t.queue {
		if t.failure = t.spoolFrame(snapshot, renderer); t.failure != nil {
			return
		}
	}
}

func frameName(kind string, number int) string { return fmt.Sprintf("%s_%04d.png", kind, number) }

func (t *Timelapse) spooled(number int) string {
	return filepath.Join(t.spool, fmt.Sprint(number, ".r32"))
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

func (t *Timelapse) spoolFrame(snapshot *sim.Snapshot, renderer *render.Renderer) error {
	m, span, number := heightmap.Map(snapshot.Heightmap()), rangeOf(snapshot), t.count+1
	if number == 1 {
		t.width, t.height, t.span = m.Width, m.Height, span
	}
	if t.shot.Low == t.shot.High {
		t.shot.Low, t.shot.High = span.Low, span.High // so that the camera stays put
	}
	relief, err := t.shot.drawWith(renderer, snapshot)
	if err != nil {
		return err
	}
	if err := Picture(filepath.Join(t.spool, frameName("relief", number)), relief); err != nil {
		return err
	}
	if err := heightmap.Write(t.spooled(number), m, span); err != nil {
		return err
	}
	t.span, t.count = t.span.Union(span), number
	return nil
}

// Finish encodes the height frames with span, or their common range if that is nil, and moves all frames into the folder.
func (t *Timelapse) Finish(ctx context.Context, span *heightmap.Range) (summary string, err error) {
	if t.drain(); t.failure != nil {
		return "", t.failure
	}
	if span == nil {
		span = &t.span
	}
	encoders, ctx := errgroup.WithContext(ctx)
	encoders.SetLimit(min(runtime.NumCPU(), 4))
	for number := 1; number <= t.count; number++ {
		encoders.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return t.encode(number, *span)
		})
	}
	if err := encoders.Wait(); err != nil {
		return "", err
	}
	for number := 1; number <= t.count; number++ {
		for _, name := range []string{frameName("height", number), frameName("relief", number)} {
			if err := os.Rename(filepath.Join(t.spool, name), filepath.Join(t.folder, name)); err != nil {
				return "", atomicfile.Explain(filepath.Join(t.folder, name), err)
			}
		}
	}
	summary = fmt.Sprintf("%d frames; height range %s m", t.count, span)
	if t.hasStaleFrames() {
		summary += fmt.Sprintf("; frames above %d are left from an earlier run", t.count)
	}
	return summary, nil
}

func (t *Timelapse) encode(number int, span heightmap.Range) error {
	data, err := os.ReadFile(t.spooled(number))
	if err != nil {
		return err
	}
	m := heightmap.Map{Width: t.width, Height: t.height, Values: make([]float32, t.width*t.height)}
	if _, err := binary.Decode(data, binary.LittleEndian, m.Values); err != nil {
		return err
	}
	if err := os.Remove(t.spooled(number)); err != nil {
		return err
	}
	return heightmap.Write(filepath.Join(t.spool, frameName("height", number)), m, span)
}

var framePattern = regexp.MustCompile(`^(?:height|relief)_(\d+)\.png$`)

func (t *Timelapse) hasStaleFrames() bool {
	entries, _ := os.ReadDir(t.folder) // this only earns a warning
	for _, entry := range entries {
		if match := framePattern.FindStringSubmatch(entry.Name()); match != nil {
			if number, _ := strconv.Atoi(match[1]); number > t.count {
				return true
			}
		}
	}
	return false
}

// Close removes the frames that Finish has not put in place, and a new folder that is then empty.
func (t *Timelapse) Close() {
	t.drain()
	_ = os.RemoveAll(t.spool) // nothing more can be done about it
	if t.made {
		_ = os.Remove(t.folder) // it stays if it has frames
	}
}
