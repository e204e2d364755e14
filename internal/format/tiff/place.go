package tiff

import (
	"errors"
	"math"
	"regexp"
	"slices"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/raster"
)

const (
	webMercator = 3857
	// maxDrift is the rotation that passes as rounding, in cells over the whole map.
	maxDrift = 0.1
	// maxDegreeCell is the largest cell that is taken for degrees when there is no coordinate system.
	maxDegreeCell = 0.02
)

// transform gives x and y from a column and a row.
type transform struct{ x, xByColumn, xByRow, y, yByColumn, yByRow float64 }

func transformOf(d directory) (t transform, ok bool) {
	scale, tie, m := d.numbers(tagPixelScale), d.numbers(tagTiePoints), d.numbers(tagMatrix)
	switch {
	case len(scale) >= 2 && scale[0] != 0 && scale[1] != 0:
		if scale[1] < 0 {
			d.file.remark("the cells have a negative length, and the first row was taken as north, as GDAL takes it")
		}
		t = transform{xByColumn: scale[0], yByRow: -math.Abs(scale[1])}
		if len(tie) >= 6 {
			t.x, t.y = tie[3]-float64(tie[0]*t.xByColumn), tie[4]-float64(tie[1]*t.yByRow)
		}
		return t, true
	case len(m) == 16:
		return transform{m[3], m[0], m[1], m[7], m[4], m[5]}, true
	case len(tie) > 0:
		d.file.remark("the file has control points but no cell size, so its place was ignored; gdalwarp gives it one")
	}
	return t, false
}

func placeOf(d directory, keys geoKeys, columns, rows int) (*geo.Place, raster.Turn, error) {
	t, ok := transformOf(d)
	orientation := raster.Orientation(d.integer(tagOrientation, 1))
	// The identity is what GDAL reports for no georeference, and scripts copy it.
	if !ok || t == (transform{xByColumn: 1, yByRow: 1}) && keys.model() == 0 {
		return nil, orientation, nil
	}
	if orientation != (raster.Turn{}) {
		d.file.remark("the georeference says where north is, so the Orientation tag was ignored")
	}
	width, height := float64(columns), float64(rows)
	place := &geo.Place{CellX: math.Abs(t.xByColumn), CellY: math.Abs(t.yByRow)}
	if math.Abs(t.xByRow)*height > maxDrift*place.CellX || math.Abs(t.yByColumn)*width > maxDrift*place.CellY {
		return nil, raster.Turn{}, errors.New("the grid is rotated against its coordinate system; turn it north up with: gdalwarp -r bilinear -dstalpha in.tif out.tif")
	}
	if keys.code(keyRasterType) == pixelIsPoint {
		t.x, t.y = t.x-float64(t.xByColumn/2), t.y-float64(t.yByRow/2)
		keys.set(keyRasterType, pixelIsArea)
	}
	place.West, place.North = t.x+min(0, float64(width*t.xByColumn)), t.y+max(0, float64(height*t.yByRow))
	east, south := place.West+float64(width*place.CellX), place.North-float64(height*place.CellY)
	if !allFinite(place.West, place.North, east, south, t.xByRow, t.yByColumn) || min(place.CellX, place.CellY) == 0 {
		return nil, raster.Turn{}, raster.Damaged("its georeference is not a grid")
	}

	// A grid of points at the poles overhangs them by half a cell.
	fitsGlobe := max(place.North, -south) <= 90+place.CellY && max(east, -place.West) <= 360+place.CellX &&
		place.CellY <= 90
	switch model := keys.model(); {
	case model == modelGeographic && !keys.isInDegrees():
		return nil, raster.Turn{}, errors.New("the coordinates are angles other than degrees; convert them with: gdalwarp -r bilinear -t_srs EPSG:4326 in.tif out.tif")
	case model == modelGeographic && !fitsGlobe:
		d.file.remark("the file says that it is in degrees, but lies off the globe, so its cells were taken as metres")
		place.Metres = 1
	case model == modelGeographic:
		if radius := keys.number(keySemiMajorAxis); isOtherBody(radius) {
			d.file.remark("the cells are in degrees on a body of radius %.0f km, but were measured as on the Earth; project the file with gdalwarp", radius/1000)
		}
		place.Degrees = true
		keys.store(place)
	case model != 0 || keys.code(keyLinearUnit) != 0:
		place.Metres = groundMetres(d.file, keys, (place.North+south)/2)
		keys.store(place)
	case fitsGlobe && max(place.CellX, place.CellY) <= maxDegreeCell:
		d.file.remark("the file names no coordinate system, and its cells are so small that they were taken as degrees")
		place.Degrees = true
	default:
		d.file.remark("the file names no coordinate system, so its cells were taken as metres")
		place.Metres = 1
	}
	return place, raster.Turn{MirrorX: t.xByColumn < 0, MirrorY: t.yByRow > 0}, nil
}

func (k geoKeys) isInDegrees() bool {
	const radian, arcMinute, arcSecond, grad, gon, microradian = 9101, 9103, 9104, 9105, 9106, 9109
	if size := k.number(keyAngularSize); size > 0 {
		return math.Abs(size/(math.Pi/180)-1) < 1e-4
	}
	return !slices.Contains([]int{radian, arcMinute, arcSecond, grad, gon, microradian}, k.code(keyAngularUnit))
}

// groundMetres is the length on the ground of one unit of a projected system, at that northing.
func groundMetres(f *file, keys geoKeys, northing float64) float64 {
	const methodMercator, methodEquirectangular = 7, 17
	metres, known := keys.linearUnit()
	if !known {
		f.remark("the file does not give the unit of its coordinate system, so its cells were taken as metres")
	}
	code, method := keys.code(keyProjected), keys.code(keyMethod)
	switch {
	case geo.NamesWebMercator(keys.citation()) || slices.Contains([]int{webMercator, 3785, 3395, 3832, 3349}, code):
		share, remark := geo.MercatorShare(northing * metres)
		f.remark("%s", remark)
		return metres * share
	case method == methodMercator || method == methodEquirectangular ||
		slices.Contains([]int{3786, 4087, 4088, 32662, 32663}, code):
		f.remark("this projection stretches the ground away from its standard parallel, and the cell size does not allow for that; gdalwarp to UTM does")
	}
	return metres
}

var citedRadius = regexp.MustCompile(`(?i)(?:SPHEROID|ELLIPSOID)\s*\[\s*"[^"]*"\s*,\s*([0-9.]+)`)

// IsOffEarth reports whether a place's coordinate system is that of another planet or a moon.
func IsOffEarth(p geo.Place) bool {
	radius := keysOfPlace(p).number(keySemiMajorAxis)
	if match := citedRadius.FindStringSubmatch(p.Text); radius == 0 && match != nil {
		radius, _ = parseNumber(match[1])
	}
	return isOtherBody(radius)
}

func isOtherBody(radius float64) bool { return radius > 0 && math.Abs(radius/geo.EarthRadius-1) > 0.01 }
