package look

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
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

// low is as high as what it scrolls, up to a limit.
type low struct {
	text fyne.CanvasObject
	most float32
}

func (low) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	layout.NewStackLayout().Layout(objects, size)
}

func (l low) MinSize([]fyne.CanvasObject) fyne.Size {
	return l.text.MinSize().Min(fyne.NewSize(l.most, l.most))
}

// Low lets text that wraps scroll beyond some lines. Fyne would make the window as high as the text, and leave it so.
func Low(lines int, text *widget.Label) fyne.CanvasObject {
	sample := widget.NewLabel(strings.Repeat("x\n", lines-1) + "x")
	return container.New(low{text, sample.MinSize().Height}, container.NewVScroll(text))
}

// Roomy keeps a dialog's button from being tiny, and apart from what is above it.
func Roomy(button fyne.CanvasObject) fyne.CanvasObject {
	return container.New(layout.NewCustomPaddedLayout(8, 0, 2, 2), container.NewStack(container.NewGridWrap(fyne.NewSize(88, 1)), button))
}

// Inset leaves a margin around an object.
func Inset(object fyne.CanvasObject) fyne.CanvasObject {
	return container.New(layout.NewCustomPaddedLayout(4, 4, 6, 10), object)
}

// Stack puts rows so close together that their own padding overlaps.
func Stack(rows ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(-7), rows...)
}

// Gap is an empty row.
func Gap(height float32) fyne.CanvasObject { return container.NewGridWrap(fyne.NewSize(1, height)) }

// Below returns how far an object lies below the top of a container, if it is in there.
// The driver can tell only once the object has been painted.
func Below(top, object fyne.CanvasObject) (distance float32, found bool) {
	if box, ok := top.(*fyne.Container); ok && top != object {
		for _, child := range box.Objects {
			if distance, found = Below(child, object); found {
				return distance + child.Position().Y, true
			}
		}
	}
	return 0, top == object
}

// Caption is small text that explains the thing above it.
type Caption struct {
	*widget.RichText
	segment *widget.TextSegment
}

// NewCaption returns a caption in the quiet colour.
func NewCaption(text string) *Caption {
	segment := &widget.TextSegment{Text: text, Style: widget.RichTextStyle{ColorName: theme.ColorNamePlaceHolder, SizeName: theme.SizeNameCaptionText}}
	rich := widget.NewRichText(segment)
	rich.Wrapping = fyne.TextWrapWord
	return &Caption{rich, segment}
}

// NewLine returns an empty caption that keeps to one line.
func NewLine() *Caption {
	c := NewCaption("")
	c.Wrapping, c.Truncation = fyne.TextWrapOff, fyne.TextTruncateEllipsis
	return c
}

// Set changes the text and its colour.
func (c *Caption) Set(text string, colour fyne.ThemeColorName) {
	if text != c.segment.Text {
		c.segment.Text, c.segment.Style.ColorName = text, colour
		c.Refresh()
	}
}

// Heading starts a part of a panel.
func Heading(title, help string) fyne.CanvasObject {
	label := widget.NewLabelWithStyle(title, fyne.TextAlignLeading, fyne.TextStyle{Bold: true})
	label.SizeName, label.Truncation = theme.SizeNameSubHeadingText, fyne.TextTruncateEllipsis
	return container.NewVBox(Stack(label, NewCaption(help).RichText), widget.NewSeparator())
}

// IsPainted reports whether Fyne knows an object's canvas, without which its menus panic. A click can come a frame too soon for that.
func IsPainted(object fyne.CanvasObject) bool {
	return fyne.CurrentApp().Driver().CanvasForObject(object) != nil
}
