// Package look is the editor's theme and its recurring layouts.
package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// dark is always dark, as relief is judged best against it, and tighter than Fyne's own.
type dark struct{ fyne.Theme }

// Theme returns the editor's theme.
func Theme() fyne.Theme { return dark{theme.DefaultTheme()} }

var colours = map[fyne.ThemeColorName]color.Color{
	// Fyne draws a menu's shortcuts with the low byte of 95% of this alpha. For an opaque colour that is barely visible.
	theme.ColorNameForeground: color.RGBA{0xea, 0xea, 0xea, 0xf0},

	theme.ColorNameBackground:        color.NRGBA{0x23, 0x25, 0x2a, 0xff},
	theme.ColorNameOverlayBackground: color.NRGBA{0x2a, 0x2d, 0x33, 0xff},
	theme.ColorNameMenuBackground:    color.NRGBA{0x3a, 0x3e, 0x47, 0xff},
	theme.ColorNameButton:            color.NRGBA{0x37, 0x3b, 0x43, 0xff},
	theme.ColorNameDisabledButton:    color.NRGBA{0x2a, 0x2d, 0x33, 0xff},
	theme.ColorNameInputBackground:   color.NRGBA{0x16, 0x18, 0x1b, 0xff},
	theme.ColorNameDisabled:          color.NRGBA{0x7c, 0x82, 0x8c, 0xff},
	theme.ColorNameInputBorder:       color.NRGBA{0x5c, 0x62, 0x6c, 0xff},
	theme.ColorNamePlaceHolder:       color.NRGBA{0x9c, 0xa2, 0xac, 0xff},
	theme.ColorNameSeparator:         color.NRGBA{0x4a, 0x4f, 0x59, 0xff},
	theme.ColorNameError:             color.NRGBA{0xf0, 0x62, 0x5a, 0xff},
}

var progressColour = color.NRGBA{0x27, 0x4f, 0x9e, 0xff}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:           13,
	theme.SizeNameCaptionText:    11,
	theme.SizeNameSubHeadingText: 15,
	theme.SizeNamePadding:        3,
	theme.SizeNameInnerPadding:   6,
	theme.SizeNameLineSpacing:    2,
	theme.SizeNameInlineIcon:     17,
}

func (d dark) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	if colour, ok := colours[name]; ok {
		return colour
	}
	return d.Theme.Color(name, theme.VariantDark)
}

func (d dark) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return d.Theme.Size(name)
}
