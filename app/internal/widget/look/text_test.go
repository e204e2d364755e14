package look

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
)

func TestTextAsksForNoMoreThanItsLines(t *testing.T) {
	test.NewTempApp(t)
	for _, c := range []struct {
		text, asHighAs string
		width          float32
	}{
		{"a b", "1", 400},
		{"a\nb", "1\n2", 400},
		{strings.Repeat("word ", 500), "1\n2\n3", 400},
		{"Making a timelapse", "1\n2\n3", 20},
	} {
		low := MaxLines(3, &widget.Label{Text: c.text, Wrapping: fyne.TextWrapWord})
		low.Resize(fyne.NewSize(c.width, 30))
		if got, want := low.MinSize().Height, widget.NewLabel(c.asHighAs).MinSize().Height; got != want {
			t.Errorf("%.20q in a width of %g is %g high, want %g", c.text, c.width, got, want)
		}
	}
}
