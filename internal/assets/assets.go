// Package assets holds the files that are built into the programs.
package assets

import _ "embed"

// Version is that of the programs. FyneApp.toml repeats it.
const Version = "0.1.0"

// DefaultRecipe is what runs when no recipe is named.
//
//go:embed presets/default.toml
var DefaultRecipe []byte
