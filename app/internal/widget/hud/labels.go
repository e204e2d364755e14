package hud

import (
	"image/color"

	"fyne.io/fyne/v2"
)

var alarmBack = color.NRGBA{0x8c, 0x22, 0x1c, 0xf0}

// Label is a text in the viewport.
type Label struct {
	Text  string
	At    fyne.Position // of its top left corner, unless it would then not fit
	Alarm bool
}

// Labels is a layer of them.
type Labels struct {
	*fyne.Container
	tags []*tag
	back color.NRGBA
}

// NewLabels returns a layer whose labels let the ground show through.
func NewLabels() *Labels { return &Labels{Container: Loose(), back: tagBack} }

// NewNotes returns a layer for longer texts, which can be read over snow too.
func NewNotes() *Labels { return &Labels{Container: Loose(), back: plateColour} }

// LabelSize is that of a label with one line.
func LabelSize(text string) fyne.Size {
	return fyne.MeasureText(text, textSize, fyne.TextStyle{}).AddWidthHeight(2*padX, 2*padY)
}

// Set replaces the labels.
func (l *Labels) Set(labels ...Label) {
	for len(l.tags) < len(labels) {
		t := newTag(l.back)
		l.tags = append(l.tags, t)
		l.Objects = append(l.Objects, t.Container)
	}
	for _, spare := range l.tags[len(labels):] {
		spare.set("")
	}
	for i, label := range labels {
		t := l.tags[i]
		t.set(label.Text)
		back := l.back
		if label.Alarm {
			back = alarmBack
		}
		if t.back.FillColor != back {
			t.back.FillColor = back
			t.back.Refresh()
		}
		room := l.Size().Subtract(t.Size())
		at := fyne.NewPos(max(min(label.At.X, room.Width), 0), max(min(label.At.Y, room.Height), 0))
		if at != t.Position() {
			t.Move(at)
			repaint()
		}
	}
}
