// Package assets holds the files that are built into the programs.
package assets

import _ "embed"

// DefaultRecipe is what runs when no recipe is named.
//
//go:embed presets/default.toml
var DefaultRecipe []byte
