package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/terrain"
)

// Mask is an image that is stretched over the source's ground, and cropped, padded or wrapped with it.
type Mask struct {
	Name string // one of [MaskNames]
	// Image may be of any size from 1x1. White is its FullScale, or 1 if that is 0. Its CellSize and Georeference are not used.
	Image *Heightmap
	// Extent is the part of the image that lies over the source. The zero value is all of it.
	Extent Extent
}

// Extent is a rectangle in pixels from an image's top left corner. Where it reaches beyond the image, a mask is black.
type Extent struct{ Left, Top, Right, Bottom float64 }

// MaskNames lists the masks: white is locked, wet, hard or rising. The recipe's section for each is NAME_mask,
// and NAME_mask.file names an image for the caller to load.
func MaskNames() (names []string) {
	for _, k := range mask.Kinds {
		names = append(names, k.Name)
	}
	return names
}

const maskSuffix = "_mask"

var strataKind = &kind{label: "Strata", help: "Hard and soft beds of rock, which erode into ledges and mesas.", params: mask.StrataParams, optional: true}

func maskSectionOf(which int) section {
	k := mask.Kinds[which]
	return newSection(&kind{label: k.Label, help: k.Help, params: k.Params, optional: true, takesFile: true}, k.Name+maskSuffix)
}

// checkMasks reports images that are unfit, and those that the recipe names and that are missing.
func checkMasks(recipe *Recipe, images []Mask) error {
	names := MaskNames()
	var given [mask.Count]bool
	for _, m := range images {
		which := slices.Index(names, fold(m.Name))
		switch {
		case which < 0:
			return fmt.Errorf("there is no mask %q; use one of %s", m.Name, strings.Join(names, ", "))
		case given[which]:
			return fmt.Errorf("the %s mask is given twice; pass one", names[which])
		case m.Image == nil:
			return fmt.Errorf("the %s mask has no image; give it one, or leave it out", names[which])
		}
		if err := mask.CheckImage((*grid.Map)(m.Image), grid.Extent(m.Extent)); err != nil {
			return fmt.Errorf("the %s mask: %w", names[which], err)
		}
		given[which] = true
	}
	for which, name := range names {
		if file := recipe.sections[firstMask+which].file; file != "" && !given[which] {
			return fmt.Errorf("the recipe's %s mask is %s; pass its image as a Mask named %q", name, file, name)
		}
	}
	return nil
}

// maskSources needs images that have passed checkMasks.
func (o *origin) maskSources() (sources [mask.Count]mask.Source) {
	for which := range sources {
		sources[which].Values = o.recipe.sections[firstMask+which].values
	}
	for _, m := range o.masks {
		source := &sources[slices.Index(MaskNames(), fold(m.Name))]
		source.Image = (*grid.Map)(m.Image)
		source.Extent = grid.Extent(m.Extent)
	}
	return sources
}

func (o *origin) hasMaskRules() bool {
	sources := o.maskSources()
	return slices.ContainsFunc(sources[:], mask.Source.HasRules)
}

// layMasks puts the recipe's masks, with some strokes on them, and its strata on a fresh state.
//
// on is the uneroded ground on the state's grid, on which the rules are judged. The lock keeps the heights
// in kept, which must not change afterwards. The state's own may be others, which Confine then corrects.
func (o *origin) layMasks(state *terrain.State, on mask.Ground, kept []float32, strokes []*Stroke) {
	sources := o.maskSources()
	var layers [mask.Count]mask.Layer
	strata := on.Strata(o.recipe.sections[strataSection].values)
	anyOn := strata != nil
	for kind, source := range sources {
		var h sheet
		h.update(kind, source, on, strokes)
		if h.white != nil {
			layers[kind], anyOn = on.Finish(kind, h.white, source), true
		}
	}
	if anyOn {
		maps := on.Maps(layers, sources)
		maps.Start, maps.Strata = kept, strata
		state.SetMasks(maps)
	}
}

func (o *origin) forMasks(start grid.Map, workers *pool.Pool) mask.Ground {
	g := o.ground
	return mask.Ground{
		Map: start, Frame: g.frame(), Wrap: g.edges() == terrain.Wrap, Relief: o.relief,
		Aspect: g.values["aspect"], Seed: uint32(g.values["seed"]), Workers: workers,
	}
}

// bedThickness is strata.thickness, worked out if it is automatic.
func (o *origin) bedThickness() float64 {
	size := o.sizes[0]
	g := o.forMasks(grid.Map{Width: size.Width, Height: size.Height, CellSize: o.ground.cellSize(size)}, nil)
	return g.Thickness(o.recipe.sections[strataSection].values)
}
