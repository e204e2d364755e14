package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// TwoLines is a line of text over a smaller one, in the height of a button. Its text never moves what is around it.
type TwoLines struct {
	widget.BaseWidget
	First, Second string
	lines         [2]canvas.Text
}

func NewTwoLines() *TwoLines {
	c := &TwoLines{}
	c.lines[0].TextSize, c.lines[1].TextSize = theme.TextSize()-1, theme.CaptionTextSize()
	c.ExtendBaseWidget(c)
	return c
}

func (c *TwoLines) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(Placed(c.place, &c.lines[0], &c.lines[1]))
}

func (c *TwoLines) Set(first, second string, urgent bool) {
	if first == c.First && second == c.Second {
		return
	}
	c.First, c.Second = first, second
	c.lines[1].Color = theme.Color(theme.ColorNamePlaceHolder)
	if urgent {
		c.lines[1].Color = theme.Color(theme.ColorNameWarning)
	}
	c.Refresh()
}

func (c *TwoLines) place(size fyne.Size) {
	const indent = 6
	size.Width -= indent
	if c.Second != "" {
		size.Height /= 2
	}
	for i, text := range []string{c.First, c.Second} {
		line := &c.lines[i]
		line.Text = Fitted(text, line.TextSize, line.TextStyle, size.Width)
		line.Move(fyne.NewPos(indent, float32(i)*size.Height))
		line.Resize(size)
	}
}
