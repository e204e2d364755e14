package importer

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

// The preview's longer side.
const (
	previewSide  = 380 // in points
	previewCells = 480 // in cells, and in pixels
)

func drawPreview(ctx context.Context, renderer *render.Renderer, t document.Trial) (*image.RGBA, error) {
	view := render.DefaultView()
	view.TopDown = true
	view.Palette = "height" // a landscape's woods would hide the ground
	scale := previewCells / float64(max(t.Width, t.Height))
	side := func(cells int) int { return max(grid.MinSide, int(math.Round(float64(cells)*scale))) }
	return renderer.Draw(ctx, t.Preview, view, side(t.Width), side(t.Height))
}

// preview is the terrain from above. Dragging over it crops.
type preview struct {
	widget.BaseWidget
	box       fyne.CanvasObject
	picture   *canvas.Image
	selection *canvas.Rectangle
	crop      func(image.Rectangle)

	area     image.Rectangle // of the file, that the picture shows; empty while it is out of date
	flip     string
	from, to fyne.Position
}

func newPreview(crop func(image.Rectangle)) *preview {
	p := &preview{picture: &canvas.Image{}, crop: crop}
	p.ExtendBaseWidget(p)
	p.selection = &canvas.Rectangle{StrokeColor: theme.Color(theme.ColorNamePrimary), StrokeWidth: 2}
	p.selection.Hide()
	p.box = container.NewCenter(container.NewGridWrap(fyne.NewSquareSize(previewSide),
		container.NewStack(canvas.NewRectangle(theme.Color(theme.ColorNameInputBackground)), container.NewCenter(p))))
	return p
}

func (p *preview) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(p.picture, container.NewWithoutLayout(p.selection)))
}

func (*preview) Cursor() desktop.Cursor { return desktop.CrosshairCursor }

func (p *preview) show(picture *image.RGBA, t document.Trial) {
	p.flip = t.Recipe.Get(flipKey)
	p.area = image.Rect(0, 0, t.File.Width, t.File.Height)
	if area, err := importing.ParseCrop(t.Recipe.Get(cropKey)); err == nil {
		p.area = area
	}
	points := func(pixels int) float32 { return float32(pixels) * previewSide / previewCells }
	p.picture.Image = picture
	p.picture.Translucency = 0
	p.picture.SetMinSize(fyne.NewSize(points(picture.Rect.Dx()), points(picture.Rect.Dy())))
	p.box.Refresh()
}

// dim shows that the picture is out of date.
func (p *preview) dim() {
	p.area = image.Rectangle{}
	p.picture.Translucency = 0.5
	p.picture.Refresh()
}

func (p *preview) Dragged(event *fyne.DragEvent) {
	if p.area.Empty() {
		return
	}
	clamp := func(at fyne.Position) fyne.Position {
		return fyne.NewPos(min(max(at.X, 0), p.Size().Width), min(max(at.Y, 0), p.Size().Height))
	}
	p.to = clamp(event.Position)
	if !p.selection.Visible() {
		p.from = clamp(event.Position.Subtract(event.Dragged))
		p.selection.Show()
	}
	p.selection.Move(fyne.NewPos(min(p.from.X, p.to.X), min(p.from.Y, p.to.Y)))
	p.selection.Resize(fyne.NewSize(max(p.from.X, p.to.X), max(p.from.Y, p.to.Y)).Subtract(p.selection.Position()))
}

func (p *preview) DragEnd() {
	area := image.Rectangle{p.cellAt(p.from), p.cellAt(p.to)}.Canon()
	if p.selection.Visible() && grid.CheckSize(area.Dx(), area.Dy()) == nil {
		p.crop(area)
	}
	p.selection.Hide()
}

// cellAt is the file's nearest corner between cells.
func (p *preview) cellAt(at fyne.Position) image.Point {
	along := func(share float32, cells int, way string) int {
		if p.flip == way || p.flip == "both" {
			share = 1 - share
		}
		return int(math.Round(float64(share) * float64(cells)))
	}
	x := along(at.X/p.Size().Width, p.area.Dx(), "horizontal")
	y := along(at.Y/p.Size().Height, p.area.Dy(), "vertical")
	return p.area.Min.Add(image.Pt(x, y))
}
