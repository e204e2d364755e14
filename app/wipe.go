package app

import (
	"cmp"
	"image"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/brush"
	"github.com/gully/gully/app/internal/hud"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

// wipe shows the source or a bookmark to the left of a divider. It has a renderer of its own, so each side keeps its light.
type wipe struct {
	editor  *editor
	divider *hud.Divider
	button  *hud.Button
	frames  *frames
	before  frame // of no picture while the wipe is off
	both    image.RGBA
	last    int // what it was last against
}

func newWipe(e *editor, tips *hud.Tips) *wipe {
	w := &wipe{editor: e, divider: hud.NewDivider(e.viewport.raster.Refresh), last: document.Source}
	w.button = tips.NewIconButton("Compare", "wipe", "Wipe between now and the source or a bookmark (W)", func() {
		e.popUpUnder(w.button, w.choices())
	})
	w.frames = newFrames(e, func(drawn frame) {
		if e.shown.Before != nil {
			w.before = drawn
			e.viewport.raster.Refresh()
		}
	})
	return w
}

func (w *wipe) choices() []*fyne.MenuItem {
	e := w.editor
	choice := func(label string, against int) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Checked: e.shown.Against == against, Action: func() { e.doc.Compare(against) }}
	}
	items := []*fyne.MenuItem{choice("Nothing", document.Nothing), choice("The Source", document.Source)}
	for _, b := range e.shown.Bookmarks {
		items = append(items, choice(b.Name, b.ID))
	}
	return items
}

func (w *wipe) toggle() {
	switch state := w.editor.shown; {
	case state.Against != document.Nothing:
		w.editor.doc.Compare(document.Nothing)
	case bookmarkName(state, w.last) == "":
		w.editor.doc.Compare(document.Source)
	default:
		w.editor.doc.Compare(w.last)
	}
}

func (w *wipe) show(state *document.State) {
	name := ""
	if state.Before != nil {
		if w.last, name = state.Against, bookmarkName(state, state.Against); name == "" {
			name = "Source"
		}
	} else if w.frames.latest != (shot{}) {
		w.frames.request(shot{})
		w.before, w.both = frame{}, image.RGBA{}
		w.editor.viewport.raster.Refresh()
	}
	w.divider.Set(name, "Now")
	w.button.Light(name != "")
}

// redraw gives the other side the camera, snow line and legend of a shot. During a run it keeps the last, and so its light.
func (w *wipe) redraw(s shot, before *sim.Snapshot) {
	if before == nil {
		return
	}
	anchor := w.frames.latest.view.Anchor
	if anchor == nil || !s.restless {
		anchor = s.snapshot
	}
	s.snapshot, s.restless, s.view.Overlay, s.view.Anchor = before, false, "", cmp.Or(s.view.Anchor, anchor)
	w.frames.request(s)
}

// over returns a picture with the other side laid over its left part.
func (w *wipe) over(now *image.RGBA) *image.RGBA {
	if w.before.RGBA == nil || w.before.Rect != now.Rect {
		return now
	}
	w.both = image.RGBA{Pix: append(w.both.Pix[:0], now.Pix...), Stride: now.Stride, Rect: now.Rect}
	left := 4 * int(w.divider.Share*float32(now.Rect.Dx()))
	for row := 0; row < len(now.Pix); row += now.Stride {
		copy(w.both.Pix[row:row+left], w.before.Pix[row:])
	}
	return &w.both
}

// covers reports whether the other side is shown at a point.
func (w *wipe) covers(at fyne.Position) bool {
	return w.before.RGBA != nil && at.X < w.divider.Share*w.divider.Size().Width
}

// groundAt is the terrain on that side of the divider.
func (w *wipe) groundAt(at fyne.Position, now brush.Ground) brush.Ground {
	if w.covers(at) {
		return brush.Ground(w.before.snapshot.Heightmap())
	}
	return now
}

// bookmarkName is "" if there is no such bookmark.
func bookmarkName(state *document.State, id int) string {
	if i := slices.IndexFunc(state.Bookmarks, func(b document.Bookmark) bool { return b.ID == id }); i >= 0 {
		return state.Bookmarks[i].Name
	}
	return ""
}
