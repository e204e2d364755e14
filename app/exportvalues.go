package app

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/export"
)

// valueList shows what to type into another program, each value with a button that copies it.
type valueList struct {
	editor *editor
	rows   *fyne.Container
	values []export.Value
}

func newValueList(e *editor) *valueList { return &valueList{editor: e, rows: look.Stack()} }

// set takes a value without text for one that is not known yet.
func (l *valueList) set(values []export.Value) {
	if slices.Equal(values, l.values) {
		return
	}
	l.values, l.rows.Objects = values, nil
	for _, value := range values {
		name := &widget.Label{Text: value.Name, Truncation: fyne.TextTruncateEllipsis}
		text := &widget.Label{Text: strings.TrimSpace(value.Text + " " + value.Unit), TextStyle: fyne.TextStyle{Bold: true}}
		button := look.NewQuietButton("", theme.ContentCopyIcon(), func() { l.copy(value.Text, value.Name) })
		if value.Text == "" {
			text = &widget.Label{Text: "after the build", Importance: widget.LowImportance}
			button.Disable()
		}
		l.rows.Objects = append(l.rows.Objects, container.NewBorder(nil, nil, nil, container.NewHBox(text, container.NewCenter(button)), name))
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
	l.editor.app.Clipboard().SetContent(text)
	l.editor.status.say("Copied " + what + ".")
}
