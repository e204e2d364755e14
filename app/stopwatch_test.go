package app

import (
	"image"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

// repaint is what the window showed when a repaint was over. Values, Dabs, Playhead and Peak are those of the
// terrain in the frame.
type repaint struct {
	At       time.Time
	Values   map[string]float64
	Dabs     int
	Playhead float64
	Peak     string // its points
	Bearing  float64
	Run      string
	Dialog   bool
}

// stopwatch notes repaints within the editor, from its first lap on.
type stopwatch struct {
	start  sync.Once
	paints []repaint

	sync.Mutex
	recent []*document.State // each the first with its snapshot
}

// lap returns the paints since the last one.
func (w *stopwatch) lap(e *editor) (paints []repaint) {
	w.start.Do(func() { w.attach(e) })
	paints, w.paints = w.paints, nil
	return paints
}

func (w *stopwatch) note(state *document.State) {
	w.Lock()
	defer w.Unlock()
	if len(w.recent) == 0 || w.recent[len(w.recent)-1].Snapshot != state.Snapshot {
		w.recent = append(w.recent[max(0, len(w.recent)-30):], state)
	}
}

func (w *stopwatch) stateOf(snapshot *sim.Snapshot) (found *document.State) {
	w.Lock()
	defer w.Unlock()
	for _, state := range w.recent {
		if state.Snapshot == snapshot {
			found = state
		}
	}
	return found
}

func (w *stopwatch) attach(e *editor) {
	var last repaint
	widgets := func() (run string, dialog bool) {
		return e.transport.Run.Text, e.window.Canvas().Overlays().Top() != nil
	}
	raster := e.viewport.Raster
	generate := raster.Generator
	raster.Generator = func(width, height int) image.Image {
		last.Run, last.Dialog = widgets()
		if state := w.stateOf(e.viewport.Frame.Scene.Snapshot); state != nil {
			last.Values, last.Dabs, last.Playhead = state.Values, dabsOf(state), state.Playhead
			last.Peak = state.Recipe.Get("peak.points")
		}
		last.Bearing = e.viewport.Frame.Scene.View.Bearing
		shown := last
		go fyne.Do(func() { // which runs once this repaint is on the screen
			shown.At = time.Now()
			w.paints = append(w.paints, shown)
		})
		return generate(width, height)
	}
	go func() {
		for range time.Tick(2 * time.Millisecond) {
			w.note(e.doc.State())
		}
	}()
	go func() {
		for range time.Tick(tickInterval / 2) {
			e.tasks.OnMain(func() {
				if run, dialog := widgets(); run != last.Run || dialog != last.Dialog {
					raster.Refresh()
				}
			})
		}
	}()
}
