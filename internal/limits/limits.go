// Package limits has the sizes that the engine and the readers of files must agree on. They may rise, but never fall.
package limits

const (
	// RecipeBytes holds the longest text of any recipe within the engine's other limits.
	RecipeBytes = 16 << 20
	// LogBytes is for one take's edits, with its recipe.
	LogBytes = 286 << 20
)
