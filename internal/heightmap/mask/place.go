// Package mask makes shades of the samples of a mask image, and lays the image over a terrain.
package mask

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/importing"
)

// Source is a terrain, with the crop and flip that made it of its file. The zero value is noise.
type Source struct {
	grid.Map
	Crop, Flip string // as importing.Options has them
}

// Placed is an image, and the part of it that lies over a source.
type Placed struct {
	grid.Map
	Extent grid.Extent
}

// Place lays an image from heightmap.ReadMask over a source: by its coordinates if both have some, and else cropped and
// flipped as the source is if it was drawn over the source's file. Any other image lies over the terrain as it is.
func Place(m grid.Map, over Source) (_ Placed, remarks []string, err error) {
	ours, theirs := geo.PlaceOf(m, m, 1, 1), geo.PlaceOf(over.Map, over.Map, 1, 1)
	switch {
	case ours == nil || over.Values == nil:
	case theirs == nil:
		remarks = append(remarks, "the source has no coordinates to place it by, so it was stretched over the map")
	default:
		extent, remark, err := extentByPlace(m, *ours, over, *theirs)
		if err != nil {
			return Placed{}, nil, err
		}
		// Scripts write a corner of 0,0 for want of a true one.
		if extent.Covered(m) > 0 || ours.Keys != nil && theirs.Keys != nil || !over.hasFileSize(m) {
			placed, err := cutOut(m, extent, over.Flip)
			return placed, remark, err
		}
		remarks = append(remarks, "its coordinates name no system and miss the map, so it was laid over the source cell for cell")
	}
	m.Georeference = ""
	switch {
	case over.Values == nil || over.Crop == "" && over.Flip == "":
	case over.fitsFile(m):
		width, height := over.fileSize()
		placed, err := cutOut(m, grid.Extent{}.Or(m).Within(over.cropped(), float64(width), float64(height)), over.Flip)
		return placed, remarks, err
	case over.FileWidth == 0:
		remarks = append(remarks, "it lies over the terrain as that has been cropped and flipped; read the source again for a mask of its size to follow it")
	default:
		remarks = append(remarks, fmt.Sprintf("it lies over the terrain as that has been cropped and flipped; a mask of the source's %dx%d cells would follow the source",
			over.FileWidth, over.FileHeight))
	}
	return Placed{Map: m}, remarks, nil
}

// Carry keeps a placed mask on its ground when the source is cropped, flipped or replaced, and the mask's file is not
// read again. It reports false if the mask is to stay as it is.
func Carry(m Placed, from, to Source) (_ Placed, moved bool, err error) {
	isSameFile := from.FileWidth == to.FileWidth && from.FileHeight == to.FileHeight ||
		from.FileWidth == 0 && (from.Crop != "" || to.hasFileSize(from.Map))
	isRecut := isSameFile && (from.Crop != to.Crop || from.Flip != to.Flip)
	hasPlaces := m.Georeference != "" && to.Georeference != ""
	if from.Values == nil || to.Values == nil ||
		!isRecut && (!hasPlaces || from.Georeference == to.Georeference && from.Flip == to.Flip) {
		return m, false, nil
	}
	m = m.flipped(from.Flip)
	if hasPlaces {
		m, _, err = Place(m.Map, to)
		return m, true, err
	}
	was := from.cropped()
	now := to.cropped().Moved(was.Left, was.Top)
	m, err = cutOut(m.Map, m.Extent.Or(m.Map).Within(now, was.Right-was.Left, was.Bottom-was.Top), to.Flip)
	return m, true, err
}

// fileSize is 0 if it is not known: a project of version 1 holds only the crop of a source.
func (s Source) fileSize() (width, height int) {
	if s.FileWidth == 0 && s.Crop == "" {
		return s.Width, s.Height
	}
	return s.FileWidth, s.FileHeight
}

func (s Source) hasFileSize(m grid.Map) bool {
	width, height := s.fileSize()
	return m.Width == width && m.Height == height
}

// cropped is the part of the file that the terrain is made of.
func (s Source) cropped() grid.Extent {
	area, err := importing.ParseCrop(s.Crop)
	if err != nil { // there is none
		width, height := s.fileSize()
		area = image.Rect(0, 0, width, height)
	}
	return grid.Extent{
		Left: float64(area.Min.X), Top: float64(area.Min.Y), Right: float64(area.Max.X), Bottom: float64(area.Max.Y),
	}
}

