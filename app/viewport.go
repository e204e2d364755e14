package app

import (
	"image"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// relightEvery spaces a run's snapshots out while the camera moves: each must be lit, which costs several frames.
const relightEvery = 400 * time.Millisecond

// viewport shows the terrain.
type viewport struct {
	widget.BaseWidget
	editor *editor
	raster *canvas.Raster
	frames *frames
	frame  frame
	pixels image.Point

	view render.View
	flat bool // whether top-down is the only view there is

	low, high float64       // the metres that frame the camera
	pinned    *sim.Recipe   // if set, they have stayed as they were since a stroke under this recipe
	anchor    *sim.Snapshot // what a close camera has aimed by since a stroke, until it is moved
	relit     time.Time
	mouse
}

func newViewport(e *editor) *viewport {
	v := &viewport{editor: e, view: render.DefaultView(), frame: frame{RGBA: image.NewRGBA(image.Rect(0, 0, 1, 1))}}
	v.frames = newFrames(e, func(drawn frame) {
		v.frame = drawn
		v.raster.Refresh()
		e.workspace.framed()
	})
	v.raster = canvas.NewRaster(func(width, height int) image.Image {
		if size := image.Pt(width, height); size != v.pixels {
			v.pixels = size
			v.redraw()
		}
		return e.workspace.wipe.over(v.frame.RGBA)
	})
	v.raster.ScaleMode = canvas.ImageScaleFastest
	v.raster.SetMinSize(fyne.NewSize(480, 400))
	v.ExtendBaseWidget(v)
	return v
}

func (v *viewport) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(v.raster) }

// redraw asks for a frame of the present state and view.
func (v *viewport) redraw() {
	state := v.editor.shown
	if state == nil || v.pixels.X <= 0 || v.pixels.Y <= 0 {
		return
	}
	// Work in full detail stops as soon as a change is asked for, which leaves it the processor.
	latest, settled := v.editor.doc.Settled()
	s := shot{state.Snapshot, v.view, v.pixels, !settled || latest != state || state.Running || state.Recomputing || v.editor.workspace.painter.stroking()}
	if last := v.frames.latest; state.Running && v.steering() && time.Since(v.relit) < relightEvery {
		s.snapshot = last.snapshot
	} else if v.reframe(state); s.snapshot != last.snapshot {
		v.relit = time.Now()
	}
	s.view.Low, s.view.High, s.view.Anchor = v.low, v.high, v.anchor
	s.view.Palette = paletteFor(state, s.view.Palette)
	v.frames.request(s)
	v.editor.workspace.wipe.redraw(s, state.Before)
}

// reframe follows the terrain's heights, but not those that a brush makes: the ground must stay under the hand.
func (v *viewport) reframe(state *document.State) {
	switch painter := v.editor.workspace.painter; {
	case painter.stroking():
		v.pinned = state.Recipe
	case v.pinned != nil && (state.Running && painter.brush == nil || v.pinned != state.Recipe):
		v.pinned = nil
	}
	if v.pinned == nil {
		_, top := state.Snapshot.Range()
		v.low, v.high, v.anchor = state.Low, max(headroom(state), top, state.Low+1e-3), nil // uplift can make mountains of a plain
	}
}

// pin holds the camera as a stroke begins.
func (v *viewport) pin() {
	v.pinned = v.editor.shown.Recipe
	if v.anchor == nil && v.view.Zoom > 1 && !v.view.TopDown {
		v.anchor = v.frame.snapshot
	}
}

// change edits the view, and shows it.
func (v *viewport) change(edit func(view *render.View)) {
	old := v.view
	edit(&v.view)
	if v.view.Zoom != old.Zoom || v.view.Show != old.Show || v.steering() {
		v.anchor = nil
	}
	if v.view != old {
		v.editor.doc.NoteCamera()
	}
	v.view.TopDown = v.view.TopDown || v.flat
	if !slices.Equal(old.Layers(), v.view.Layers()) {
		v.editor.doc.ShowLayers(v.view.Layers())
	}
	v.redraw()
	v.editor.view.show()
	v.editor.workspace.showOverlay()
}

func (v *viewport) toggleTopDown() {
	v.change(func(view *render.View) { view.TopDown = !view.TopDown })
}

func (v *viewport) resetCamera() {
	v.pinned = nil
	v.change(resetCamera)
}

func (v *viewport) lens() lens {
	ground := v.editor.shown.Snapshot.Heightmap()
	return newLens(v.Size(), ground.Width, ground.Height)
}
