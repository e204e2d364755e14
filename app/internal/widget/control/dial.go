package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/sim"
)

// Dial is a slider under its label and value, for where a Control has no room.
type Dial struct {
	widget.BaseWidget
	Slider  *Slider
	value   *widget.Label
	content fyne.CanvasObject
}

// NewDial returns a dial that shows no value until Display.
func NewDial(p sim.Param, change func(value float64)) *Dial {
	d := &Dial{Slider: newSlider(p, change, func() {}), value: &widget.Label{Alignment: fyne.TextAlignTrailing}}
	d.content = look.Tight(container.NewStack(widget.NewLabel(p.Label), d.value), d.Slider)
	d.ExtendBaseWidget(d)
	return d
}

func (d *Dial) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(d.content) }

func (d *Dial) Display(value float64, text string) {
	if text != d.value.Text {
		d.value.SetText(text)
	}
	if value != d.Slider.shown && !d.Slider.held {
		d.Slider.display(value)
	}
}
