package mask

import (
	"math"

	"github.com/gully/gully/internal/grid"
)

// reducedFor returns the heights on a grid on which a radius is about that many cells, so that a smooth measure takes
// no longer on a large map than on a small one. It returns the builder itself if there is little to gain.
func (b *Builder) reducedFor(radius, cells float64) *Builder {
	const leastSide = 256 // keeps the cells square to 0.2%
	share := max(cells*b.CellSize/radius, leastSide/float64(min(b.Width, b.Height)))
	if share > 0.75 {
		return b
	}
	small := *b
	small.Width = int(math.Round(float64(b.Width) * share))
	small.Height = int(math.Round(float64(b.Height) * share))
	small.CellSize = b.side() / float64(max(small.Width, small.Height))
	small.Values = b.Resample(small.Width, small.Height, float64(b.Width), float64(b.Height), b.border(grid.Extend),
		b.Pool)
	return &small
}

// enlarge takes values from the grid that reducedFor has returned to the builder's own.
func (b *Builder) enlarge(small *Builder, values []float32) []float32 {
	if small == b {
		return values
	}
	m := grid.Map{Width: small.Width, Height: small.Height, Values: values}
	return m.Resample(b.Width, b.Height, float64(m.Width), float64(m.Height), b.border(grid.Mirror), b.Pool)
}

func (b *Builder) border(unlessWrapping grid.Border) grid.Border {
	if b.Wrap {
		return grid.Repeat
	}
	return unlessWrapping
}
