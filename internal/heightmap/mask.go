package heightmap

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// ReadMask returns an image of any size from one pixel. Nothing is filled or smoothed: voids are black, and so is
// what shows through a picture. rawSize is tried if the size of a file with no header cannot be told.
func ReadMask(path, rawSize string) (m Map, remarks []string, err error) {
	f, err := Open(path, Decoding{isMask: true})
	if errors.Is(err, ErrRawSize) && rawSize != "" {
		f, err = Open(path, Decoding{RawSize: rawSize})
	}
	switch {
	case errors.Is(err, ErrCellUnits): // which a mask has no use for
		f, err = Open(path, Decoding{CellUnits: "metres"})
	case errors.Is(err, ErrEncoding):
		err = fmt.Errorf("%s is a colour picture; save it as grey", path)
	case errors.Is(err, ErrRawSize):
		err = fmt.Errorf("%s has no header that Gully knows, and its size cannot be told; save it as a PNG", path)
	}
	if err != nil {
		return Map{}, nil, err
	}
	for i, value := range f.Values {
		if isVoid(value) {
			f.Values[i] = 0
		} else if f.opacity != nil {
			f.Values[i] *= f.opacity[i]
		}
	}
	// A map from a GIS has a place, which makes its samples heights and not shades.
	isFraction := func(value float32) bool { return value != float32(int(value)) }
	if span, _ := f.validRange(); f.FullScale == 0 && f.Place != nil && !f.isOwn &&
		span.Low >= 0 && span.High > 1 && span.High <= math.MaxUint8 && !slices.ContainsFunc(f.Values, isFraction) {
		f.FullScale = math.MaxUint8
		f.remark("its whole numbers were taken for shades, with 255 as white")
	}
	for _, remark := range f.Remarks {
		// The scale means nothing here, and the flags are the source's.
		if !f.isOwn && !strings.Contains(remark, "-units") {
			remarks = append(remarks, WithoutFlags(remark))
		}
	}
	return Map{Width: f.Width, Height: f.Height, Values: f.Values, FullScale: f.FullScale}, remarks, nil
}
