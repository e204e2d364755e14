package document

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// With no more cores than this, the loop rests so that the viewport can answer in time.
	fewCores = 4
	// The time that a draft takes to reach the screen is taken to lie between these.
	quickFrame, slowFrame = 80 * time.Millisecond, 300 * time.Millisecond
	// cameraShare is how many times as long as its steps the loop rests while the camera moves.
	cameraShare = 6
)

// viewportLoad is what the window has told of its drawing.
type viewportLoad struct {
	draftTime   atomic.Int64
	cameraMoved atomic.Pointer[time.Time]
}

// NoteDraft tells how long the viewport has taken to draw a new terrain, so that a run can make way for as long.
func (d *Document) NoteDraft(took time.Duration) { d.viewport.draftTime.Store(int64(took)) }

// NoteCamera tells that the camera has moved. A run makes way while it does.
func (d *Document) NoteCamera() { d.viewport.cameraMoved.Store(new(time.Now())) }

// frameTime is twice a draft's time, to allow for the window's own painting.
func (v *viewportLoad) frameTime() time.Duration {
	return min(max(2*time.Duration(v.draftTime.Load()), quickFrame), slowFrame)
}

// cameraIsMoving allows two frames, as the window reads the mouse only once in each.
func (v *viewportLoad) cameraIsMoving() bool {
	moved := v.cameraMoved.Load()
	return moved != nil && time.Since(*moved) < 2*v.frameTime()
}

// throttle shares the processor between steps, commands and the viewport.
type throttle struct {
	viewport       *viewportLoad
	restUntil      time.Time
	wasInterrupted bool // whether a command has cut the latest slice of steps short

	awaited     bool // whether the artist is waiting to see the effect of a command
	restsOnShow bool // whether the loop rests while that is drawn
	editsShown  int  // see State
}

// noteAwaited is for a command whose effect the artist is waiting to see.
// Of a stream of them, only the first earns a rest.
func (t *throttle) noteAwaited() {
	t.awaited = true
	t.restsOnShow = !time.Now().Before(t.restUntil)
	t.restUntil = time.Time{}
}

// noteShown is for the first snapshot that shows that effect.
func (t *throttle) noteShown() {
	t.awaited = false
	t.editsShown++
	if t.restsOnShow {
		t.restUntil = time.Now().Add(t.viewport.frameTime())
	}
}

func (t *throttle) afterSlice(took time.Duration, interrupted bool) {
	const mostFrames = 6
	t.wasInterrupted = interrupted
	if !interrupted && t.viewport.cameraIsMoving() {
		t.restUntil = time.Now().Add(min(cameraShare*took, mostFrames*t.viewport.frameTime()))
	}
}

func (t *throttle) resting() bool {
	return runtime.NumCPU() <= fewCores && time.Now().Before(t.restUntil)
}

// rest ends early if there is a command to run.
func (t *throttle) rest(q *queue, seeking bool) {
	for t.resting() && !q.ready(seeking) {
		q.wait(time.Until(t.restUntil))
	}
}
