package sidecar

import (
	"math"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/grid"
)

// ParseWorldFile reads the steps along a row and down a column, and the centre of the first cell.
// It returns nil unless they make a grid with north at the top.
func ParseWorldFile(text string) *geo.Place {
	n, ok := sixNumbers(strings.ReplaceAll(text, ",", "."))
	if !ok {
		return nil
	}
	return northUp(n[4]-float64(n[0]/2), n[5]-float64(n[3]/2), n[0], -n[3], n[1], n[2])
}

func sixNumbers(text string) (n [6]float64, ok bool) {
	fields := strings.Fields(text)
	if len(fields) != len(n) {
		return n, false
	}
	for i, field := range fields {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return n, false
		}
		n[i] = value
	}
	return n, true
}

// northUp returns nil for a grid that is mirrored, or that its skews turn by as much as a cell.
func northUp(west, north, cellX, cellY, skewX, skewY float64) *geo.Place {
	if min(cellX, cellY) <= 0 || max(math.Abs(skewX), math.Abs(skewY))*grid.MaxSide > min(cellX, cellY) {
		return nil
	}
	return &geo.Place{West: west, North: north, CellX: cellX, CellY: cellY, Metres: 1}
}
