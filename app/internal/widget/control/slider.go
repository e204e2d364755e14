package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/sim"
)

// Slider can be logarithmic, and passes on the keys that it has no use for.
type Slider struct {
	widget.Slider
	scale scale
	shown float64
	held  bool
	slide func(value float64)
	end   func()
}

func newSlider(p sim.Param, slide func(float64), end func()) *Slider {
	s := &Slider{scale: scaleOf(p), slide: slide, end: end}
	s.Max = 1
	s.Step = 0.001
	s.OnChanged = func(travel float64) {
		s.held = true
		s.move(s.scale.value(travel))
	}
	s.OnChangeEnded = func(float64) {
		s.held = false
		end()
	}
	s.ExtendBaseWidget(s)
	return s
}

func (s *Slider) move(value float64) {
	if value != s.shown {
		s.shown = value
		s.slide(value)
	}
}

func (s *Slider) display(value float64) {
	s.shown = value
	s.Value = s.scale.travel(value)
	s.Refresh()
}

func (s *Slider) TypedKey(event *fyne.KeyEvent) {
	direction, isArrow := map[fyne.KeyName]float64{fyne.KeyLeft: -1, fyne.KeyRight: 1}[event.Name]
	if !isArrow {
		look.PassKey(event)
		return
	}
	s.move(s.scale.next(s.shown, direction))
	s.end()
}
