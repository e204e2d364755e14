package pyramid

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/terrain"
)

// naturalCurvature is the least ratio of curvature to slope, from cell to cell, that real ground and noise have.
const naturalCurvature = 0.2

// Roughen gives the first level the unevenness that its source lacks. On a smooth design, water would find no way to
// gather. That is judged on plain, a map of the terrain's size, unless it is nil.
func (s *Step) Roughen(g *terrain.Terrain, plain []float32) {
	if s.Values["roughness"] == 0 {
		return
	}
	g.OnHost(func() {
		live := *g // as a map of its own
		live.Width, live.Height = g.Columns, g.Rows
		heights, slopes := newPlane(&live), newPlane(&live)
		quantum := float32(g.Quantum)
		heights.fill(true, func(y int, out []float32) {
			for x, units := range g.Heights[g.Index(0, y):][:len(out)] {
				out[x] = float32(units) * quantum
			}
		})
		curvature := heights.curvature()
		slope := float64(slopes.fillSlopes(heights)) * g.Quantum
		if plain != nil {
			heights = newPlane(g).fillFromMap(plain, true)
			curvature = heights.curvature()
			slope = float64(newPlane(g).fillSlopes(heights)) * g.Quantum
		}
		if curvature < naturalCurvature*slope {
			s.addBumps(g, slopes, float32(2*s.Values["roughness"]*(1-curvature/(naturalCurvature*slope))))
		}
	})
}

// curvature adds up twice the distance of each cell from the mean of its neighbours.
func (p *plane) curvature() (total float64) {
	rows := make([]float64, p.terrain.Height)
	v := p.values
	p.terrain.Pool.Rows(p.terrain.Height, p.terrain.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			var sum float64
			for cell := p.cell(0, y); cell < p.cell(p.terrain.Width, y); cell++ {
				sum += math.Abs(float64(v[cell-1] + v[cell+1] + v[cell-p.stride] +
					v[cell+p.stride] - float32(4*v[cell])))
			}
			rows[y] = sum
		}
	})
	for _, sum := range rows {
		total += sum
	}
	return total / 2
}

// addBumps adds noise that is amount times as high as the slopes fall in a cell.
func (s *Step) addBumps(g *terrain.Terrain, slopes *plane, amount float32) {
	var waves [3]*noise.Wave
	for n := range waves {
		waves[n] = noise.NewWave(portable.Key(s.Key, uint32(n)), g.Columns, g.Rows,
			float64(int(2*grainCells)<<n), s.Edges == terrain.Wrap)
	}
	g.Shift(func() func(y int) []float32 {
		bumps, rises := make([]float32, g.Columns), make([]float32, g.Columns)
		return func(y int) []float32 {
			clear(rises)
			for n, wave := range waves {
				wave.Row(bumps, 0, y)
				addRow(rises, bumps, amount*float32(n+1)/2, &g.Machine)
			}
			for x, slope := range slopes.values[slopes.cell(0, y):][:g.Columns] {
				rises[x] *= slope
			}
			return rises
		}
	})
}
