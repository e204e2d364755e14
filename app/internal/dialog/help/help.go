// Package help has the dialogs of the Help menu.
package help

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/menu"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/settings"
)

// About shows what a report of a fault needs.
func About(dialogs *dialog.Stack, backend string, folders settings.Folders) {
	facts := fmt.Sprintf("Gully %s for %s/%s\n%s\n\nSettings and presets: %s\nUnsaved work: %s\nCrash logs: %s",
		assets.Version, runtime.GOOS, runtime.GOARCH, backend, folders.Settings, folders.Recovery, folders.Crashes)
	licence := "Gully is free to use for any work, under the MIT licence. " +
		"Its manual and source are at " + assets.Home + "."
	box := dialogs.NewTextBox("About Gully", facts+"\n\n"+licence)
	box.Open(box.Hide, look.NewButton("Copy", func() { look.Copy(facts) }), look.NewMainButton("Close", box.Hide))
}

func Shortcuts(dialogs *dialog.Stack, menus []menu.Menu) {
	const columnWidth = 370
	var cards []fyne.CanvasObject
	for _, m := range menus {
		if actions := menu.Shortcuts(m.Actions); actions != nil {
			cards = append(cards, shortcutCard(m.Name, actions))
		}
	}
	room := dialogs.Canvas().Size().SubtractWidthHeight(60, 112)
	columns := make([]*fyne.Container, min(max(int(room.Width/(columnWidth+theme.Padding())), 1), 3))
	page := container.NewHBox()
	for i := range columns {
		columns[i] = look.Cards()
		page.Add(look.Wide(columnWidth, columns[i]))
	}
	// Each card goes into the column that is shortest so far, the longest first.
	byHeight := func(a, b fyne.CanvasObject) int { return cmp.Compare(a.MinSize().Height, b.MinSize().Height) }
	slices.SortStableFunc(cards, func(a, b fyne.CanvasObject) int { return byHeight(b, a) })
	for _, card := range cards {
		slices.MinFunc(columns, func(a, b *fyne.Container) int { return byHeight(a, b) }).Add(card)
	}
	scroll := container.NewScroll(page)
	scroll.SetMinSize(page.MinSize().Min(room))
	box := dialogs.NewBox("Keys and Mouse", scroll)
	box.Open(box.Hide, look.NewButton("Close", box.Hide))
	box.Keys[fyne.KeyF1], box.Keys["?"] = box.Hide, box.Hide
	scrollBy := func(points float32, up, down fyne.KeyName) {
		box.Keys[up] = func() { scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, points)}) }
		box.Keys[down] = func() { scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -points)}) }
	}
	scrollBy(3*theme.TextSize(), fyne.KeyUp, fyne.KeyDown)
	scrollBy(0.9*room.Height, fyne.KeyPageUp, fyne.KeyPageDown)
	scrollBy(page.MinSize().Height, fyne.KeyHome, fyne.KeyEnd)
}

func shortcutCard(name string, actions []menu.Action) fyne.CanvasObject {
	rows := look.Tight(look.NewBold(name))
	for _, a := range actions {
		ways := container.NewHBox()
		for key := range strings.FieldsSeq(a.Keys) {
			if runtime.GOOS == "darwin" {
				key = strings.ReplaceAll(key, "Ctrl", "Cmd")
			}
			ways.Add(look.Keycap(key))
		}
		if a.Mouse != "" {
			ways.Add(&widget.Label{Text: a.Mouse, TextStyle: fyne.TextStyle{Italic: true}})
		} else {
			ways.Add(look.Gap(1))
		}
		rows.Add(container.NewBorder(nil, nil, widget.NewLabel(strings.TrimSuffix(a.Label, "…")), ways))
	}
	rows.Add(look.Gap(9))
	return look.Card(rows)
}
