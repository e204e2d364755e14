package timeline

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/gully/gully/sim"
)

// Spot is what lies under the pointer.
type Spot struct {
	At    float64
	Flag  *Flag
	Span  *sim.Span
	Edits []sim.Edit
}

func (b *Bar) spot(at fyne.Position) *Spot {
	spot := &Spot{At: min(max(b.axis.progress(at.X), 0), b.axis.length)}
	spot.Flag = b.renderer.flagAt(at)
	if spot.Flag != nil {
		return spot
	}
	for i, span := range b.take.Spans {
		if span.From <= spot.At && spot.At <= span.To {
			spot.Span = &b.take.Spans[i]
		}
	}
	for _, edit := range b.take.Edits {
		if gap := b.axis.x(edit.At) - at.X; max(gap, -gap) <= binWidth {
			spot.Edits = append(spot.Edits, edit)
		}
	}
	return spot
}

func (b *Bar) MouseDown(event *desktop.MouseEvent) {
	b.hooks.Hover(0, nil)
	switch flag := b.renderer.flagAt(event.Position); {
	case event.Button != desktop.MouseButtonPrimary:
	case flag != nil:
		b.hooks.Open(*flag)
	case b.take.End > 0:
		b.held = true
		b.scrub(b.axis.snapped(event.Position.X, b.take))
	}
}

func (b *Bar) Dragged(event *fyne.DragEvent) {
	if progress := b.axis.snapped(event.Position.X, b.take); b.held && progress != b.take.Playhead {
		b.scrub(progress)
	}
}

func (b *Bar) DragEnd() {
	if b.held {
		b.held = false
		b.hooks.EndScrub()
	}
}

func (b *Bar) MouseUp(*desktop.MouseEvent) { b.DragEnd() }

func (b *Bar) TappedSecondary(event *fyne.PointEvent) {
	b.hooks.Menu(b.renderer.flagAt(event.Position), event.AbsolutePosition)
}

func (b *Bar) MouseIn(event *desktop.MouseEvent) { b.MouseMoved(event) }

func (b *Bar) MouseMoved(event *desktop.MouseEvent) {
	if event.Button == 0 {
		b.DragEnd() // the button may have been let go over another widget
		b.hooks.Hover(event.Position.X, b.spot(event.Position))
	}
}

func (b *Bar) MouseOut() { b.hooks.Hover(0, nil) }
