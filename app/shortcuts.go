package app

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/look"
)

// listed returns the actions that have a key or a gesture, those of submenus included.
func listed(actions []action) (found []action) {
	for _, a := range actions {
		if a.keys != "" || a.mouse != "" {
			found = append(found, a)
		}
		found = append(found, listed(a.choices)...)
	}
	return found
}

func (e *editor) showShortcuts() {
	const columnWidth = 370
	room := e.window.Canvas().Size().SubtractWidthHeight(60, 112)
	columns := min(max(int(room.Width/(columnWidth+theme.Padding())), 1), 3)
	var blocks []fyne.CanvasObject
	for _, t := range e.topics() {
		if actions := listed(t.actions); actions != nil {
			blocks = append(blocks, shortcutBlock(t.name, actions))
		}
	}
	// Each topic goes into the column that is shortest so far, the longest first.
	byHeight := func(a, b fyne.CanvasObject) int { return cmp.Compare(a.MinSize().Height, b.MinSize().Height) }
	slices.SortStableFunc(blocks, func(a, b fyne.CanvasObject) int { return byHeight(b, a) })
	lists, page := make([]*fyne.Container, columns), container.NewHBox()
	for i := range lists {
		lists[i] = look.Cards()
		page.Add(look.Wide(columnWidth, lists[i]))
	}
	for _, block := range blocks {
		slices.MinFunc(lists, func(a, b *fyne.Container) int { return byHeight(a, b) }).Add(block)
	}
	scroll := container.NewScroll(page)
	scroll.SetMinSize(page.MinSize().Min(room))
	box := e.newPrompt("Keys and Mouse", scroll)
	e.showPrompt(box, box.Hide, look.NewButton("Close", box.Hide))
	e.promptKeys[fyne.KeyF1], e.promptKeys["?"] = box.Hide, box.Hide
	line, screen, all := 3*theme.TextSize(), room.Height*0.9, page.MinSize().Height
	for key, by := range map[fyne.KeyName]float32{fyne.KeyUp: -line, fyne.KeyDown: line, fyne.KeyPageUp: -screen, fyne.KeyPageDown: screen, fyne.KeyHome: -all, fyne.KeyEnd: all} {
		e.promptKeys[key] = func() { scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -by)}) }
	}
}

func shortcutBlock(name string, actions []action) fyne.CanvasObject {
	rows := look.Stack(widget.NewLabelWithStyle(name, fyne.TextAlignLeading, fyne.TextStyle{Bold: true}))
	for _, a := range actions {
		ways := container.NewHBox()
		for key := range strings.FieldsSeq(a.keys) {
			if runtime.GOOS == "darwin" {
				key = strings.ReplaceAll(key, "Ctrl", "Cmd")
			}
			ways.Add(look.Keycap(key))
		}
		if a.mouse != "" {
			ways.Add(&widget.Label{Text: a.mouse, TextStyle: fyne.TextStyle{Italic: true}})
		} else {
			ways.Add(look.Gap(1))
		}
		rows.Add(container.NewBorder(nil, nil, widget.NewLabel(strings.TrimSuffix(a.label, "…")), ways))
	}
	rows.Add(look.Gap(9))
	return look.Card(rows)
}
