package heightmap

import (
	"encoding/json"
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/raster"
)

// maxCell, in metres, is wider than the cells of any planet's map.
const maxCell = 1e7

// georeference is a place as Map holds it, and so as projects store it.
type georeference struct {
	Version int `json:"gully"`
	raster.Place
}

// PlaceOf returns where result lies, or nil if m has no georeference that this release can use. result covers that
// share of m's width and length around its centre: 1 and 1 unless it was cropped or padded.
func PlaceOf(m grid.Map, result grid.Map, across, down float64) *raster.Place {
	var g georeference
	if json.Unmarshal([]byte(m.Georeference), &g) != nil || g.Version != recordVersion {
		return nil
	}
	// It may come from a stranger's project.
	p := regrid(g.Place, m, result, across, down)
	if size := math.Abs(p.West) + math.Abs(p.North) + p.CellX + p.CellY; !(min(p.CellX, p.CellY) > 0 && p.Metres >= 0 && size*max(p.Metres, 1) <= math.MaxFloat32) {
		return nil
	}
	return &p
}

func regrid(p raster.Place, from, to grid.Map, across, down float64) raster.Place {
	p.West += float64(p.CellX * float64(from.Width) * (1 - across) / 2)
	p.North -= float64(p.CellY * float64(from.Height) * (1 - down) / 2)
	p.CellX *= float64(from.Width) * across / float64(to.Width)
	p.CellY *= float64(from.Height) * down / float64(to.Height)
	return p
}

// Georeference is a place as Map holds it.
func Georeference(p *raster.Place) string {
	if p == nil {
		return ""
	}
	text, _ := json.Marshal(georeference{recordVersion, *p}) // fails only on NaN, which is no place
	return string(text)
}

// groundCell is the size of a cell in metres, west to east and north to south, in the middle of that many rows.
// Degrees are measured on the WGS 84 ellipsoid.
func groundCell(p raster.Place, rows int) (x, y float64) {
	if !p.Degrees {
		return p.CellX * p.Metres, p.CellY * p.Metres
	}
	const radius, eccentricity2, degree = raster.EarthRadius, 0.00669437999014, math.Pi / 180
	cos := cosine((p.North - float64(p.CellY*float64(rows)/2)) * degree)
	w := 1 - float64(eccentricity2*(1-float64(cos*cos)))
	normal := radius / math.Sqrt(w)
	return p.CellX * degree * normal * cos, p.CellY * degree * normal * (1 - eccentricity2) / w
}

// cosine is Taylor's series, for angles within a right angle. Unlike math.Cos it is the same on every processor.
func cosine(x float64) float64 {
	sum := 1.0
	for n := 24.0; n > 0; n -= 2 {
		sum = 1 - float64(sum*x*x/(n*(n-1)))
	}
	return sum
}
