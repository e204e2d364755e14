package sim

import (
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/scatter"
)

// MaterialLayers stands, among the names for [Engine.Snapshot], for the layers that the rules of the recipe's materials
// and scatter rules are of.
const MaterialLayers = "material:*"

// Recipe returns that of the moment which the snapshot is of, or nil for one of [NewSnapshot] that is not dressed.
func (s *Snapshot) Recipe() *Recipe {
	if s.moment == nil {
		return nil
	}
	return (*Recipe)(s.moment.Recipe)
}

// Dress returns a snapshot of the checkpoint's terrain with the checkpoint's materials, scatter rules and paint. It takes
// no time, so a change to those needs no new snapshot, if the old one has the [Checkpoint.MaskLayers] of
// [MaterialLayers]. The two share their values.
func (c *Checkpoint) Dress(s *Snapshot) *Snapshot {
	dressed, moment := *s, c.moment // a copy, so that the checkpoint's terrain can be freed
	dressed.moment = &moment
	return &dressed
}

// HasTerrainOf reports whether two snapshots share their heights and their sea, as those of [Checkpoint.Dress] do.
func (s *Snapshot) HasTerrainOf(other *Snapshot) bool {
	if s == nil || other == nil || len(s.maps.Heights.Values) == 0 || len(other.maps.Heights.Values) == 0 {
		return s == other
	}
	return &s.maps.Heights.Values[0] == &other.maps.Heights.Values[0] && s.SeaLevel() == other.SeaLevel()
}

// layersFor lists those that some masks need. For MaterialLayers that is also the flow, if things keep out of rivers.
func layersFor(moment *history.Moment, names ...string) []*field.Field {
	layers := mask.NeedsOf(moment.Take.Origin, withDressing(moment, names)...).Layers
	keepsDry := slices.ContainsFunc(moment.Recipe.ScatterRules(), func(r scatter.Rule) bool { return !r.InWater })
	if keepsDry && slices.Contains(names, MaterialLayers) && !slices.Contains(layers, field.Flow) {
		layers = append(layers, field.Flow)
	}
	if slices.Contains(names, MaterialLayers) {
		layers = withoutRepeats(slices.Concat(layers, presetLayers((*Recipe)(moment.Recipe))))
	}
	return layers
}

// presetLayers lists the laid ones that the preset's palette follows, if the recipe shows no materials of its own.
func presetLayers(r *Recipe) []*field.Field {
	if len(shownMaterials(r)) > 0 {
		return nil
	}
	palette := r.PresetPalette()
	needs := mask.NeedsOf(paletteLibrary{palette: palette.inner()}, masksOf(shownMaterials(palette))...)
	return slices.DeleteFunc(needs.Layers, func(f *field.Field) bool { return !f.IsLaid() })
}

// withDressing folds some names, and puts the sections of the materials and scatter rules in place of MaterialLayers.
func withDressing(moment *history.Moment, names []string) (all []string) {
	for _, name := range names {
		if name != MaterialLayers {
			all = append(all, recipe.Fold(name))
			continue
		}
		for _, s := range moment.Recipe.Layout() {
			if s.Role != "" && s.Enabled() {
				all = append(all, s.Name)
			}
		}
	}
	return all
}

// HasErosionOf reports whether two recipes make the same terrain of a source. They may differ in their materials, their
// scatter rules, their palette, and the masks that only those use.
func (r *Recipe) HasErosionOf(other *Recipe) bool { return r.inner().HasErosionOf(other.inner()) }
