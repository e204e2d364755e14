// Package look is the editor's theme and its recurring layouts.
package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// dark is always dark, as relief is judged best against it, and tighter than Fyne's own.
type dark struct{ fyne.Theme }

func Theme() fyne.Theme { return dark{theme.DefaultTheme()} }

var colours = map[fyne.ThemeColorName]color.Color{
	// Fyne draws a menu's shortcuts with the low byte of 95% of this alpha, which for 0xff is barely visible.
	theme.ColorNameForeground: color.RGBA{0xea, 0xea, 0xea, 0xf0},

	theme.ColorNameBackground:          color.NRGBA{0x23, 0x25, 0x2a, 0xff},
	theme.ColorNameOverlayBackground:   color.NRGBA{0x26, 0x29, 0x2e, 0xff},
	theme.ColorNameMenuBackground:      color.NRGBA{0x33, 0x37, 0x3f, 0xff},
	theme.ColorNameButton:              color.NRGBA{0x3a, 0x3e, 0x47, 0xff},
	theme.ColorNameDisabledButton:      color.NRGBA{0x2a, 0x2d, 0x33, 0xff},
	theme.ColorNameInputBackground:     color.NRGBA{0x16, 0x18, 0x1b, 0xff},
	theme.ColorNameDisabled:            color.NRGBA{0x7c, 0x82, 0x8c, 0xff},
	theme.ColorNameInputBorder:         color.NRGBA{0x4c, 0x52, 0x5c, 0xff},
	theme.ColorNamePlaceHolder:         color.NRGBA{0x9c, 0xa2, 0xac, 0xff},
	theme.ColorNameSeparator:           color.NRGBA{0x3c, 0x40, 0x49, 0xff},
	theme.ColorNameError:               color.NRGBA{0xf0, 0x62, 0x5a, 0xff},
	theme.ColorNameScrollBar:           color.NRGBA{0xff, 0xff, 0xff, 0x50},
	theme.ColorNameScrollBarBackground: color.Transparent,
	theme.ColorNameShadow:              color.NRGBA{0, 0, 0, 0x80},

	// These would otherwise follow a choice made in another Fyne program. The blue suits both buttons and text.
	theme.ColorNamePrimary:             color.NRGBA{0x5b, 0xa3, 0xf0, 0xff},
	theme.ColorNameForegroundOnPrimary: color.NRGBA{0x0c, 0x16, 0x24, 0xff},
	theme.ColorNameFocus:               color.NRGBA{0x5b, 0xa3, 0xf0, 0x40},
	theme.ColorNameSelection:           color.NRGBA{0x5b, 0xa3, 0xf0, 0x58},
}

var (
	progressColour = color.NRGBA{0x2b, 0x55, 0x8c, 0xff}
	tileColour     = color.NRGBA{0x33, 0x37, 0x3f, 0xff}
	keyColour      = color.NRGBA{0x9c, 0xc8, 0xf8, 0xff}
)

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:           13,
	theme.SizeNameCaptionText:    11,
	theme.SizeNameSubHeadingText: 15,
	theme.SizeNamePadding:        3,
	theme.SizeNameInnerPadding:   6,
	theme.SizeNameLineSpacing:    2,
	theme.SizeNameInlineIcon:     17,
	theme.SizeNameInputRadius:    4,
	theme.SizeNameScrollBar:      10,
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
