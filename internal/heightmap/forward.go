package heightmap

import (
	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/png"
	"github.com/gully/gully/internal/format/raw"
	"github.com/gully/gully/internal/heightmap/mask"
	"github.com/gully/gully/internal/heightmap/shoreline"
)

// These names have moved, and go once their users import the new packages.
type (
	PNG        = png.Header
	RawError   = raw.LayoutError
	Source     = mask.Source
	PlacedMask = mask.Placed
)

// Likewise.
var (
	EncodePicture = png.EncodePicture
	FindSea       = shoreline.FindSea
	PlaceOf       = geo.PlaceOf
	Georeference  = geo.Georeference
	PlaceMask     = mask.Place
	CarryMask     = mask.Carry
)
