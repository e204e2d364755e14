// Package raster is what the readers and writers of single formats share.
package raster

import (
	"math"
)

// Missing stands for no data.
var Missing = float32(math.NaN())

// Raster is a file's grid as it is stored.
type Raster struct {
	Width, Height int
	Values        []float32 // the north row first; NaN where the file marks no data
	FullScale     float64   // the value of white, if the samples are shades and not heights; else 0
	MaybeWhite    float64   // what FullScale would be, if only their place makes the samples heights; else 0
	Unit          float64   // the metres in one of the file's units of height, which Values have been multiplied by; 0 for 1
	Scale, Offset float64   // that samples were multiplied and raised by, before the unit; both 0 if the file has none
	OtherUnit     string    // for writing: the unit of values that are not metres
	Place         *Place    // nil if the file does not say where it lies
	Label         string    // the text that Gully records in its own files, or ""
	Remarks       []string  // what had to be inferred
}

// Place is where a grid lies on the Earth, in the units of its coordinate system.
type Place struct {
	West  float64 `json:"west"`  // of the first cell's outer corner
	North float64 `json:"north"` // likewise
	CellX float64 `json:"cell_x"`
	CellY float64 `json:"cell_y"` // positive

	Degrees bool    `json:"degrees,omitempty"`
	Metres  float64 `json:"metres,omitempty"` // in one unit, unless that is a degree

	// The coordinate system, as GeoTIFF's three tags of keys hold it. They are empty if it is not known.
	Keys    []uint16  `json:"keys,omitempty"`
	Doubles []float64 `json:"doubles,omitempty"`
	Text    string    `json:"text,omitempty"`
}
