// Package viewport shows the terrain, and gives the pointer to the camera or to a tool.
package viewport

import (
	"image"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/camera"
	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/task"
	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/render"
)

const (
	// relightInterval spaces a run's snapshots out while the camera moves: lighting one costs several frames.
	relightInterval = 400 * time.Millisecond
	// viewDelay is how long the view must be still before the document is told, as each command costs it a state.
	viewDelay = 500 * time.Millisecond
)

type Document interface {
	Shown() *document.State
	Settled() (*document.State, bool)
	NoteCamera()
	NoteDraft(took time.Duration)
	ShowLayers(names []string)
	SetView(view render.View)
	Compare(against int)
}

type Hooks struct {
	Post       func(news string) // called from any goroutine
	FrameShown func()
}

type Viewport struct {
	widget.BaseWidget
	Camera     camera.Mode
	Raster     *canvas.Raster
	Frame      Frame // on the screen; it may be behind the camera and the terrain
	Wipe       *Wipe
	MaskButton *hud.Button // chooses the overlay

	doc     Document
	dialogs *dialog.Stack
	tasks   *task.Runner
	hooks   Hooks
	drawer  *drawer
	pixels  image.Point
	relit   time.Time
	framing framing
	tool    Tool   // nil while the left button moves the camera
	picker  Picker // may be nil
	pointer pointer

	view        render.View
	topDownOnly bool
	listeners   []func(render.View)
	changed     time.Time
	stored      render.View  // that the document has for its saves
	opened      *render.View // that came with the latest project
}

// New returns a viewport with the default view. Its buttons explain themselves in tips.
func New(doc Document, dialogs *dialog.Stack, tasks *task.Runner, tips *hud.Tips, hooks Hooks) *Viewport {
	v := &Viewport{doc: doc, dialogs: dialogs, tasks: tasks, hooks: hooks}
	v.Camera = camera.Orbit{}
	v.view = render.DefaultView()
	v.changed = time.Now()
	v.Frame.Picture = image.NewRGBA(image.Rect(0, 0, 1, 1))
	v.drawer = v.newDrawer(func(frame Frame) {
		v.Frame = frame
		v.Raster.Refresh()
		tips.SetDensity(float64(v.pixels.X) / float64(v.Size().Width))
		hooks.FrameShown()
	})
	v.Raster = canvas.NewRaster(func(width, height int) image.Image {
		if size := image.Pt(width, height); size != v.pixels {
			v.pixels = size
			v.Redraw()
		}
		return v.Wipe.over(v.Frame.Picture)
	})
	v.Raster.ScaleMode = canvas.ImageScaleFastest
	v.Raster.SetMinSize(fyne.NewSize(480, 400))
	v.Wipe = newWipe(v, tips)
	v.addMaskButton(tips)
	v.ExtendBaseWidget(v)
	return v
}

func (v *Viewport) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(v.Raster) }

// ShowState opens or closes the wipe, and takes the view of a project that has been opened.
func (v *Viewport) ShowState(state *document.State) {
	v.Wipe.show(state)
	if state.View == v.opened {
		return
	}
	v.opened = state.View
	if v.opened == nil {
		v.ResetCamera()
		return
	}
	v.Change(func(view *render.View) {
		overlay := view.Overlay // it belongs to the brush in hand
		*view = *v.opened
		view.Overlay = overlay
		view.Draft = false
	})
}

// Tick keeps the picture, and the document's copy of the view, up to date.
func (v *Viewport) Tick() {
	v.Redraw()
	if time.Since(v.changed) > viewDelay {
		v.StoreView()
	}
}

// StoreView gives the document the view for its next save.
func (v *Viewport) StoreView() {
	if v.view != v.stored {
		v.stored = v.view
		v.doc.SetView(v.view)
	}
}

// Redraw asks for a frame of the present state and view, unless it has done so already.
func (v *Viewport) Redraw() {
	if v.pixels.X <= 0 || v.pixels.Y <= 0 {
		return
	}
	state := v.doc.Shown()
	latest, settled := v.doc.Settled()
	scene := Scene{Snapshot: state.Snapshot, View: v.view, Pixels: v.pixels}
	// Drawing in full detail stops as soon as a change is asked for, which frees the processor for that change.
	scene.changing = !settled || latest != state || state.Running || state.Recomputing || v.isToolPressed()
	previous := v.drawer.latest.Snapshot
	if state.Running && v.pointer.isSteering() && time.Since(v.relit) < relightInterval {
		scene.Snapshot = previous
	} else {
		v.framing.follow(state, v.tool != nil, v.isToolPressed())
		if scene.Snapshot != previous {
			v.relit = time.Now()
		}
	}
	scene.View.Low, scene.View.High, scene.View.Anchor = v.framing.low, v.framing.high, v.framing.anchor
	scene.View.Palette = paletteFor(state, scene.View.Palette)
	v.drawer.request(scene)
	v.Wipe.redraw(scene, state.Before)
}

// IsBehind reports whether a frame of a later state or view is still to come.
func (v *Viewport) IsBehind() bool {
	return !v.drawer.latest.looksLike(v.Frame.Scene) || v.doc.Shown().Running && v.pointer.isSteering()
}

// View is the camera, the sun and the colours.
func (v *Viewport) View() render.View { return v.view }

// TopDownOnly reports whether 3D has turned out not to work here.
func (v *Viewport) TopDownOnly() bool { return v.topDownOnly }

// OnChange adds a listener, which is called after each Change.
func (v *Viewport) OnChange(listener func(render.View)) { v.listeners = append(v.listeners, listener) }

func (v *Viewport) Change(edit func(view *render.View)) {
	old := v.view
	edit(&v.view)
	if v.view.Zoom != old.Zoom || v.view.Show != old.Show || v.pointer.isSteering() {
		v.framing.anchor = nil
	}
	if v.view != old {
		v.changed = time.Now()
		v.doc.NoteCamera()
	}
	v.view.TopDown = v.view.TopDown || v.topDownOnly
	if !slices.Equal(old.Layers(), v.view.Layers()) {
		v.doc.ShowLayers(v.view.Layers())
	}
	v.Redraw()
	for _, listener := range v.listeners {
		listener(v.view)
	}
}

func (v *Viewport) refresh() { v.Change(func(*render.View) {}) }

func (v *Viewport) ToggleTopDown() {
	v.Change(func(view *render.View) { view.TopDown = !view.TopDown })
}

// ResetCamera shows the whole terrain as it is.
func (v *Viewport) ResetCamera() {
	v.framing.pinned = nil
	v.Change(v.Camera.Reset)
}
