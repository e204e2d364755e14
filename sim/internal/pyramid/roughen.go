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
	const ofOutcrops = 0.6 // which take the place of roughness on the later levels
	roughness := max(s.Values["roughness"], float64(ofOutcrops*min(s.Values["outcrops"], 1)))
	if roughness == 0 {
		return
	}
	g.OnHost(func() {
		live := wholeMap(Size{g.Columns, g.Rows}, g.Edges)
		heights, quantum := live.newPlane(), float32(g.Quantum)
		live.fill(heights, true, func(y int) {
			row := inMetres{live.row(heights, y), g.Heights[g.Index(0, (y+g.Rows)%g.Rows):], quantum}
			toMetresRow(&row, 0, g.Columns)
		})
		slopes, slope, curvature := live.survey(heights, g.Quantum)
		if plain != nil {
			visible := wholeMap(Size{g.Width, g.Height}, g.Edges)
			heights = visible.newPlane()
			visible.fillFromMap(heights, plain, true)
			_, slope, curvature = visible.survey(heights, g.Quantum)
		}
		if curvature < naturalCurvature*slope {
			s.addBumps(g, live, slopes, float32(2*roughness*(1-curvature/(naturalCurvature*slope))))
		}
	})
}

// inMetres has a row of heights, and one for them in metres above the datum.
type inMetres struct {
	metres  []float32
	units   []int32
	quantum float32
}

//gully:kernel
func toMetres(m *inMetres, x int) { m.metres[x] = float32(m.units[x]) * m.quantum }

// survey returns the slopes of some heights, their sum, and that of twice the distance of each cell from the mean of
// its neighbours.
func (l *layout) survey(heights plane, quantum float64) (slopes plane, slope, curvature float64) {
	finder := slopeFinder{*l, heights, l.newPlane(), float32(1 / quantum)}
	v, stride := heights.At, l.stride()
	for y := range l.Height {
		var sum float64
		for cell := l.cell(0, y); cell < l.cell(l.Width, y); cell++ {
			sum += math.Abs(float64(v[cell-1] + v[cell+1] + v[cell-stride] + v[cell+stride] - float32(4*v[cell])))
		}
		curvature += sum
	}
	return finder.slopes, float64(finder.fill()) * quantum, curvature / 2
}

// bumps are octaves of noise, and the land that they raise.
type bumps struct {
	layout
	slopes  plane
	waves   [3]noise.Wave
	amounts [3]float32
	land    terrain.Shifter
}

//gully:kernel
func raiseByBumps(b *bumps, x, y int) shifted {
	var rise float32
	for n := range b.waves {
		rise += float32(b.amounts[n] * b.waves[n].AtCell(x, y))
	}
	return shifted(b.land.Raise(x, y, rise*b.slopes.At[b.cell(x, y)]))
}

// addBumps adds noise that is amount times as high as the slopes fall in a cell.
func (s *Step) addBumps(g *terrain.Terrain, live layout, slopes plane, amount float32) {
	b := bumps{layout: live, slopes: slopes, land: g.Shifter()}
	for n := range b.waves {
		b.waves[n] = *noise.NewWave(portable.Key(s.Key, uint32(n)), g.Columns, g.Rows,
			float64(int(2*grainCells)<<n), s.Edges == terrain.Wrap)
		b.amounts[n] = amount * float32(n+1) / 2
	}
	g.AccountShift(terrain.Shifted(raiseByBumpsKernel.Share(g.Pool, &b, g.Live())))
}
