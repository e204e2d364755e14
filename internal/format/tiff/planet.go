package tiff

import (
	"math"
	"regexp"

	"github.com/gully/gully/internal/format/geo"
)

var citedRadius = regexp.MustCompile(`(?i)(?:SPHEROID|ELLIPSOID)\s*\[\s*"[^"]*"\s*,\s*([0-9.]+)`)

// IsOffEarth reports whether a place's coordinate system is that of another planet or a moon.
func IsOffEarth(p geo.Place) bool {
	radius := keysOfPlace(p).number(keySemiMajorAxis)
	if match := citedRadius.FindStringSubmatch(p.Text); radius == 0 && match != nil {
		radius, _ = parseNumber(match[1])
	}
	return radius > 0 && math.Abs(radius/geo.EarthRadius-1) > 0.01
}
