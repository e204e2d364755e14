package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
)

// Radio is a row of options, of which one is chosen. They are Buttons, as Fyne's own would swallow a dialog's keys.
type Radio struct {
	*fyne.Container
	Selected string
	buttons  []*Button
}

// NewRadio returns one with the first option chosen.
func NewRadio(changed func(), options ...string) *Radio {
	r := &Radio{Container: container.NewHBox()}
	for _, option := range options {
		button := NewQuietButton(option, nil, func() {
			r.choose(option)
			changed()
		})
		r.buttons = append(r.buttons, button)
		r.Add(button)
	}
	r.choose(options[0])
	return r
}

func (r *Radio) choose(option string) {
	r.Selected = option
	for _, button := range r.buttons {
		if button.Text == option {
			button.SetIcon(theme.NewPrimaryThemedResource(theme.RadioButtonCheckedIcon()))
		} else {
			button.SetIcon(theme.RadioButtonIcon())
		}
	}
}
