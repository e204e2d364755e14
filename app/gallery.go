package app

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/look"
)

// gallery is a dialog of pictures to pick from, with the mouse or with the arrows and Enter.
type gallery struct {
	box     *dialog.CustomDialog
	grid    *fyne.Container
	scroll  *container.Scroll
	help    *widget.Label
	tiles   []*look.Tile
	helps   []string
	columns int
	marked  int
}

// newGallery has room for up to that many tiles, as far as the window does.
func (e *editor) newGallery(title string, columns, rows int) *gallery {
	const scrollBar, frameWidth, frameHeight = 10, 70, 160
	tile, room := look.NewTile("", nil).MinSize(), e.window.Canvas().Size().SubtractWidthHeight(frameWidth, frameHeight)
	step := tile.AddWidthHeight(theme.Padding(), theme.Padding())
	g := &gallery{columns: max(1, min(columns, int(room.Width/step.Width))), grid: container.NewGridWrap(tile)}
	g.help, g.scroll = &widget.Label{Truncation: fyne.TextTruncateEllipsis}, container.NewVScroll(g.grid)
	g.scroll.SetMinSize(fyne.NewSize(float32(g.columns)*step.Width+scrollBar, min(float32(rows)*step.Height, room.Height)))
	g.box = e.newPrompt(title, container.NewBorder(nil, g.help, nil, nil, g.scroll))
	return g
}

func (e *editor) showGallery(g *gallery, buttons ...fyne.CanvasObject) {
	e.showPrompt(g.box, func() { g.tiles[g.marked].OnTapped() }, buttons...)
	for key, by := range map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: 1, fyne.KeyUp: -g.columns, fyne.KeyDown: g.columns} {
		e.promptKeys[key] = func() {
			e.window.Canvas().Unfocus() // or Enter would still be a button's
			if to := g.marked + by; to >= 0 {
				g.goTo(min(to, len(g.tiles)-1))
			}
		}
	}
}

// add appends a tile. It shows after layOut.
func (g *gallery) add(tile *look.Tile, help string, pick func()) {
	i := len(g.tiles)
	tile.OnTapped = pick
	tile.OnHover = func() {
		if i != g.marked {
			g.mark(i)
		}
	}
	g.tiles, g.helps, g.grid.Objects = append(g.tiles, tile), append(g.helps, help), append(g.grid.Objects, tile)
}

func (g *gallery) mark(i int) {
	g.tiles[g.marked].Mark(false)
	g.marked = i
	g.tiles[i].Mark(true)
	g.help.SetText(g.helps[i])
}

func (g *gallery) layOut() { relayOut(g.scroll) }

func (g *gallery) goTo(i int) {
	g.mark(i)
	reveal(g.scroll, g.tiles[i])
}
