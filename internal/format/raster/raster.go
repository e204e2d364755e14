// Package raster is what the readers and writers of single formats share.
package raster

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"

	"github.com/gully/gully/internal/format/geo"
)

// Missing stands for no data.
var Missing = float32(math.NaN())

// Raster is a file's grid as it is stored.
type Raster struct {
	Width, Height int
	Values        []float32  // the north row first; NaN where the file marks no data
	Picture       *Picture   // in place of Values, from a format that stores colours
	IsLossy       bool       // whether compression has left noise
	FullScale     float64    // the value of white, if the samples are shades and not heights; else 0
	MaybeWhite    float64    // what FullScale would be, if only their place makes the samples heights; else 0
	Unit          float64    // the metres in the file's unit of height, already applied to Values; 0 for 1
	Scale, Offset float64    // that samples were multiplied and raised by, before the unit; both 0 if the file has none
	OtherUnit     string     // for writing: the unit of values that are not metres
	Place         *geo.Place // nil if the file does not say where it lies
	Label         string     // the text that Gully records in its own files, or ""
	Remarks       []string   // what had to be inferred
}

func (r *Raster) Remark(format string, values ...any) {
	r.Remarks = append(r.Remarks, fmt.Sprintf(format, values...))
}

// TypeWhite is the greatest value of the file's samples, or at most 1 if they are floats or have a sign.
func (r *Raster) TypeWhite() float64 { return cmp.Or(r.FullScale, r.MaybeWhite) }

// FromStart returns a reader of the whole content that has a position of its own.
func FromStart(content *io.SectionReader) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(content, 0, content.Size()), 1<<16)
}