// fitsFile reports whether an image has the size of the source's file, or its shape where the terrain has another.
func (s Source) fitsFile(m grid.Map) bool {
	hasShape := func(width, height float64) bool { // to within a pixel
		return math.Abs(float64(m.Width)*height-float64(m.Height)*width) < max(width, height)
	}
	width, height := s.fileSize()
	crop := s.cropped()
	return s.hasFileSize(m) || width > 0 && hasShape(float64(width), float64(height)) &&
		!hasShape(crop.Right-crop.Left, crop.Bottom-crop.Top) && !hasShape(float64(s.Width), float64(s.Height))
}

// extentByPlace returns where the source lies in the image. It refuses another coordinate system.
func extentByPlace(m grid.Map, ours geo.Place, over Source, theirs geo.Place) (grid.Extent, []string, error) {
	var e grid.Extent
	var remarks []string
	const wayOut = "gdalwarp -t_srs puts it in the source's"
	a, b := ours.System(), theirs.System()
	match := a.Compare(b)
	if match == geo.OtherSystem {
		return e, nil, fmt.Errorf("its coordinate system, %s, is not the source's, %s; %s", a, b, wayOut)
	}
	west := theirs.West - ours.West
	if theirs.Degrees { // longitudes run from -180 or from 0
		centres := west + (float64(theirs.CellX*float64(over.Width))-float64(ours.CellX*float64(m.Width)))/2
		west -= float64(360 * math.Round(centres/360))
	}
	e.Left, e.Top = west/ours.CellX, (ours.North-theirs.North)/ours.CellY
	e.Right = e.Left + theirs.CellX*float64(over.Width)/ours.CellX
	e.Bottom = e.Top + theirs.CellY*float64(over.Height)/ours.CellY
	const tolerance = 0.01 // of a pixel or a cell, whichever is finer
	e = e.Snapped(tolerance * min(1, theirs.CellX/ours.CellX, theirs.CellY/ours.CellY))

	covered := e.Covered(m)
	if match == geo.UnsureSystem && covered == 0 {
		return e, nil, fmt.Errorf("it lies off the map, and its coordinate system, %s, may not be the source's, %s; %s",
			a, b, wayOut)
	} else if match == geo.UnsureSystem {
		remarks = append(remarks, fmt.Sprintf("its coordinate system, %s, was taken to be the source's, %s; if it is not, %s",
			a, b, wayOut))
	}
	switch {
	case covered == 0:
		remarks = append(remarks, "its coordinates lie outside the map, so it is black everywhere")
	case covered < 0.995:
		remarks = append(remarks, fmt.Sprintf("it was placed by its coordinates, and covers %.2g%% of the map; the rest is black", 100*covered))
	}
	return e, remarks, nil
}

// cutOut keeps the pixels that an extent touches, and flips them.
func cutOut(m grid.Map, e grid.Extent, way string) (Placed, error) {
	if e.Covered(m) == 0 {
		return Placed{Map: grid.Map{Width: 1, Height: 1, Values: []float32{0}}}, nil
	}
	within := func(at float64, pixels int) int { return int(min(max(at, 0), float64(pixels))) }
	left, right := within(math.Floor(e.Left), m.Width), within(math.Ceil(e.Right), m.Width)
	top, bottom := within(math.Floor(e.Top), m.Height), within(math.Ceil(e.Bottom), m.Height)
	part := Placed{m, e.Moved(float64(left), float64(top))}
	part.Width, part.Height = right-left, bottom-top
	if len(m.Values) > part.Width*part.Height {
		part.Values = raster.Cut(m.Values, m.Width, image.Rect(left, top, right, bottom))
	}
	if p := geo.PlaceOf(m, m, 1, 1); p != nil {
		part.Georeference = geo.Georeference(new(p.Offset(left, top)))
	}
	if part.Extent == (grid.Extent{}).Or(part.Map) {
		part.Extent = grid.Extent{}
	}
	return part.flipped(way), part.Extent.Check()
}

// flipped returns a mirrored copy. Its georeference stays, as that of a flipped source does.
func (m Placed) flipped(way string) Placed {
	if way == "" {
		return m
	}
	m.Values = slices.Clone(m.Values)
	raster.Flip(m.Values, m.Width, way)
	if e := &m.Extent; *e != (grid.Extent{}) {
		if way != "vertical" {
			e.Left, e.Right = float64(m.Width)-e.Right, float64(m.Width)-e.Left
		}
		if way != "horizontal" {
			e.Top, e.Bottom = float64(m.Height)-e.Bottom, float64(m.Height)-e.Top
		}
	}
	return m
}
