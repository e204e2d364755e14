package app

import (
	"context"
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/render"
)

// The preview's longer side, on the screen and in cells and pixels.
const previewSide, previewCells = 380, 480

func drawPreview(ctx context.Context, renderer *render.Renderer, t document.Trial) (*image.RGBA, error) {
	view := render.DefaultView()
	view.TopDown, view.Palette = true, "height" // a landscape's woods would hide the ground
	scale := previewCells / float64(max(t.Width, t.Height))
	side := func(cells int) int { return max(grid.MinSide, int(math.Round(float64(cells)*scale))) }
	return renderer.Draw(ctx, t.Preview, view, side(t.Width), side(t.Height))
}

// importPreview is the terrain from above. Dragging over it crops.
type importPreview struct {
	widget.BaseWidget
	box     fyne.CanvasObject
	picture *canvas.Image
	frame   *canvas.Rectangle
	crop    func(image.Rectangle)

	area     image.Rectangle // of the file, that the picture shows; empty while it is out of date
	flip     string
	from, to fyne.Position
}

func newImportPreview(crop func(image.Rectangle)) *importPreview {
	p := &importPreview{picture: &canvas.Image{}, frame: &canvas.Rectangle{StrokeColor: theme.Color(theme.ColorNamePrimary), StrokeWidth: 2}, crop: crop}
	p.ExtendBaseWidget(p)
	p.frame.Hide()
	p.box = container.NewCenter(container.NewGridWrap(fyne.NewSquareSize(previewSide),
		container.NewStack(canvas.NewRectangle(theme.Color(theme.ColorNameInputBackground)), container.NewCenter(p))))
	return p
}

// CreateRenderer is part of fyne.Widget.
func (p *importPreview) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(p.picture, container.NewWithoutLayout(p.frame)))
}

// Cursor is part of desktop.Cursorable.
func (*importPreview) Cursor() desktop.Cursor { return desktop.CrosshairCursor }

func (p *importPreview) show(picture *image.RGBA, t document.Trial) {
	p.area, p.flip = image.Rect(0, 0, t.File.Width, t.File.Height), t.Recipe.Get(flipKey)
	if area, err := importing.ParseCrop(t.Recipe.Get(cropKey)); err == nil {
		p.area = area
	}
	p.picture.Image, p.picture.Translucency = picture, 0
	p.picture.SetMinSize(fyne.NewSize(float32(picture.Rect.Dx())*previewSide/previewCells, float32(picture.Rect.Dy())*previewSide/previewCells))
	p.box.Refresh()
}

// dim shows that the picture is out of date.
func (p *importPreview) dim() {
	p.area, p.picture.Translucency = image.Rectangle{}, 0.5
	p.picture.Refresh()
}

// Dragged is part of fyne.Draggable.
func (p *importPreview) Dragged(event *fyne.DragEvent) {
	if p.area.Empty() {
		return
	}
	within := func(at fyne.Position) fyne.Position {
		return fyne.NewPos(min(max(at.X, 0), p.Size().Width), min(max(at.Y, 0), p.Size().Height))
	}
	p.to = within(event.Position)
	if !p.frame.Visible() {
		p.from = within(event.Position.Subtract(event.Dragged))
		p.frame.Show()
	}
	p.frame.Move(fyne.NewPos(min(p.from.X, p.to.X), min(p.from.Y, p.to.Y)))
	p.frame.Resize(fyne.NewSize(max(p.from.X, p.to.X), max(p.from.Y, p.to.Y)).Subtract(p.frame.Position()))
}

// DragEnd is part of fyne.Draggable.
func (p *importPreview) DragEnd() {
	area := image.Rectangle{p.cellAt(p.from), p.cellAt(p.to)}.Canon()
	if p.frame.Visible() && grid.CheckSize(area.Dx(), area.Dy()) == nil {
		p.crop(area)
	}
	p.frame.Hide()
}

// cellAt is the file's nearest corner between cells.
func (p *importPreview) cellAt(at fyne.Position) image.Point {
	along := func(share float32, cells int, way string) int {
		if p.flip == way || p.flip == "both" {
			share = 1 - share
		}
		return int(math.Round(float64(share) * float64(cells)))
	}
	return p.area.Min.Add(image.Pt(along(at.X/p.Size().Width, p.area.Dx(), "horizontal"), along(at.Y/p.Size().Height, p.area.Dy(), "vertical")))
}
