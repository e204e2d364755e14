package hud

import (
	"embed"
	"fmt"
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

//go:embed icons
var icons embed.FS

// The icons' files have lines of this colour and width.
const lightLine, lineWidth = "#e6e8ec", `stroke-width="1.8"`

// NewIconButton returns a quiet button with the picture of one of sim.Tools or sim.ObjectKinds, or of "camera", "flag",
// "mask" or "wipe".
func (t *Tips) NewIconButton(text, icon, tip string, tapped func()) *Button {
	b := t.NewButton(text, nil, tip, tapped)
	b.iconName = icon
	b.Importance = widget.LowImportance
	t.iconButtons = append(t.iconButtons, b)
	b.drawIcon()
	return b
}

// SetDensity gives the pixels to a point. Fyne scales the shapes of an SVG, but not the width of its lines.
func (t *Tips) SetDensity(density float64) {
	density = math.Round(4*density) / 4
	if density != t.density && density > 0 {
		t.density = density
		for _, b := range t.iconButtons {
			b.drawIcon()
		}
	}
}

func (b *Button) Highlight(on bool) {
	importance := widget.LowImportance
	if on {
		importance = widget.HighImportance
	}
	if b.Importance != importance {
		b.Importance = importance
		b.drawIcon()
	}
}

func (b *Button) drawIcon() {
	line := lightLine
	if b.Importance == widget.HighImportance {
		line = "#14161a"
	}
	if icon := b.tips.iconIn(b.iconName, line); icon != nil {
		b.SetIcon(icon)
	}
}

// Icon is the picture that NewIconButton would have, or nil.
func (t *Tips) Icon(name string) fyne.Resource { return t.iconIn(name, lightLine) }

func (t *Tips) iconIn(name, colour string) fyne.Resource {
	drawing, err := icons.ReadFile("icons/" + name + ".svg")
	if err != nil {
		return nil
	}
	width := fmt.Sprintf(`stroke-width="%g"`, 1.5*t.density)
	text := strings.NewReplacer(lightLine, colour, lineWidth, width).Replace(string(drawing))
	return fyne.NewStaticResource(fmt.Sprint(name, colour, t.density, ".svg"), []byte(text))
}
