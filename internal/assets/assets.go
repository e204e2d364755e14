// Package assets holds the files that are built into the programs.
package assets

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"
)

// Home is the address of the source, the manual and the bug reports.
const Home = "github.com/gully/gully"

// Version is that of the programs. scripts/release reads this line.
const Version = "0.2.0"

//go:embed presets
var presets embed.FS

// Presets names the built-in recipes, the default first.
var Presets = []string{
	"alpine", "glacial", "badlands", "canyon", "hills", "desert", "island", "volcano", "rainfall", "detail",
}

// Preset returns the TOML of a preset, with its comments. The name's case does not matter.
func Preset(name string) ([]byte, error) {
	folded := strings.ToLower(strings.TrimSpace(name))
	if !slices.Contains(Presets, folded) {
		return nil, fmt.Errorf("there is no preset %q; use one of %s", name, strings.Join(Presets, ", "))
	}
	return presets.ReadFile("presets/" + folded + ".toml")
}

//go:embed palettes
var palettes embed.FS

// Palettes names the built-in stacks of materials, the default first.
var Palettes = []string{"alpine", "badlands", "canyon", "hills", "desert", "island", "snowy"}

// Palette returns the TOML of a palette, with its comments. The name's case does not matter.
func Palette(name string) ([]byte, error) {
	folded := strings.ToLower(strings.TrimSpace(name))
	if !slices.Contains(Palettes, folded) {
		return nil, fmt.Errorf("there is no palette %q; use one of %s", name, strings.Join(Palettes, ", "))
	}
	return palettes.ReadFile("palettes/" + folded + ".toml")
}

// PaletteWithSnow returns the TOML of one of Palettes, with the ice and the snow of the snowy one on top. Alpine, whose
// snow is only paint, gives way to that palette as a whole.
func PaletteWithSnow(name string) []byte {
	snowy, _ := Palette("snowy")
	if name == "alpine" || name == "snowy" {
		return snowy
	}
	const header = "[[material]]\nname = "
	text, _ := Palette(name)
	from, to := bytes.Index(snowy, []byte(header+`"ice"`)), bytes.Index(snowy, []byte(header+`"road"`))
	return slices.Concat(text, []byte("\n"), snowy[from:to])
}
