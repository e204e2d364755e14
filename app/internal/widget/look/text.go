package look

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

func NewBold(text string) *widget.Label {
	return &widget.Label{Text: text, TextStyle: fyne.TextStyle{Bold: true}}
}

func NewTruncated(text string) *widget.Label {
	return &widget.Label{Text: text, Truncation: fyne.TextTruncateEllipsis}
}

func newTitle(text string) *widget.Label {
	label := NewBold(text)
	label.Truncation = fyne.TextTruncateEllipsis
	return label
}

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

// MaxLines lets wrapped text scroll beyond some lines. Fyne would make the window as high as the text, for good.
func MaxLines(lines int, text *widget.Label) fyne.CanvasObject {
	most := fyne.NewSquareSize(widget.NewLabel(strings.Repeat("x\n", lines-1) + "x").MinSize().Height)
	least := func() fyne.Size { return text.MinSize().Min(most) }
	return container.New(sizedStack(least), container.NewVScroll(text))
}

// Caption is small text that explains the thing above it.
type Caption struct {
	*widget.RichText
	segment *widget.TextSegment
}

func NewCaption(text string) *Caption {
	style := widget.RichTextStyle{ColorName: theme.ColorNamePlaceHolder, SizeName: theme.SizeNameCaptionText}
	segment := &widget.TextSegment{Text: text, Style: style}
	rich := widget.NewRichText(segment)
	rich.Wrapping = fyne.TextWrapWord
	return &Caption{rich, segment}
}

// NewLine returns an empty caption that keeps to one line.
func NewLine() *Caption {
	c := NewCaption("")
	c.Wrapping = fyne.TextWrapOff
	c.Truncation = fyne.TextTruncateEllipsis
	return c
}

func (c *Caption) Set(text string, colour fyne.ThemeColorName) {
	if text != c.segment.Text {
		c.segment.Text, c.segment.Style.ColorName = text, colour
		c.Refresh()
	}
}

// Heading starts a part of a panel.
func Heading(title, help string) fyne.CanvasObject {
	label := newTitle(title)
	label.SizeName = theme.SizeNameSubHeadingText
	return container.NewVBox(Tight(label, NewCaption(help).RichText), widget.NewSeparator())
}
