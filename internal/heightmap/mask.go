package heightmap

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/exr"
	"github.com/gully/gully/internal/heightmap/tiff"
	"github.com/gully/gully/internal/importing"
)

// ReadMask returns an image of any size from one pixel, with its georeference if it has one. Nothing is filled or smoothed:
// voids are black. rawSize is tried if the size of a file with no header cannot be told.
func ReadMask(path, rawSize string) (m grid.Map, remarks []string, err error) {
	f, err := openMask(path, "")
	if errors.Is(err, ErrRawSize) && rawSize != "" {
		f, err = openMask(path, rawSize)
	}
	if errors.Is(err, ErrRawSize) {
		return grid.Map{}, nil, fmt.Errorf("%s has no header that Gully knows, and its size cannot be told; save it as a PNG", path)
	} else if err != nil {
		return grid.Map{}, nil, ExplainRead(path, err)
	}
	// What the readers say of scales and units is about heights, and names the source's flags.
	f.Remarks = slices.DeleteFunc(f.Remarks, func(remark string) bool {
		return strings.Contains(remark, "unit") || strings.Contains(remark, "cell size") || strings.Contains(remark, "taken as metres")
	})
	if scale, ok := parseLabel(f.Label); ok && scale.SouthFirst && scale.Width == f.Width && scale.Height == f.Height {
		flip(f.Values, f.Width, "vertical")
		flip(f.opacity, f.Width, "vertical")
	}
	f.locateMask(path)
	beside, _ := readAuxiliary(path) // a damaged one names no value
	if void, err := numberOr(beside.firstBand().NoData, math.NaN()); err == nil {
		f.voidValue(float32(void))
	}
	if err := f.makeShades(); err != nil {
		return grid.Map{}, nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, remark := range f.Remarks {
		remarks = append(remarks, strings.Replace(WithoutFlags(remark), "as the height", "as the mask", 1))
	}
	return grid.Map{Width: f.Width, Height: f.Height, Values: f.Values, FullScale: f.FullScale, Georeference: Georeference(f.Place)}, remarks, nil
}

// openMask returns the samples as they are stored. It leaves out the guesses of Open, which are about ground.
func openMask(path, rawSize string) (*File, error) {
	how := importing.Decoding{RawSize: rawSize, Encoding: maskEncoding, CellUnits: "metres"}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return open(path, how) // for its refusal
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	content := io.NewSectionReader(file, 0, info.Size())
	head, _ := fromStart(content).Peek(8) // a shorter file is for decode to refuse
	switch {
	case tiff.Is(head):
		return readMaskTIFF(content)
	case exr.Is(head):
		if paint, err := exr.ReadPaint(content); err != nil {
			return nil, err
		} else if paint != nil {
			f := &File{Format: exrFormat, opacity: paint.Alpha}
			f.Width, f.Height = paint.Width, paint.Height
			f.takeChannels(paint.Channels)
			return f, nil
		}
	case isTwoToneBytes(content, path, rawSize):
		how.RawType = "uint8"
	}
	return decode(content, path, how)
}

func readMaskTIFF(content *io.SectionReader) (*File, error) {
	r, err := tiff.Read(content)
	f := &File{Raster: r, Format: "TIFF"}
	if colour, isColour := errors.AsType[*tiff.ColourError](err); isColour {
		f.Raster = colour.Red
		f.takeChannels([][]float32{colour.Red.Values, colour.Green, colour.Blue})
	} else if err != nil {
		return nil, err
	} else if slices.ContainsFunc(f.Remarks, func(remark string) bool { return strings.Contains(remark, "red channel") }) {
		f.paint = redPaint
	}
	f.undoUnit()
	f.opacity, err = tiff.ReadAlpha(content)
	return f, err
}

// undoUnit brings back samples that a reader has taken for feet, or for another unit of height.
func (f *File) undoUnit() {
	const rounding = 1e-6
	if f.Unit == 0 {
		return
	}
	for i, value := range f.Values {
		sample := float64(value) / f.Unit
		for _, exact := range [...]float64{math.Round(sample), f.typeWhite()} {
			if math.Abs(sample-exact) <= rounding*exact {
				sample = exact
			}
		}
		f.Values[i] = float32(sample)
	}
}

// isTwoToneBytes reports whether a file with no header is a square of bytes that are 0, 1 or 255.
// Smoothness, by which a heightmap's layout is told, would as soon take those for floats.
func isTwoToneBytes(content *io.SectionReader, path, rawSize string) bool {
	if !strings.EqualFold(filepath.Ext(path), ".raw") {
		return false
	}
	if layouts, _ := fitLayouts(content.Size(), []*sampleKind{bits8}, rawSize); len(layouts) == 0 {
		return false
	}
	for bytes := fromStart(content); ; {
		if b, err := bytes.ReadByte(); err != nil {
			return errors.Is(err, io.EOF)
		} else if b > 1 && b < math.MaxUint8 {
			return false
		}
	}
}

// locateMask takes the place of a picture from the files beside it.
func (f *File) locateMask(path string) {
	if f.Place == nil {
		f.takePlaceBeside(path)
	}
	if f.Place != nil && f.Place.Keys == nil {
		remarks := f.Remarks
		f.heedProjection(projectionOf(path))
		f.Remarks = remarks
	}
}

// makeShades leaves values from 0 for black to FullScale for white, or to 1 if that is 0.
func (f *File) makeShades() error {
	for i, value := range f.Values {
		isSample := grid.IsHeight(value) || value > 0 && value <= float32(f.typeWhite())
		if !isSample || value < 0 && slices.Contains(voidMarks, value) {
			f.Values[i] = 0
		}
	}
	f.dropUnusedAlpha()
	if !f.findWhite() && f.isPaint() {
		f.FullScale = cmp.Or(f.FullScale, 1)
		for i, opacity := range f.opacity {
			f.Values[i] = opacity * float32(f.FullScale)
		}
		f.remark("it is paint on a transparent layer, so all that is painted was taken for white")
		return nil
	}
	if f.paint == colouredPaint {
		return errors.New("this is a colour picture; save it as grey, or as paint on a transparent layer")
	}
	for i, opacity := range f.opacity {
		f.Values[i] *= opacity
	}
	if f.isLossy {
		f.dropRinging()
	}
	if f.FullScale > math.MaxUint16 { // such values would not pass for a Map's
		for i := range f.Values {
			f.Values[i] /= float32(f.FullScale)
		}
		f.FullScale = 0
	}
	f.noteRange()
	return nil
}

// noteRange says if some values are out of range, or all are too dark to do much.
func (f *File) noteRange() {
	const dim = 0.05
	span, _ := f.validRange()
	switch white := cmp.Or(f.FullScale, 1); {
	case span.Low < 0 || span.High > white:
		f.remark("its values of %s were cut off at 0 for black and %g for white", span, white)
	case span.High > 0 && span.High < dim*white:
		f.remark("it is nearly black: its greatest value is %.6g, and white is %g", span.High, white)
	}
}
