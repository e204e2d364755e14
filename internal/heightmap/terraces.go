package heightmap

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/internal/crew"
	"github.com/gully/gully/internal/heightmap/mend"
)

// terraceStep returns the height of the terraces that are to be smoothed, or 0.
func (f *File) terraceStep(choice string, span Range) float64 {
	const (
		fewestLevels = 32   // fewer are steps that someone has drawn
		someFlats    = 0.02 // of the ground; a ramp has few levels too, and no flats
		gentle       = 0.25 // of the ground is flat where whole metres show as terraces
	)
	switch {
	case choice == "keep" || span.Low == span.High:
		return 0
	case f.FullScale > 1 && f.FullScale <= math.MaxUint8:
		return 1
	case choice == "" && f.isOwn:
		return 0
	}
	step, levels := latticeOf(f.Values)
	switch {
	case choice == "smooth":
		if step == 0 {
			f.remark("its heights do not lie in even steps, so there are no terraces to smooth")
		}
		return step
	case step == 0 || levels < fewestLevels:
		return 0
	case step == 1:
		if f.FullScale == 0 && f.flatShare(span) >= gentle {
			return step
		}
	case (span.High-span.Low)/step < math.MaxUint8+0.5 && f.flatShare(span) >= someFlats:
		return step
	}
	return 0
}

// latticeOf returns the step that all values are whole numbers of apart, or 0, and how many different values there are.
func latticeOf(values []float32) (step float64, count int) {
	const mostLevels = 10000 // whole metres from the Dead Sea to Everest
	seen, last := map[float32]bool{}, float32(math.NaN())
	for _, value := range values {
		if value != last && !isVoid(value) && !seen[value] {
			seen[value] = true
			if len(seen) > mostLevels {
				return 0, 0
			}
		}
		last = value
	}
	levels := slices.Sorted(maps.Keys(seen))
	least := math.Inf(1)
	for i := 1; i < len(levels); i++ {
		least = min(least, float64(levels[i])-float64(levels[i-1]))
	}
	// Levels that have been scaled and rounded are a little uneven.
	const slack = 0.15
	var steps float64
	for i := 1; i < len(levels); i++ {
		steps += math.Round((float64(levels[i]) - float64(levels[i-1])) / least)
	}
	step = (float64(levels[len(levels)-1]) - float64(levels[0])) / steps
	for _, level := range levels {
		if n := (float64(level) - float64(levels[0])) / step; math.Abs(n-math.Round(n)) > slack {
			return 0, 0
		}
	}
	return step, len(levels)
}

// flatShare is the share of cells that are level with those to the east and the south. The lowest level, often sea, is left out.
func (f *File) flatShare(span Range) float64 {
	var flat, count float64
	for i, value := range f.Values[:len(f.Values)-f.Width] {
		if float64(value) > span.Low {
			count++
			if f.Values[i+1] == value && f.Values[i+f.Width] == value {
				flat++
			}
		}
	}
	return flat / max(count, 1)
}

func (f *File) smoothTerraces(step float64, workers *crew.Crew) {
	if !mend.Smooth(f.Values, f.Width, float32(step), f.isLossy, workers) {
		return
	}
	steps := "its 8-bit terraces"
	if f.FullScale == 0 {
		steps = fmt.Sprintf("its terraces of %.3g m", step)
	}
	f.remark("%s were smoothed, by less than a step; to leave them, pass --terraces keep", steps)
}
