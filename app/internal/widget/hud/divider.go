package hud

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/widget/look"
)

const gripWidth = 24

// Divider is the upright line of a wipe, with a name on either side.
type Divider struct {
	*fyne.Container
	Share float32 // of the width that lies to its left
	Grip  fyne.Widget

	moved       func()
	left, right *tag
}

// NewDivider returns a hidden layer, which calls moved while it is dragged.
func NewDivider(moved func()) *Divider {
	d := &Divider{Share: 0.5, moved: moved, left: newTag(tagBack), right: newTag(tagBack)}
	g := &grip{divider: d}
	g.ExtendBaseWidget(g)
	d.Grip = g
	d.Container = look.Placed(func(fyne.Size) { d.place() }, d.left.Container, d.right.Container, g)
	d.Hidden = true
	return d
}

// Set names the sides, or hides the divider if left is "".
func (d *Divider) Set(left, right string) {
	d.Hidden = left == ""
	d.left.set(left)
	d.right.set(right)
	d.place()
}

func (d *Divider) place() {
	const top = 46 // below the badge and the buttons
	x := d.Share * d.Size().Width
	d.Grip.Resize(fyne.NewSize(gripWidth, d.Size().Height))
	d.Grip.Move(fyne.NewPos(x-gripWidth/2, 0))
	d.left.Move(fyne.NewPos(x-margin-d.left.Size().Width, top))
	d.right.Move(fyne.NewPos(min(x+margin, d.Size().Width-d.right.Size().Width), top))
}

type grip struct {
	plate
	divider *Divider
}

func (g *grip) CreateRenderer() fyne.WidgetRenderer {
	line := canvas.NewRectangle(color.White)
	line.SetMinSize(fyne.NewSize(2, 1))
	knob := &canvas.Circle{FillColor: tipBack, StrokeColor: color.White, StrokeWidth: 2}
	arrows := container.NewGridWithColumns(2,
		canvas.NewImageFromResource(theme.NavigateBackIcon()), canvas.NewImageFromResource(theme.NavigateNextIcon()))
	parts := look.Placed(func(size fyne.Size) {
		centre := func(part fyne.CanvasObject, width, height float32) {
			part.Resize(fyne.NewSize(width, height))
			part.Move(fyne.NewPos((size.Width-width)/2, (size.Height-height)/2))
		}
		centre(line, 2, size.Height)
		centre(knob, gripWidth+6, gripWidth+6)
		centre(arrows, gripWidth-1, gripWidth/2-2)
	}, line, knob, arrows)
	// Fyne drops the renderer of a widget that is long hidden, and does not lay the next one out.
	parts.Resize(g.Size())
	return widget.NewSimpleRenderer(parts)
}

func (g *grip) Dragged(event *fyne.DragEvent) {
	d := g.divider
	d.Share = min(max((g.Position().X+event.Position.X)/d.Size().Width, 0.02), 0.98)
	d.place()
	d.moved()
}

func (*grip) Cursor() desktop.Cursor { return desktop.HResizeCursor }
