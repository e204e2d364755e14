package mask

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/water"
)

// top is the ground or the water, whichever is higher, with at most that many cells along the longer side.
func (e *Evaluator) top(side int) grid.Map {
	ground := e.shrunk(ofHeight, e.Values, side)
	depths := e.Layers[field.Water.Name]
	if depths == nil {
		return ground
	}
	top := make([]float32, len(ground.Values))
	rowmath.AddScaled(top, ground.Values, e.shrunk(field.Water.Name, depths, side).Values, 1)
	return gridmath.With(ground, top)
}

// StreamCover is the share of each cell that streams cover, out of 255, on a grid with that many cells along its longer
// side. It is nil if none are to show.
func (e *Evaluator) StreamCover(side int) []uint8 {
	if e.Streams == 0 {
		return nil
	}
	type streams struct {
		share float64
		side  int
	}
	whole := e.whole()
	return cached(whole, streams{e.Streams, side}, func() ([]uint8, int) {
		traced := cached(whole, streams{share: e.Streams}, func() (*water.Streams, int) {
			s := whole.traceStreams(e.Streams)
			return s, s.Bytes()
		})
		on := whole.withSide(side)
		cover := traced.Draw(on.Width, on.Height)
		return cover, len(cover)
	})
}

func (e *Evaluator) traceStreams(share float64) *water.Streams {
	area := float64(len(e.Values)) * e.CellSize * e.CellSize
	if flow := e.recorded(field.Flow); flow != nil {
		return water.TraceStreams(e.Map, flow, share*area, e.Wrap)
	}
	finest := 2049
	if e.IsDraft {
		finest = 160
	}
	top := e.top(gridmath.Halved(e.Map, finest))
	return water.TraceStreams(top, water.EstimateFlow(top, e.Wrap), share*area, e.Wrap)
}

// flooded is how well standing water hides each cell. A sea may have no depth.
func (e *Evaluator) flooded() sheet {
	depths, sea := e.Layers[field.Water.Name], float32(e.seaLevel())
	film, hiding := water.FilmDepth(e.whole().CellSize), water.HidingDepth(e.whole().CellSize)
	hasSea := e.Fit().HasSea
	return e.sheetBy(func(out []float32, y int) {
		if depths == nil {
			clear(out)
		} else {
			rowmath.Fill(out, 1)
			rowmath.Darken(out, e.row(depths, y), film, 1/(hiding-film))
		}
		if !hasSea {
			return
		}
		for x, height := range e.row(e.Values, y) {
			if height <= sea {
				out[x] = 1
			}
		}
	})
}

// underwater adds the streams to that, as the viewport shows them.
func (p *Plan) underwater() *Node {
	flooded := p.stretch(p.flooded(), straight)
	cover := p.StreamCover(gridmath.Side(p.out.Map))
	if cover == nil {
		return flooded
	}
	east, south := p.rise()
	return &Node{func(r *Reader) Rows {
		out, in := p.NewRow(), r.all([]*Node{flooded, east, south})
		return func(y int) []float32 {
			copy(out, in[0](y))
			east, south := in[1](y), in[2](y)
			for x, level := range cover[y*len(out):][:len(out)] {
				if level > 0 {
					out[x] = portable.Greatest(out[x], water.RiverShare(level, east[x], south[x]))
				}
			}
			return out
		}
	}}
}

// shoreDistance is the metres from standing water, up to twice the map's side.
func (e *Evaluator) shoreDistance() grid.Map {
	small := e.withSide(min(gridmath.Side(e.Map), 2*surveySide))
	m := e.shrinkSheet(e.flooded(), small)
	cell := float32(m.CellSize)
	for i, share := range m.Values {
		m.Values[i] = float32(2 * e.side())
		if share > 0.2 { // the shore runs through such a cell, or beside it
			m.Values[i] = (0.5 - share) * cell
		}
	}
	small.limitSlope(m.Values, func(int) float32 { return cell })
	rowmath.Clamp(m.Values, 0, float32(2*e.side()))
	return m
}
