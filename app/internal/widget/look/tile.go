package look

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// PictureSize is that of a tile's picture, in points.
var PictureSize = fyne.NewSize(208, 130)

// Tile is a picture to click on, with a title.
type Tile struct {
	widget.BaseWidget
	Title             string
	OnTapped, OnHover func()

	content *fyne.Container
	rim     *canvas.Rectangle
	picture *canvas.Image
	note    *widget.Label
}

// NewTile returns a tile without a picture. beside, which may be nil, goes at the end of the title.
func NewTile(title string, beside fyne.CanvasObject) *Tile {
	t := &Tile{Title: title, picture: &canvas.Image{}, note: &widget.Label{Importance: widget.LowImportance}}
	t.rim = &canvas.Rectangle{FillColor: tileColour, StrokeWidth: 2, CornerRadius: 5}
	t.picture.ScaleMode = canvas.ImageScaleFastest
	t.picture.SetMinSize(PictureSize)
	back := canvas.NewRectangle(colours[theme.ColorNameInputBackground])
	frame := container.NewStack(back, container.NewCenter(t.note), t.picture)
	rows := Column(0, frame, Row(nil, newTitle(title), beside))
	t.content = container.NewStack(t.rim, Padded(3, 2, 3, 3, rows))
	t.ExtendBaseWidget(t)
	return t
}

func (t *Tile) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(t.content) }

// SetNote says why there is no picture.
func (t *Tile) SetNote(text string) { t.note.SetText(text) }

// SetPicture takes one of the aspect of PictureSize.
func (t *Tile) SetPicture(picture image.Image) {
	t.picture.Image = picture
	t.picture.Refresh()
}

func (t *Tile) Mark(on bool) {
	t.rim.StrokeColor = color.Transparent
	if on {
		t.rim.StrokeColor = keyColour
	}
	t.rim.Refresh()
}

func (t *Tile) Tapped(*fyne.PointEvent) { t.OnTapped() }

func (*Tile) Cursor() desktop.Cursor { return desktop.PointerCursor }

func (*Tile) MouseIn(*desktop.MouseEvent) {}

func (t *Tile) MouseMoved(*desktop.MouseEvent) { t.OnHover() }

func (*Tile) MouseOut() {}

func Keycap(name string) fyne.CanvasObject {
	text := &canvas.Text{Text: name, Color: keyColour, TextSize: sizes[theme.SizeNameCaptionText] + 1}
	back := &canvas.Rectangle{FillColor: colours[theme.ColorNameInputBackground], CornerRadius: 3}
	return container.NewCenter(container.NewStack(back, Padded(0, 1, 5, 5, text)))
}
