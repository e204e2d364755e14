package render

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/render/internal/space"
	"github.com/gully/gully/sim"
)

// groundRows gives the unlit colour and the bump of row y, as [sim.Stack.Colours] does.
type groundRows = func(y int) (red, green, blue, bump []float32)

// stackOptions are those of a landscape with that many texels along its longer side.
func (s *scene) stackOptions(side int) sim.StackOptions {
	sunward := space.Compass(s.view.SunBearing, 0)
	return sim.StackOptions{
		Palette: s.palette.Stack, Anchor: s.view.Anchor, Side: side, SunEast: sunward.X, SunSouth: sunward.Y,
		Draft: s.view.Draft,
	}
}

// ground lays a landscape's materials on some heights. Each thread calls the result for rows of its own.
// If side is less than theirs, it paints that many texels and interpolates.
func (s *scene) ground(heights grid.Map, side int, workers *pool.Pool) (func() groundRows, error) {
	stack, err := s.terrain.Snapshot.Stack(s.ctx, s.stackOptions(side))
	if err != nil {
		return nil, err
	}
	if side == gridmath.Side(heights) {
		return stack.Colours, nil
	}
	var small [3]grid.Map // red, green and blue
	for n := range small {
		small[n] = grid.Map{Width: stack.Width, Height: stack.Height, Values: make([]float32, stack.Width*stack.Height)}
	}
	workers.Rows(stack.Height, stack.Width, func(_, from, to int) {
		rows := stack.Colours()
		for y := from; y < to; y++ {
			red, green, blue, _ := rows(y)
			for n, row := range [...][]float32{red, green, blue} {
				copy(gridmath.Row(small[n], y), row)
			}
		}
	})
	return func() groundRows {
		rows := func(n int) func(int) []float32 { return gridmath.Magnify(small[n], heights.Width, heights.Height) }
		red, green, blue, smooth := rows(0), rows(1), rows(2), make([]float32, heights.Width)
		return func(y int) (_, _, _, _ []float32) { return red(y), green(y), blue(y), smooth }
	}, nil
}
