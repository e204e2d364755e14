// Package grid holds flat arrays of heights, and walks and resamples them. It knows no file format.
package grid

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The limits on each side of a terrain, in cells.
const (
	MinSide = 16
	MaxSide = 16385
)

// MaxMetres is beyond any planet's relief, and well short of the numbers that files use for missing data.
const MaxMetres = 1e6

// IsVoid reports whether a cell has no data.
func IsVoid(value float32) bool { return value != value }

// Map is a grid of heights. sim.Heightmap documents its fields.
type Map struct {
	Width, Height int
	Values        []float32
	FullScale     float64
	CellSize      float64
	Black, White  float64
	Georeference  string

	FileWidth, FileHeight int
}

// Range is a span of heights.
type Range struct{ Low, High float64 }

// Union is the least range that holds both.
func (r Range) Union(other Range) Range { return Range{min(r.Low, other.Low), max(r.High, other.High)} }

// String is the range as the flags take it, exact to the last bit of a height.
func (r Range) String() string {
	return strconv.FormatFloat(r.Low, 'f', -1, 32) + ":" + strconv.FormatFloat(r.High, 'f', -1, 32)
}

// IsHeight reports whether a value can be a height, and is not a mark for missing data.
func IsHeight(value float32) bool { return math.Abs(float64(value)) <= MaxMetres }

// Check reports why a map cannot be a terrain.
func (m Map) Check() error {
	if err := CheckSize(m.Width, m.Height); err != nil {
		return err
	}
	if len(m.Values) != m.Width*m.Height {
		return fmt.Errorf("%dx%d cells need %d values, but there are %d",
			m.Width, m.Height, m.Width*m.Height, len(m.Values))
	}
	for i, value := range m.Values {
		if !IsHeight(value) {
			return fmt.Errorf("cell %d,%d holds %g, which is no height; fill the missing data first",
				i%m.Width, i/m.Width, value)
		}
	}
	return nil
}

// CheckSize reports a size beyond the limits.
func CheckSize(width, height int) error {
	switch {
	case min(width, height) < MinSide:
		return fmt.Errorf("%dx%d cells is too small; use at least %d on each side", width, height, MinSide)
	case max(width, height) > MaxSide:
		return fmt.Errorf("%dx%d cells is too large; use at most %d on each side", width, height, MaxSide)
	}
	return nil
}

// ParseSize reads WxH. A single number N gives N and 0.
func ParseSize(text string) (width, height int, err error) {
	plain := strings.NewReplacer("×", "x", "*", "x", " ", "").Replace(strings.ToLower(text))
	first, second, both := strings.Cut(plain, "x")
	width, err = strconv.Atoi(first)
	if err == nil && both {
		height, err = strconv.Atoi(second)
	}
	switch {
	case err != nil:
		return 0, 0, fmt.Errorf("%q is not a size; write it like 1024 or 1024x512", text)
	case both:
		return width, height, CheckSize(width, height)
	}
	return width, 0, CheckSize(width, width)
}

// FewestLevels is the least number of different heights in a map that is not a drawing of steps.
const FewestLevels = 32

// ValidRange returns the range and the number of the values that are not voids.
func ValidRange(values []float32) (span Range, count int) {
	low, high := float32(math.Inf(1)), float32(math.Inf(-1))
	for _, value := range values {
		if !IsVoid(value) {
			count++
		}
		if value < low {
			low = value
		}
		if value > high {
			high = value
		}
	}
	return Range{Low: float64(low), High: float64(high)}, count
}
