package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Fitted shortens text to a width, or to nothing if too little would be left.
func Fitted(text string, size float32, style fyne.TextStyle, width float32) string {
	if fyne.MeasureText(text, size, style).Width <= width {
		return text
	}
	letters := []rune(text)
	for count := min(len(letters)-1, int(width/3)); count >= 3; count-- {
		if short := string(letters[:count]) + "…"; fyne.MeasureText(short, size, style).Width <= width {
			return short
		}
	}
	return ""
}

// Couplet is a line of text over a smaller one, in the height of a button. Its text never moves what is around it.
type Couplet struct {
	widget.BaseWidget
	First, Second string
	lines         [2]canvas.Text
}

// NewCouplet returns an empty couplet.
func NewCouplet() *Couplet {
	c := &Couplet{}
	c.lines[0].TextSize, c.lines[1].TextSize = theme.TextSize()-1, theme.CaptionTextSize()
	c.ExtendBaseWidget(c)
	return c
}

// CreateRenderer is part of fyne.Widget.
func (c *Couplet) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.New(coupletLayout{c}, &c.lines[0], &c.lines[1]))
}

// Set changes both lines, and whether the second catches the eye.
func (c *Couplet) Set(first, second string, urgent bool) {
	if first == c.First && second == c.Second {
		return
	}
	c.First, c.Second, c.lines[1].Color = first, second, theme.Color(theme.ColorNamePlaceHolder)
	if urgent {
		c.lines[1].Color = theme.Color(theme.ColorNameWarning)
	}
	c.Refresh()
}

type coupletLayout struct{ *Couplet }

func (coupletLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l coupletLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	const indent = 6
	size.Width -= indent
	if l.Second != "" {
		size.Height /= 2
	}
	for i, text := range []string{l.First, l.Second} {
		line := &l.lines[i]
		line.Text = Fitted(text, line.TextSize, line.TextStyle, size.Width)
		line.Move(fyne.NewPos(indent, float32(i)*size.Height))
		line.Resize(size)
	}
}
