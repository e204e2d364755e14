package app

import (
	"cmp"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/gully/gully/app/internal/brush"
	"github.com/gully/gully/app/internal/hud"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// workspace is the viewport with all that lies over it, and the transport below.
type workspace struct {
	editor  *editor
	tips    *hud.Tips
	painter *painter
	tools   *tools
	cursor  *cursor
	wipe    *wipe
	overlay *hud.Button

	shown   *document.State
	told    *document.State // what the transport shows
	current time.Time       // when that was last the latest state
}

func newWorkspace(e *editor) *workspace {
	w := &workspace{editor: e, tips: hud.NewTips(), painter: &painter{editor: e, brushes: brush.All()}, cursor: newCursor(e)}
	w.tools, w.wipe = newTools(e, w.painter, w.tips), newWipe(e, w.tips)
	w.overlay = w.tips.NewIconButton("Mask", "mask", "Tint the ground where a mask is white (M)", func() {
		var items []*fyne.MenuItem
		for _, mask := range overlays() {
			items = append(items, &fyne.MenuItem{Label: cmp.Or(document.Capitalised(mask), "None"), Checked: mask == e.viewport.view.Overlay, Action: func() { w.setOverlay(mask) }})
		}
		e.popUpUnder(w.overlay, items)
	})
	w.tools.show()
	return w
}

func (w *workspace) content() fyne.CanvasObject {
	e := w.editor
	corner := func(object fyne.CanvasObject) fyne.CanvasObject { return container.NewHBox(layout.NewSpacer(), object) }
	left := container.New(layout.NewCustomPaddedLayout(40, 0, 6, 0), container.NewVBox(w.tools.strip))
	right := container.New(layout.NewCustomPaddedLayout(4, 0, 0, 6),
		container.NewVBox(corner(hud.Plate(container.NewHBox(w.overlay, w.wipe.button))), corner(w.tools.card)))
	view := container.NewStack(e.viewport, hud.Loose(w.cursor.springs.Raster, w.cursor.ring.Raster), w.wipe.divider.Container,
		w.cursor.gauges.Container, e.output.badge.CanvasObject, container.NewBorder(nil, nil, left, right))
	return container.NewStack(container.NewBorder(nil, e.transport.bar, nil, nil, view), w.tips.Container)
}

// show is for every tick. The transport waits for a frame that is on its way, so that one repaint shows both.
func (w *workspace) show(state *document.State) {
	v := w.editor.viewport
	w.painter.tick()
	v.redraw()
	if state != w.shown {
		w.shown = state
		w.editor.masks.showStrokes(state)
		w.wipe.show(state)
		if w.painter.brush != nil {
			w.tools.show()
		}
	}
	if state == w.told {
		w.current = time.Now()
	} else if v.frames.latest.looksLike(v.frame.shot) && (!state.Running || !v.steering()) || time.Since(w.current) > settle/2 {
		w.tell()
	}
	w.cursor.show()
}

// framed is for when a frame has arrived.
func (w *workspace) framed() {
	v := w.editor.viewport
	w.tips.SetDensity(float64(v.pixels.X) / float64(v.Size().Width))
	w.tell()
	w.cursor.show()
}

func (w *workspace) tell() {
	if state := w.editor.shown; state != w.told {
		w.told, w.current = state, time.Now()
		w.editor.transport.show(state)
	}
}

// wait is for when the editor is closing.
func (w *workspace) wait() {
	w.editor.viewport.frames.wait()
	w.wipe.frames.wait()
}

func overlays() []string { return append([]string{""}, sim.MaskNames()...) }

func (w *workspace) setOverlay(mask string) {
	w.editor.viewport.change(func(view *render.View) { view.Overlay = mask })
}

func (w *workspace) nextOverlay() {
	all := overlays()
	w.setOverlay(all[(slices.Index(all, w.editor.viewport.view.Overlay)+1)%len(all)])
}

func (w *workspace) showOverlay() {
	mask := w.editor.viewport.view.Overlay
	if text := cmp.Or(document.Capitalised(mask), "Mask"); text != w.overlay.Text {
		w.overlay.SetText(text)
		w.overlay.Light(mask != "")
		w.editor.masks.showOverlay(mask)
	}
}
