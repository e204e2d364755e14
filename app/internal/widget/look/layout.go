package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// wide lays objects over one another at a fixed width.
type wide float32

func (wide) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	layout.NewStackLayout().Layout(objects, size)
}

func (w wide) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(float32(w), layout.NewStackLayout().MinSize(objects).Height)
}

// Wide gives an object a width that does not follow its text.
func Wide(width float32, object fyne.CanvasObject) fyne.CanvasObject {
	return container.New(wide(width), object)
}

// Row gives left and right, which may be nil, the width that they need, and the middle the rest.
func Row(left, middle, right fyne.CanvasObject) *fyne.Container {
	return container.NewBorder(nil, nil, left, right, middle)
}

// Column puts that many points between rows.
func Column(gap float32, rows ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(gap), rows...)
}

// Padded leaves those margins around an object.
func Padded(top, bottom, left, right float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(top, bottom, left, right), object)
}

// Roomy keeps a dialog's button from being tiny, and apart from what is above it.
func Roomy(button fyne.CanvasObject) fyne.CanvasObject {
	return Padded(8, 0, 2, 2, container.NewStack(container.NewGridWrap(fyne.NewSize(88, 1)), button))
}

// Inset leaves a margin around an object.
func Inset(object fyne.CanvasObject) fyne.CanvasObject { return Padded(4, 4, 6, 10, object) }

// Tight puts rows so close together that their own padding overlaps.
func Tight(rows ...fyne.CanvasObject) *fyne.Container { return Column(-7, rows...) }

// Gap is an empty row.
func Gap(height float32) fyne.CanvasObject { return container.NewGridWrap(fyne.NewSize(1, height)) }
