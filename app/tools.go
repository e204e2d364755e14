package app

import (
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/brush"
	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/hud"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/sim"
)

// cardWidth fits beside a square map, seen from above in the smallest window.
const cardWidth = 156

// tools are the strip of tools, and the card with the settings of the one that is held.
type tools struct {
	painter     *painter
	strip, card *fyne.Container
	buttons     map[*brush.Brush]*hud.Button // the camera's is nil's

	title                           *widget.Label
	hint                            *look.Caption
	size, strength, falloff, rugged *control.Dial
	erase, follow, lock             *control.Check
	clear                           *hud.Button
}

// toolKey is the digit of a tool's place in the strip.
func toolKey(index int) string { return strconv.Itoa((index + 1) % 10) }

func newTools(e *editor, p *painter, tips *hud.Tips) *tools {
	t := &tools{painter: p, buttons: map[*brush.Brush]*hud.Button{}, hint: look.NewCaption("")}
	column := container.New(layout.NewCustomPaddedVBoxLayout(1))
	add := func(b *brush.Brush, icon, tip string) {
		t.buttons[b] = tips.NewIconButton("", icon, tip, e.afterTyping(func() { p.take(b) }))
		column.Add(t.buttons[b])
	}
	add(nil, "camera", "Camera (Esc)\nPuts the tool down.")
	for i, b := range p.brushes {
		if i == 0 || b.Erases() != p.brushes[i-1].Erases() {
			column.Add(widget.NewSeparator())
		}
		add(b, b.Tool, fmt.Sprintf("%s (%s)\n%s", b.Title, toolKey(i), b.Hint))
	}
	t.strip = hud.Plate(column)

	dial := func(param sim.Param, field func(*brush.Brush) *float64) *control.Dial {
		return control.NewDial(param, func(value float64) {
			*field(p.brush) = value
			t.show()
		})
	}
	t.size = dial(sim.Param{Label: "Size", Min: brush.MinRadius, Max: brush.MaxRadius, Log: true}, func(b *brush.Brush) *float64 { return &b.Radius })
	t.strength = dial(sim.Param{Label: "Strength", Min: 0.01, Max: 1}, func(b *brush.Brush) *float64 { return &b.Strength })
	t.falloff = dial(sim.Param{Label: "Falloff", Max: 1}, func(b *brush.Brush) *float64 { return &b.Falloff })
	t.rugged = dial(sim.Param{Label: "Rugged", Max: 1}, func(b *brush.Brush) *float64 { return &b.Rugged })
	t.erase, t.follow, t.lock = control.NewCheck(), control.NewCheck(), control.NewCheck()
	t.erase.Text, t.erase.OnChanged = "Erase", func(on bool) { p.brush.Erase = on }
	t.follow.Text, t.follow.OnChanged = "Follow the ground", func(on bool) { p.brush.Follow = on }
	t.lock.Text, t.lock.OnChanged = "Lock it too", func(on bool) {
		p.brush.Locks = on
		p.take(p.brush)
	}
	t.clear = tips.NewButton("", theme.DeleteIcon(), "", func() { e.doc.ClearStrokes(p.brush.Tool) })
	t.clear.Importance = widget.LowImportance
	t.title = &widget.Label{TextStyle: fyne.TextStyle{Bold: true}}
	t.card = hud.Plate(look.Wide(cardWidth, container.New(layout.NewCustomPaddedVBoxLayout(-2),
		look.Stack(container.NewBorder(nil, nil, nil, t.clear, t.title), t.hint.RichText), t.size, t.strength, t.falloff, t.rugged, t.erase, t.follow, t.lock, look.Gap(6))))
	return t
}

func (t *tools) show() {
	held := t.painter.brush
	for b, button := range t.buttons {
		button.Light(b == held)
	}
	setVisible(t.card, held != nil)
	if held == nil {
		if canvas := t.painter.editor.window.Canvas(); canvas.Focused() != nil && canvas.Overlays().Top() == nil {
			canvas.Unfocus() // a hidden slider would still take the arrow keys
		}
		return
	}
	t.size.Display(held.Radius, hud.Metres(2*held.Radius*brush.Ground(t.painter.editor.shown.Snapshot.Heightmap()).Extent()))
	t.strength.Display(held.Strength, percent(held.Strength))
	t.falloff.Display(held.Falloff, percent(held.Falloff))
	t.rugged.Display(held.Rugged, percent(held.Rugged))
	if t.title.Text == held.Title {
		return
	}
	t.title.Text, t.clear.Tip = held.Title, "Clear all "+held.Title+" strokes"
	t.hint.Set(strings.ReplaceAll(held.Hint, ". ", ".\n"), theme.ColorNamePlaceHolder)
	t.erase.Checked, t.erase.Hidden = held.Erase, !held.Erases()
	t.follow.Checked, t.follow.Hidden = held.Follow, held.Tool != "flatten"
	t.lock.Checked, t.lock.Hidden = held.Locks, t.follow.Hidden
	t.falloff.Hidden = held.Tool == "spring"
	t.rugged.Hidden = held.Tool != "raise" && held.Tool != "lower"
	relayOut(t.card)
}

func (e *editor) paintActions() []action {
	var actions []action
	for i, b := range brush.All() {
		actions = append(actions, action{label: b.Title, keys: toolKey(i), run: func() { e.workspace.painter.take(e.workspace.painter.brushes[i]) }})
	}
	return append(actions,
		action{label: "Put the Tool Down", keys: "Esc", run: func() { e.workspace.painter.take(nil) }},
		divider,
		action{label: "Smaller Brush", keys: "[", mouse: "Ctrl+wheel", run: func() { e.workspace.painter.resize(1 / 1.2) }},
		action{label: "Larger Brush", keys: "]", mouse: "Ctrl+wheel", run: func() { e.workspace.painter.resize(1.2) }},
		action{label: "Next Mask Overlay", keys: "M", run: e.workspace.nextOverlay},
		action{label: "Invert or erase", mouse: "Ctrl-drag"},
		action{label: "Straight line or ramp", mouse: "Shift-click"},
		action{label: "Orbit with a tool", mouse: "Right- or Alt-drag"},
		action{label: "Pan with a tool", mouse: "Middle- or Shift-right-drag"},
		divider,
		action{label: "Clear All Strokes", run: func() { e.doc.ClearStrokes("") }},
	)
}
