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

// NewIconButton returns a quiet button with the picture of one of sim.Tools, or of "camera", "flag", "mask" or "wipe".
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
	drawing, err := icons.ReadFile("icons/" + b.iconName + ".svg")
	if err != nil {
		return
	}
	line := lightLine
	width := fmt.Sprintf(`stroke-width="%g"`, 1.5*b.tips.density)
	if b.Importance == widget.HighImportance {
		line = "#14161a"
	}
	text := strings.NewReplacer(lightLine, line, lineWidth, width).Replace(string(drawing))
	b.SetIcon(fyne.NewStaticResource(fmt.Sprint(b.iconName, line, b.tips.density, ".svg"), []byte(text)))
}
