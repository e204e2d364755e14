package viewport

import (
	"cmp"
	"image"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/brush"
	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

// Wipe shows the source or a bookmark to the left of a divider. Each side has a renderer, and so keeps its light.
type Wipe struct {
	Divider *hud.Divider
	Button  *hud.Button
	Before  Frame // has no picture while the wipe is off

	doc       Document
	repaint   func()
	drawer    *drawer
	composite image.RGBA
	last      int // the latest State.Against other than Nothing
}

func newWipe(v *Viewport, tips *hud.Tips) *Wipe {
	w := &Wipe{doc: v.doc, repaint: v.Raster.Refresh, last: document.Source}
	w.Divider = hud.NewDivider(w.repaint)
	w.Button = tips.NewIconButton("Compare", "wipe", "Wipe between now and the source or a bookmark (W)", func() {
		v.dialogs.MenuAt(w.Button, w.choices())
	})
	w.drawer = v.newDrawer(func(frame Frame) {
		if w.doc.Shown().Before != nil {
			w.Before = frame
			w.repaint()
		}
	})
	return w
}

func (w *Wipe) choices() (items []*fyne.MenuItem) {
	state := w.doc.Shown()
	add := func(label string, against int) {
		item := fyne.NewMenuItem(label, func() { w.doc.Compare(against) })
		item.Checked = state.Against == against
		items = append(items, item)
	}
	add("Nothing", document.Nothing)
	add("The Source", document.Source)
	for _, b := range state.Bookmarks {
		add(b.Name, b.ID)
	}
	return items
}

// Toggle closes the wipe, or opens it as it last was.
func (w *Wipe) Toggle() {
	switch state := w.doc.Shown(); {
	case state.Against != document.Nothing:
		w.doc.Compare(document.Nothing)
	case bookmarkName(state, w.last) == "":
		w.doc.Compare(document.Source)
	default:
		w.doc.Compare(w.last)
	}
}

func (w *Wipe) show(state *document.State) {
	name := ""
	if state.Before != nil {
		w.last = state.Against
		name = cmp.Or(bookmarkName(state, state.Against), "Source")
	} else if w.drawer.latest != (Scene{}) {
		w.drawer.request(Scene{})
		w.Before = Frame{}
		w.composite = image.RGBA{}
		w.repaint()
	}
	w.Divider.Set(name, "Now")
	w.Button.Highlight(name != "")
}

// redraw gives the other side the camera, snow line and legend of a scene. During a run it keeps the last snow line
// and legend, so that it need not be lit again.
func (w *Wipe) redraw(scene Scene, before *sim.Snapshot) {
	if before == nil {
		return
	}
	anchor := w.drawer.latest.View.Anchor
	if anchor == nil || !scene.changing {
		anchor = scene.Snapshot
	}
	view := scene.View
	view.Overlay = ""
	view.Anchor = cmp.Or(view.Anchor, anchor)
	w.drawer.request(Scene{Snapshot: before, View: view, Pixels: scene.Pixels})
}

// over returns a picture with the other side laid over its left part.
func (w *Wipe) over(now *image.RGBA) *image.RGBA {
	before := w.Before.Picture
	if before == nil || before.Rect != now.Rect {
		return now
	}
	w.composite = image.RGBA{Pix: append(w.composite.Pix[:0], now.Pix...), Stride: now.Stride, Rect: now.Rect}
	left := 4 * int(w.Divider.Share*float32(now.Rect.Dx()))
	for row := 0; row < len(now.Pix); row += now.Stride {
		copy(w.composite.Pix[row:row+left], before.Pix[row:])
	}
	return &w.composite
}

// Covers reports whether the other side is shown at a position.
func (w *Wipe) Covers(at fyne.Position) bool {
	return w.Before.Picture != nil && at.X < w.Divider.Share*w.Divider.Size().Width
}

// GroundAt is the terrain on that side of the divider.
func (w *Wipe) GroundAt(at fyne.Position, now brush.Ground) brush.Ground {
	if w.Covers(at) {
		return brush.Ground(w.Before.Scene.Snapshot.Heightmap())
	}
	return now
}

// bookmarkName is "" if there is no such bookmark.
func bookmarkName(state *document.State, id int) string {
	for _, b := range state.Bookmarks {
		if b.ID == id {
			return b.Name
		}
	}
	return ""
}
