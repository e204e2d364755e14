package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

var (
	cardColour  = color.NRGBA{0x2e, 0x31, 0x38, 0xff}
	frameColour = color.NRGBA{0x1f, 0x26, 0x35, 0xff}
	frameLine   = color.NRGBA{0x3d, 0x5a, 0x94, 0xff}
)

// Card sets content off from the panel.
func Card(content fyne.CanvasObject) *fyne.Container {
	return container.NewStack(&canvas.Rectangle{FillColor: cardColour, CornerRadius: 5}, Padded(1, 1, 1, 1, content))
}

// Frame is a card that holds other cards.
func Frame(content fyne.CanvasObject) *fyne.Container {
	back := &canvas.Rectangle{FillColor: frameColour, StrokeColor: frameLine, StrokeWidth: 1, CornerRadius: 7}
	return container.NewStack(back, Padded(2, 5, 5, 5, content))
}

func Menu(content fyne.CanvasObject) *fyne.Container {
	back := &canvas.Rectangle{FillColor: colours[theme.ColorNameMenuBackground], CornerRadius: 3}
	return container.NewStack(back, content)
}

func Cards() *fyne.Container { return Column(5) }

// Tappable makes a quiet button of any content.
func Tappable(content fyne.CanvasObject, tapped func()) *fyne.Container {
	return container.NewStack(NewQuietButton("", nil, tapped), content)
}

// Fold is the title of something that folds away, with an arrow that says whether it has.
type Fold struct {
	*fyne.Container
	arrow *widget.Icon
	title *widget.Label
}

func NewFold(title string, tapped func()) *Fold {
	f := &Fold{arrow: widget.NewIcon(nil), title: newTitle(title)}
	f.Container = Tappable(Padded(0, 0, 2, 0, Row(f.arrow, Padded(0, 0, -6, 0, f.title), nil)), tapped)
	return f
}

// Set turns the arrow, and dims the title of something that is not active.
func (f *Fold) Set(open, active bool) {
	arrow := theme.MenuExpandIcon()
	if open {
		arrow = theme.MenuDropDownIcon()
	}
	importance := widget.LowImportance
	if active {
		importance = widget.MediumImportance
	}
	if f.arrow.Resource != arrow || f.title.Importance != importance {
		f.title.Importance = importance
		f.title.Refresh()
		f.arrow.SetResource(arrow)
	}
}
