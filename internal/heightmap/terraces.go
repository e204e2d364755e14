package heightmap

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/mend"
	"github.com/gully/gully/internal/pool"
)

func (f *File) terraceSteps(choice string, span grid.Range, sea float32) mend.Steps {
	switch {
	case choice == "keep" || span.Low == span.High:
		return mend.Steps{}
	case f.FullScale > 1 && f.FullScale <= math.MaxUint8:
		return mend.Steps{Height: 1}
	case choice == "" && f.isOwnExport:
		return mend.Steps{}
	}
	steps, show := mend.FindSteps(f.asMap(), cmp.Or(f.Unit, 1), span, sea)
	switch {
	case choice == "smooth" && steps.Height == 0:
		f.Remark("its heights do not lie in even steps, so there are no terraces to smooth")
	case choice != "smooth" && !show:
		return mend.Steps{}
	}
	return steps
}

func (f *File) smoothTerraces(steps mend.Steps, workers *pool.Pool) {
	what := "its 8-bit terraces"
	if steps.Grow {
		what = "the terraces of its half floats"
	} else if f.FullScale == 0 {
		what = fmt.Sprintf("its terraces of %.3g m", steps.Height)
	}
	if steps.Smooth(f.asMap(), f.IsLossy, workers) {
		f.Remark("%s were smoothed, by less than a step; to leave them, pass --terraces keep", what)
	}
}
