package app

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/render"
)

// viewport shows the terrain, and turns the mouse into camera moves.
type viewport struct {
	widget.BaseWidget
	editor *editor
	raster *canvas.Raster
	frames *frames
	frame  *image.RGBA
	pixels image.Point

	view    render.View
	flat    bool // whether top-down is the only view there is
	button  desktop.MouseButton
	shifted bool
	last    fyne.Position
}

func newViewport(e *editor) *viewport {
	v := &viewport{editor: e, view: render.DefaultView(), frame: image.NewRGBA(image.Rect(0, 0, 1, 1))}
	v.frames = newFrames(e, func(frame *image.RGBA) {
		v.frame = frame
		v.raster.Refresh()
	})
	v.raster = canvas.NewRaster(func(width, height int) image.Image {
		if size := image.Pt(width, height); size != v.pixels {
			v.pixels = size
			v.redraw()
		}
		return v.frame
	})
	v.raster.ScaleMode = canvas.ImageScaleFastest
	v.raster.SetMinSize(fyne.NewSize(320, 240))
	v.ExtendBaseWidget(v)
	return v
}

func (v *viewport) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(v.raster) }

// redraw asks for a frame of the present state and view.
func (v *viewport) redraw() {
	if state := v.editor.shown; state != nil && v.pixels.X > 0 && v.pixels.Y > 0 {
		view := v.view
		_, top := state.Snapshot.Range()
		view.Low, view.High = state.Low, max(state.High, top) // uplift can make mountains of a plain
		v.frames.request(shot{state.Snapshot, view, v.pixels, state.Running})
	}
}

// change edits the view, and shows it.
func (v *viewport) change(edit func(view *render.View)) {
	edit(&v.view)
	v.view.TopDown = v.view.TopDown || v.flat
	v.redraw()
	v.editor.view.show()
}

func (v *viewport) toggleTopDown() {
	v.change(func(view *render.View) { view.TopDown = !view.TopDown })
}

func (v *viewport) resetCamera() { v.change(resetCamera) }

func (v *viewport) lens() lens {
	ground := v.editor.shown.Snapshot.Heightmap()
	return newLens(v.Size(), ground.Width, ground.Height)
}

func (v *viewport) drag(by fyne.Delta) {
	v.change(func(view *render.View) {
		if view.TopDown || v.shifted || v.button != desktop.MouseButtonPrimary {
			v.lens().pan(view, by)
		} else {
			orbit(view, by)
		}
	})
}

func (v *viewport) MouseDown(event *desktop.MouseEvent) {
	v.button, v.shifted, v.last = event.Button, event.Modifier&fyne.KeyModifierShift != 0, event.Position
}

func (v *viewport) MouseUp(*desktop.MouseEvent) {}

func (v *viewport) Dragged(event *fyne.DragEvent) {
	if v.button != desktop.MouseButtonSecondary {
		v.drag(event.Dragged)
	}
}

func (v *viewport) DragEnd() {}

func (v *viewport) MouseIn(event *desktop.MouseEvent) { v.last = event.Position }

// MouseMoved follows the right button, whose drags Fyne does not report.
func (v *viewport) MouseMoved(event *desktop.MouseEvent) {
	if v.button == desktop.MouseButtonSecondary && event.Button&v.button != 0 {
		v.drag(fyne.NewDelta(event.Position.X-v.last.X, event.Position.Y-v.last.Y))
	}
	v.last = event.Position
}

func (v *viewport) MouseOut() {}

func (v *viewport) Scrolled(event *fyne.ScrollEvent) {
	v.change(func(view *render.View) { v.lens().zoom(view, event.Scrolled.DY, event.Position) })
}

func (v *viewport) DoubleTapped(*fyne.PointEvent) { v.resetCamera() }
