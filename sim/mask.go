package sim

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/mask"
)

// Mask is an image that is stretched over the source's ground, and cropped, padded or wrapped with it.
type Mask struct {
	Name string // one of [MaskNames], or the Name of another of [Recipe.Images]
	// Image may be of any size from 1x1. White is its FullScale, or 1 if that is 0.
	// Its CellSize and Georeference are not used.
	Image *Heightmap
	// Extent is the part of the image that lies over the source. The zero value is all of it.
	Extent Extent
}

// Extent is a rectangle in pixels from an image's top left corner. Where it reaches beyond the image, a mask is black.
type Extent struct{ Left, Top, Right, Bottom float64 }

// MaskNames lists the masks: white is locked, wet, hard or rising. The recipe's section for each is NAME_mask,
// and NAME_mask.file names an image for the caller to load.
func MaskNames() []string { return mask.Names() }

func (m Mask) inner() history.Mask {
	return history.Mask{Name: m.Name, Image: (*grid.Map)(m.Image), Extent: grid.Extent(m.Extent)}
}

func publicMask(m history.Mask) Mask {
	return Mask{Name: m.Name, Image: (*Heightmap)(m.Image), Extent: Extent(m.Extent)}
}
