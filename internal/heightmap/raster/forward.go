// Package raster has moved to internal/format.
package raster

import (
	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/raster"
)

// These have moved.
type (
	Place  = geo.Place
	Raster = raster.Raster
)
