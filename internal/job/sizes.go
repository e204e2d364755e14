package job

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
)

const (
	// DefaultPreview is the cells along a preview's longer side.
	DefaultPreview = 512
	// FullPreview is the preview size that always runs at the output size.
	FullPreview = grid.MaxSide
)

// Sizes are in cells.
type Sizes struct {
	Width, Height int // of the output
	Preview       int // along the longer side, as it was chosen
	Running       int // along the longer side of the grid that the preview runs on
}

// Output is the cells along the output's longer side.
func (z Sizes) Output() int { return max(z.Width, z.Height) }

// Reduced reports whether the preview is smaller than the output.
func (z Sizes) Reduced() bool { return z.Running != z.Output() }

// Sizes works out the size at which the input is previewed.
func (in Input) Sizes(preview int) (Sizes, error) {
	forecast, err := in.Forecast()
	if err != nil {
		return Sizes{}, err
	}
	z := Sizes{Width: forecast.Width, Height: forecast.Height, Preview: preview}
	z.Running = z.Output()
	if recipes.CoarseToFine(in.Recipe) {
		// Small features can make the first level finer than the preview that was asked for.
		if i := slices.IndexFunc(forecast.Levels, func(level int) bool { return level >= preview }); i >= 0 {
			z.Running = forecast.Levels[i]
		}
	} else if float64(preview)*math.Sqrt2 < float64(z.Running) {
		z.Running = preview
	}
	if z.Reduced() {
		if _, err := in.WithCells(z.Running).Forecast(); err != nil {
			z.Running = z.Output() // a narrow strip has no smaller grid
		}
	}
	return z, nil
}

// OutputOf returns the input of a project's take at its output size, and the sizes that it was saved with.
func OutputOf(take project.Take) (Input, Sizes, error) {
	preview := InputOf(take.Checkpoint)
	in, err := preview.WithSize(take.Size)
	if err != nil {
		return in, Sizes{}, err
	}
	output, err := in.Forecast()
	if err != nil {
		return in, Sizes{}, err
	}
	running, err := preview.Forecast()
	return in, Sizes{output.Width, output.Height, take.Preview, max(running.Width, running.Height)}, err
}
