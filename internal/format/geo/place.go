// Package geo describes where a grid lies on the Earth, and in which coordinate system.
package geo

import "math"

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

// GroundCell is the size of a cell in metres, west to east and north to south, in the middle of that many rows.
// Degrees are measured on the WGS 84 ellipsoid.
func (p Place) GroundCell(rows int) (x, y float64) {
	if !p.Degrees {
		return p.CellX * p.Metres, p.CellY * p.Metres
	}
	const radius, eccentricity2, degree = EarthRadius, 0.00669437999014, math.Pi / 180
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

// IsOnTheGlobe reports whether a grid in degrees has possible corners. It allows for cells that are centred on a pole.
func (p Place) IsOnTheGlobe(width, height int) bool {
	south, east := p.North-float64(p.CellY*float64(height)), p.West+float64(p.CellX*float64(width))
	return p.North <= 90+p.CellY && south >= -90-p.CellY && p.West >= -360-p.CellX && east <= 360+p.CellX
}

// Offset returns the place of the cell at that column and row.
func (p Place) Offset(column, row int) Place {
	p.West += float64(p.CellX * float64(column))
	p.North -= float64(p.CellY * float64(row))
	return p
}
