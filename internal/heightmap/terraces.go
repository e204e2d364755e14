package heightmap

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/mend"
	"github.com/gully/gully/internal/pool"
)

// fewestLevels is the least number of different heights that is not a drawing of steps.
const fewestLevels = 32

// steps are those of a file's terraces.
type steps struct {
	height float64 // 0 if there are none to smooth
	grow   bool    // whether they double with each power of two from the 2048th on, as those of half floats do
}

// terraceSteps returns the terraces that are to be smoothed.
func (f *File) terraceSteps(choice string, span grid.Range, sea float32) steps {
	const (
		someFlats = 0.02 // of the ground; a ramp has few levels too, and no flats
		gentle    = 0.25 // of the ground is flat where whole metres show as terraces
	)
	switch {
	case choice == "keep" || span.Low == span.High:
		return steps{}
	case f.FullScale > 1 && f.FullScale <= math.MaxUint8:
		return steps{height: 1}
	case choice == "" && f.isOwn:
		return steps{}
	}
	step, levels := latticeOf(f.Values)
	found := steps{height: step}
	if finest := f.halfStep(step, span); finest > 0 {
		found = steps{finest, true}
	}
	bottom := max(float32(span.Low), sea)
	// Half floats come in whole metres, or in more, from 1024 m up.
	inMetres := step == 1 || span.High > halfSteps && (found.grow || step > 1 && f.holdsHalves())
	switch {
	case choice == "smooth":
		if found.height == 0 {
			f.remark("its heights do not lie in even steps, so there are no terraces to smooth")
		}
		return found
	case found.height == 0 || levels < fewestLevels:
	case inMetres && f.FullScale == 0 && f.flatShare(bottom) >= gentle:
		return found
	case step > 0 && step != 1 && (span.High-span.Low)/step < math.MaxUint8+0.5 && f.flatShare(bottom) >= someFlats:
		return found
	}
	return steps{}
}

// latticeOf returns the step that all values are whole numbers of apart, or 0, and how many different values there are.
func latticeOf(values []float32) (step float64, count int) {
	const mostLevels = 10000 // whole metres from the Dead Sea to Everest
	seen, last := map[float32]bool{}, float32(math.NaN())
	for _, value := range values {
		if value != last && !grid.IsVoid(value) && !seen[value] {
			seen[value] = true
			if len(seen) > mostLevels {
				return 0, len(seen)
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
	var gaps float64
	for i := 1; i < len(levels); i++ {
		gaps += math.Round((float64(levels[i]) - float64(levels[i-1])) / least)
	}
	step = (float64(levels[len(levels)-1]) - float64(levels[0])) / gaps
	for _, level := range levels {
		if n := (float64(level) - float64(levels[0])) / step; math.Abs(n-math.Round(n)) > slack {
			return 0, len(levels)
		}
	}
	return step, len(levels)
}

// flatShare is the share of cells that are level with those to the east and the south. Those at the bottom or below it are left out.
func (f *File) flatShare(bottom float32) float64 {
	var flat, count float64
	for i, value := range f.Values[:len(f.Values)-f.Width] {
		if value > bottom {
			count++
			if f.Values[i+1] == value && f.Values[i+f.Width] == value {
				flat++
			}
		}
	}
	return flat / max(count, 1)
}

func (f *File) smoothTerraces(s steps, workers *pool.Pool) {
	var moved bool
	what := "its 8-bit terraces"
	if s.grow {
		what = "the terraces of its half floats"
		moved = f.smoothHalves(s.height, workers)
	} else {
		if f.FullScale == 0 {
			what = fmt.Sprintf("its terraces of %.3g m", s.height)
		}
		moved = mend.Smooth(f.Values, f.Width, float32(s.height), f.isLossy, workers)
	}
	if moved {
		f.remark("%s were smoothed, by less than a step; to leave them, pass --terraces keep", what)
	}
}
