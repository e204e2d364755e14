package exporter

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/export"
)

// valueList shows what to type into another program, each value with a button that copies it.
type valueList struct {
	rows   *fyne.Container
	values []export.Value
	say    func(news string)
}

func newValueList(say func(string)) *valueList { return &valueList{rows: look.Tight(), say: say} }

// set takes a value without text for one that is not known yet.
func (l *valueList) set(values []export.Value) {
	if slices.Equal(values, l.values) {
		return
	}
	l.values = values
	l.rows.Objects = nil
	for _, value := range values {
		text := look.NewBold(strings.TrimSpace(value.Text + " " + value.Unit))
		button := look.NewQuietButton("", theme.ContentCopyIcon(), func() { l.copy(value.Text, value.Name) })
		if value.Text == "" {
			text = &widget.Label{Text: "after the build", Importance: widget.LowImportance}
			button.Disable()
		}
		row := look.Row(nil, look.NewTruncated(value.Name), container.NewHBox(text, container.NewCenter(button)))
		l.rows.Objects = append(l.rows.Objects, row)
	}
	l.rows.Refresh()
}

func (l *valueList) copyAll() {
	var lines strings.Builder
	for _, value := range l.values {
		lines.WriteString(value.String() + "\n")
	}
	l.copy(lines.String(), "all the values")
}

func (l *valueList) copy(text, what string) {
	look.Copy(text)
	l.say("Copied " + what + ".")
}
