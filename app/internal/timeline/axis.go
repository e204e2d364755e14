package timeline

import "math"

// axis relates progress to points.
type axis struct {
	width  float32
	length float64
}

// newAxis grows by jumps past the end of the run, so that the bar does not crawl while it keeps eroding.
func newAxis(width float32, end float64) axis {
	length := 1.0
	for length < end {
		length *= 1.25
	}
	return axis{max(width-2*inset, 1), length}
}

func (a axis) x(progress float64) float32 {
	return inset + float32(math.Round(min(progress/a.length, 1)*float64(a.width)))
}

func (a axis) progress(x float32) float64 { return float64((x-inset)/a.width) * a.length }

// snapped is the progress that a pointer at x asks for.
func (a axis) snapped(x float32, take Take) float64 {
	progress := min(max(a.progress(x), 0), take.End)
	reach := a.progress(inset + 5)
	nearest := progress
	for _, stop := range take.snapPoints() {
		if gap := math.Abs(stop - progress); gap < reach {
			nearest, reach = stop, gap
		}
	}
	return nearest
}
