package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Progress is a bar with a caption. The track of Fyne's own is so bright that an empty bar looks full.
type Progress struct {
	*fyne.Container
	filled  *filled
	caption *widget.Label
}

// filled lays a fill over that share of a track, and a caption over both.
type filled struct{ share float32 }

func (f *filled) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Resize(size)
	objects[1].Resize(fyne.NewSize(f.share*size.Width, size.Height))
	objects[2].Resize(size)
}

func (*filled) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[2].MinSize() }

func NewProgress() *Progress {
	p := &Progress{filled: &filled{}, caption: NewTruncated("")}
	p.caption.Alignment = fyne.TextAlignCenter
	track := &canvas.Rectangle{FillColor: colours[theme.ColorNameInputBackground], CornerRadius: 4}
	fill := &canvas.Rectangle{FillColor: progressColour, CornerRadius: 4}
	p.Container = container.New(p.filled, track, fill, p.caption)
	return p
}

// Set does nothing while the caption stays the same: on a software driver, a repaint costs as much as a frame.
func (p *Progress) Set(share float64, caption string) {
	if caption != p.caption.Text {
		p.filled.share = float32(share)
		p.caption.Text = caption
		p.Refresh()
	}
}

// ProgressStrip is a bar with a Cancel button, for a job that runs while the user goes on working.
type ProgressStrip struct {
	*fyne.Container
	Bar *Progress
}

// NewProgressStrip returns a hidden one, whose bar has that width.
func NewProgressStrip(width float32, cancel func()) *ProgressStrip {
	s := &ProgressStrip{Bar: NewProgress()}
	row := container.NewHBox(Gap(0), Wide(width, s.Bar.Container), NewButton("Cancel", cancel))
	s.Container = container.NewCenter(row)
	s.Hide()
	return s
}
