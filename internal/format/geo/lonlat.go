package geo

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var namedCode = regexp.MustCompile(`(?i)EPSG(?:/[\d.]+/|:[\d.]*:|:)(\d{4,6})$`)

// SystemNamed takes a name such as EPSG:32632 or urn:ogc:def:crs:OGC:1.3:CRS84, or well-known text.
// Any other gives a system that is not named.
func SystemNamed(name string) System {
	const firstGeographic, lastGeographic = 4000, 4999
	var code int
	if match := namedCode.FindStringSubmatch(name); match != nil {
		code, _ = strconv.Atoi(match[1]) // they are digits
	} else if upper := strings.ToUpper(name); strings.Contains(upper, "CRS84") && !strings.Contains(upper, "[") {
		code = WGS84
	} else {
		var p Place
		p.ApplyProjection(name, 0)
		return p.System()
	}
	s := System{isNamed: true, code: code}
	s.degrees = code >= firstGeographic && code <= lastGeographic || slices.Contains(nearWGS84, code)
	if s.degrees {
		s.datum = code
	}
	s.applyCode()
	slices.Sort(s.parameters)
	return s
}

// IsDegrees reports whether a system is longitude and latitude.
func (s System) IsDegrees() bool { return s.degrees }

// nearWGS84 are the datums that are within about 2 m of it.
var nearWGS84 = []int{WGS84, 6318, 4269, 4258, 4283, 7844}

// FromDegrees returns what turns a longitude and a latitude into the place's coordinates.
// It is nil unless those are degrees too, a zone of UTM on a modern datum, or those of web maps.
func (p Place) FromDegrees() func(longitude, latitude float64) (x, y float64) {
	const degree = math.Pi / 180
	s := p.System()
	switch {
	case p.Degrees:
		return func(longitude, latitude float64) (x, y float64) { // longitudes run from -180 or from 0
			return longitude - float64(360*math.Round((longitude-p.West)/360)), latitude
		}
	case s.code == webMercator:
		return func(longitude, latitude float64) (x, y float64) {
			return EarthRadius * longitude * degree, EarthRadius * math.Asinh(math.Tan(latitude*degree))
		}
	case !slices.Contains(nearWGS84, s.datum) || p.Metres != 1:
		return nil
	}
	for zone := 1; zone <= 60; zone++ {
		for _, south := range []bool{false, true} {
			utm := System{isNamed: true, parameters: slices.Sorted(slices.Values(utmParameters(zone, south)))}
			if utm.Compare(s) == SameSystem {
				return func(longitude, latitude float64) (x, y float64) {
					return toUTM((longitude-float64(6*zone-183))*degree, latitude*degree, south)
				}
			}
		}
	}
	return nil
}

// toUTM is Krüger's series to the third order, which is good to a millimetre within a zone. It takes radians, with the
// longitude from the zone's middle.
func toUTM(longitude, latitude float64, south bool) (x, y float64) {
	const (
		flattening = 1 / 298.257223563
		n          = flattening / (2 - flattening)
		radius     = 0.9996 * EarthRadius / (1 + n) * (1 + n*n/4 + n*n*n*n/64)
	)
	eccentricity := 2 * math.Sqrt(n) / (1 + n)
	sin := math.Sin(latitude)
	t := math.Sinh(math.Atanh(sin) - eccentricity*math.Atanh(eccentricity*sin))
	along := math.Atan2(t, math.Cos(longitude))
	across := math.Atanh(math.Sin(longitude) / math.Hypot(1, t))
	x, y = across, along
	for i, alpha := range [...]float64{n/2 - 2*n*n/3 + 5*n*n*n/16, 13*n*n/48 - 3*n*n*n/5, 61 * n * n * n / 240} {
		order := float64(2 * (i + 1))
		x += alpha * math.Cos(order*along) * math.Sinh(order*across)
		y += alpha * math.Sin(order*along) * math.Cosh(order*across)
	}
	if south {
		return 500_000 + radius*x, 10_000_000 + radius*y
	}
	return 500_000 + radius*x, radius * y
}
