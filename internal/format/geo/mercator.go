package geo

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// EarthRadius is that of the equator, in metres.
const EarthRadius = 6378137

// NamesWebMercator reports whether the description of a coordinate system is that of web maps.
func NamesWebMercator(system string) bool {
	return slices.ContainsFunc([]string{"Mercator_Auxiliary_Sphere", "Pseudo-Mercator",
		"Pseudo_Mercator", "Web_Mercator", "Popular Visualisation"},
		func(name string) bool { return strings.Contains(system, name) })
}

// MercatorShare is the length on the ground of a metre of Mercator's projection, that many metres from the equator.
func MercatorShare(northing float64) (share float64, remark string) {
	share = 1 / cosh(min(math.Abs(northing)/EarthRadius, 2*math.Pi))
	return share, fmt.Sprintf("the map is in Mercator's projection, where a metre at its centre is %.3g m on the ground, and the cell size allows for that", share)
}

// cosh is a series, since that of package math differs between processors. It is exact to rounding up to 2π.
func cosh(x float64) float64 {
	sum, term := 1.0, 1.0
	for n := 2.0; n <= 40; n += 2 {
		term = term * x * x / (n * (n - 1))
		sum += term
	}
	return sum
}
