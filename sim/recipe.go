package sim

import "github.com/gully/gully/sim/internal/recipe"

// Recipe says what ground to start from and how to erode it. It never changes: its methods return new recipes.
// It comes from [DefaultRecipe], [Preset] or [ParseRecipe]: the zero value is of no use.
//
// Values are named by keys such as "terrain.size", "noise.gain" and "rainfall.drops", and are given as text,
// as they would be typed. "source.file" names a heightmap for the caller to load, the other keys of "source" say how to
// read it, and "lock_mask.file" and its like name the images of masks. "preset.name", "preset.help" and
// "preset.palette" are text too: they say what the recipe is for and how to colour it, and do not affect the result.
type Recipe recipe.Recipe

func (r *Recipe) inner() *recipe.Recipe { return (*recipe.Recipe)(r) }

func publicRecipe(r *recipe.Recipe, err error) (*Recipe, error) { return (*Recipe)(r), err }

func withName(r *recipe.Recipe, name string, err error) (*Recipe, string, error) {
	return (*Recipe)(r), name, err
}

// ParseRecipe reads a recipe in TOML, encoded as UTF-8 or, with a byte-order mark, as UTF-16.
func ParseRecipe(text []byte) (*Recipe, error) { return publicRecipe(recipe.Parse(text)) }

// TOML returns the recipe with every value written out, so that it does not depend on defaults.
// Only scales, masks and strata that are off and untouched are left out.
func (r *Recipe) TOML() []byte { return r.inner().TOML() }

// Get returns a value in a form that With reads back exactly, or "" if there is no such key.
func (r *Recipe) Get(key string) string { return r.inner().Get(key) }

// Equal reports whether two recipes have the same [Recipe.TOML], in far less time than that takes to write.
func (r *Recipe) Equal(other *Recipe) bool { return r.inner().Equal(other.inner()) }

// HasLayoutOf reports whether two recipes have the same objects and named masks, but for the names of their files.
func (r *Recipe) HasLayoutOf(other *Recipe) bool { return r.inner().HasLayoutOf(other.inner()) }

// HasGroundOf reports whether two recipes make the same uneroded ground of the same files. Pads, roads and regions
// are no part of that.
func (r *Recipe) HasGroundOf(other *Recipe) bool { return r.inner().HasGroundOf(other.inner()) }

// IsGiven reports whether the recipe's text or [Recipe.With] has set a key of one of its [Recipe.Sections] to anything
// but "auto". It tells a terrain.sea of "none" from one that was left out.
func (r *Recipe) IsGiven(key string) bool { return r.inner().IsGiven(key) }

// With returns the recipe with one value changed. Setting terrain.extent makes terrain.cell automatic, and the reverse;
// terrain.sea and terrain.flood are such a pair too.
func (r *Recipe) With(key, value string) (*Recipe, error) {
	return publicRecipe(r.inner().With(key, value))
}

// WithStages returns the recipe with other stages, each given like "thermal angle=30 iterations=500".
// They run at the recipe's size alone, and it has no main controls.
func (r *Recipe) WithStages(stages ...string) (*Recipe, error) {
	return publicRecipe(r.inner().WithStages(stages...))
}

// AddStage returns the recipe with a stage of that process at its end, and the stage's name.
func (r *Recipe) AddStage(process string) (_ *Recipe, name string, err error) {
	return withName(r.inner().AddStage(process))
}

// CopyStage returns the recipe with a copy of a stage, or of a group and its
// members, right after it, and the copy's name.
func (r *Recipe) CopyStage(name string) (_ *Recipe, copyName string, err error) {
	return withName(r.inner().CopyStage(name))
}

// GroupStage returns the recipe with a new group around a stage, and the group's name.
// [Recipe.MoveStage] adds more members.
func (r *Recipe) GroupStage(name string) (_ *Recipe, group string, err error) {
	return withName(r.inner().GroupStage(name))
}

// MoveStage returns the recipe with a stage or group moved into group, or out of all groups if that is "".
// There it goes ahead of the one named before, or last if that is "". A group that is left empty goes away.
func (r *Recipe) MoveStage(name, group, before string) (*Recipe, error) {
	return publicRecipe(r.inner().MoveStage(name, group, before))
}

// RemoveStage returns the recipe without a stage, or without a group and its members.
// A group that is left empty goes away. The other stages keep their names, and at least one must be left.
func (r *Recipe) RemoveStage(name string) (*Recipe, error) {
	return publicRecipe(r.inner().RemoveStage(name))
}
