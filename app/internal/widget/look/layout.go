package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// placer is a layout that asks for no room.
type placer func(size fyne.Size)

func (p placer) Layout(_ []fyne.CanvasObject, size fyne.Size) { p(size) }
func (placer) MinSize([]fyne.CanvasObject) fyne.Size          { return fyne.Size{} }

// Placed has a function lay its objects out. It asks for no room, so they never move the window's layout.
func Placed(place func(size fyne.Size), objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(placer(place), objects...)
}

// sizedStack lays objects over one another, and tells the least size itself.
type sizedStack func() fyne.Size

func (sizedStack) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	layout.NewStackLayout().Layout(objects, size)
}

func (s sizedStack) MinSize([]fyne.CanvasObject) fyne.Size { return s() }

// Wide gives an object a width that does not follow its text.
func Wide(width float32, object fyne.CanvasObject) fyne.CanvasObject {
	objects := []fyne.CanvasObject{object}
	least := func() fyne.Size { return fyne.NewSize(width, layout.NewStackLayout().MinSize(objects).Height) }
	return container.New(sizedStack(least), object)
}

// Row gives left and right, which may be nil, the width that they need, and the middle the rest.
func Row(left, middle, right fyne.CanvasObject) *fyne.Container {
	return container.NewBorder(nil, nil, left, right, middle)
}

// Column puts that many points between rows.
func Column(gap float32, rows ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(gap), rows...)
}

func Padded(top, bottom, left, right float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(top, bottom, left, right), object)
}

// Roomy keeps a dialog's button from being tiny, and apart from what is above it.
func Roomy(button fyne.CanvasObject) fyne.CanvasObject {
	return Padded(8, 0, 2, 2, container.NewStack(container.NewGridWrap(fyne.NewSize(88, 1)), button))
}

func Inset(object fyne.CanvasObject) fyne.CanvasObject { return Padded(4, 4, 6, 10, object) }

// Tight puts rows so close together that their own padding overlaps.
func Tight(rows ...fyne.CanvasObject) *fyne.Container { return Column(-7, rows...) }

// Gap is an empty row.
func Gap(height float32) fyne.CanvasObject { return container.NewGridWrap(fyne.NewSize(1, height)) }
