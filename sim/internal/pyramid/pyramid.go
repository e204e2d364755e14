// Package pyramid erodes from coarse to fine: it lists the levels of a run, carries a terrain from one to the next,
// and holds the large shapes still while a level cuts the small ones.
//
// Levels are 128·2^k cells along the longer side whatever the output size, and only the last is stretched to land on
// it. So a small run is the beginning of a large one.
package pyramid

import (
	"maps"
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/param"
)

const (
	// MaxLevels is enough to go from the coarsest first level to the largest map.
	MaxLevels = 10
	// The first level has about featureCells across a feature, within these sizes. The finest is a usual preview.
	featureCells     = 16
	coarsest, finest = 32, 512
)

var strengths = []string{"large", "medium", "small", "fine", "finest"}

var Params = []param.Param{
	{Key: "enabled", Label: "Coarse to fine", Switch: true, Max: 1,
		Help: "Whether the stages run on ever finer grids, so that a small preview has the landforms of the full size."},
	{Key: "feature_size", Label: "Feature size", Unit: "m",
		Min: 0.001, Max: 1e8, SliderMin: 50, SliderMax: 20000, Log: true,
		Auto: "the map's longer side over the feature count",
		Help: "About how far apart the main valleys are, from half the map down to a thirty-second."},
	{Key: "feature_count", Label: "Feature count", Unit: "per map",
		Min: coarsest / featureCells, Max: finest / featureCells, Default: 8, Log: true,
		Help: "How many features fit across the map, while their size is automatic."},
	{Key: "keep", Label: "Keep shape", Max: 1, Default: 0.5,
		Help: "How much of the input's large shape stays: near 1, down to forms the size of a feature."},
	{Key: "hold", Label: "Hold", Max: 1, Default: 1,
		Help: "How much of the large shape the later levels keep: at 1 spurs grow as gullies deepen, and at 0 flat tops stay flat."},
	strength(0, "Large forms", "the first level, which cuts the main valleys"),
	strength(1, "Medium forms", "the second level, which cuts side valleys"),
	strength(2, "Small forms", "the third level, which cuts ravines"),
	strength(3, "Fine forms", "the fourth level, which cuts gullies"),
	strength(4, "Finest forms", "the fifth and later levels, which cut rills"),
	{Key: "usual_relief", Label: "Usual relief", Unit: "of the side",
		Min: 0.001, Max: 1, SliderMin: 0.01, SliderMax: 0.4, Log: true, Optional: true, Auto: "angles are as given",
		Help: "The relief that the stages' angles are meant for: on far flatter or steeper ground they are scaled to suit it."},
	{Key: "source_detail", Label: "Source detail", Max: 1, Default: 0.5,
		Help: "How much of the input's own finer relief each level puts back."},
	{Key: "roughness", Label: "Roughness", Max: 4, SliderMin: 0, SliderMax: 2, Default: 0.5,
		Help: "How much new relief each level adds to slopes: it makes crags, and makes gullies branch."},
	{Key: "meander", Label: "Meander", Max: 1, Default: 0.5,
		Help: "How much each level bends the valleys and ridges of the one before."},
	{Key: "calming", Label: "Calming", Max: 1,
		Help: "How much of the roughness, and of the meander on slopes, each level gives up, which leaves broad, plain faces."},
	{Key: "outcrops", Label: "Outcrops", Max: 4, SliderMin: 0, SliderMax: 2,
		Help: "How far the rock's structure stands out on each level: knobs, clefts along joints, and the edges of beds."},
	{Key: "variety", Label: "Variety", Max: 1, Default: 0.5,
		Help: "How much the outcrops gather in some districts, and leave others plain."},
	{Key: "bedding", Label: "Bedding", Max: 1, Default: 0.5,
		Help: "How many districts have outcrops in beds, and not in knobs."},
	{Key: "folds", Label: "Folds", Max: 2, Default: 1,
		Help: "How steeply those beds are folded: at 0 they lie level."},
	{Key: "ribs", Label: "Ribs", Max: 4, SliderMin: 0, SliderMax: 2,
		Help: "How deeply some of the steepest faces are fluted."},
	{Key: "crests", Label: "Crests", Max: 2,
		Help: "How much each level sharpens the ridges, and notches them."},
}

func strength(rank int, label, level string) param.Param {
	return param.Param{Key: strengths[rank], Label: label, Unit: "×", Max: 8, SliderMin: 0, SliderMax: 3, Default: 1,
		Help: "How long the stages run on " + level + "."}
}

// Strength is the factor on the length of each turn at a level, counted from 0.
func Strength(values param.Values, level int) float64 {
	return values[strengths[min(level, len(strengths)-1)]]
}

// AgreeUntil reports whether two sets of values differ only in the strengths of the levels after one.
func AgreeUntil(a, b param.Values, level int) bool {
	a, b = maps.Clone(a), maps.Clone(b)
	for _, key := range strengths[min(level+1, len(strengths)):] {
		a[key], b[key] = 0, 0
	}
	return maps.Equal(a, b)
}

// Steepness is the factor on the stages' slopes, for ground whose relief is that share of its side.
func Steepness(values param.Values, relief float64) float64 {
	const flattest, flatter, steeper, steepest = 0.02, 0.6, 1.25, 2
	usual, ok := values["usual_relief"]
	if !ok {
		return 1
	}
	return max(min(relief/(usual*flatter), 1), flattest) * min(max(relief/(usual*steeper), 1), steepest)
}

// Size is that of a level, in cells.
type Size struct{ Width, Height int }

// Shape returns the grid with that many cells along its longer side. aspect is the ground's width over its length.
func Shape(cells, aspect float64) Size {
	return Size{int(math.Round(cells * min(aspect, 1))), int(math.Round(cells / max(aspect, 1)))}
}

func (s Size) Longer() int { return max(s.Width, s.Height) }

// Resolve fills in the feature size for ground whose longer side is that many metres.
func Resolve(values param.Values, side float64) {
	values.Suggest("feature_size", side/values["feature_count"])
}

// Levels lists the grids on the way to last. Each has from 1.4 to 2.8 times the cells of the one before along a side.
func Levels(values param.Values, side, aspect float64, last Size) (levels []Size) {
	if values["enabled"] == 0 {
		return []Size{last}
	}
	cells := float64(coarsest)
	for cells < finest && cells*math.Sqrt2 < featureCells*side/values["feature_size"] {
		cells *= 2
	}
	for ; cells*math.Sqrt2 < float64(last.Longer()); cells *= 2 {
		if level := Shape(cells, aspect); min(level.Width, level.Height) >= grid.MinSide {
			levels = append(levels, level)
		}
	}
	return append(levels, last)
}
