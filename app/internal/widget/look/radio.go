package look

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Radio is a row of options, chosen by a click, Space or the arrows. Fyne's own would swallow a dialog's keys.
type Radio struct {
	*fyne.Container
	Selected string
	options  []*option
}

type option struct {
	Button
	radio *Radio
}

// NewRadio returns one with the first option chosen.
func NewRadio(changed func(), texts ...string) *Radio {
	r := &Radio{Container: container.NewHBox()}
	for _, text := range texts {
		o := &option{radio: r}
		o.Text = text
		o.Importance = widget.LowImportance
		o.OnTapped = func() {
			if canvas := CanvasOf(o); canvas != nil {
				canvas.Focus(o)
			}
			r.Choose(text)
			changed()
		}
		o.ExtendBaseWidget(o)
		r.options = append(r.options, o)
		r.Add(o)
	}
	r.Choose(texts[0])
	return r
}

// Choose does not count as a change.
func (r *Radio) Choose(text string) {
	r.Selected = text
	for _, o := range r.options {
		if o.Text == text {
			o.SetIcon(theme.NewPrimaryThemedResource(theme.RadioButtonCheckedIcon()))
		} else {
			o.SetIcon(theme.RadioButtonIcon())
		}
	}
}

func (o *option) TypedKey(event *fyne.KeyEvent) {
	all := o.radio.options
	moves := map[fyne.KeyName]int{fyne.KeySpace: 0, fyne.KeyLeft: -1, fyne.KeyUp: -1, fyne.KeyRight: 1, fyne.KeyDown: 1}
	if by, found := moves[event.Name]; found {
		all[(slices.Index(all, o)+by+len(all))%len(all)].OnTapped()
	} else {
		PassKey(event)
	}
}
