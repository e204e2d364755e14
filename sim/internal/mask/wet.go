package mask

import (
	"math"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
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
		whole.buryStreams(cover, on.Width, on.Height)
		return cover, len(cover)
	})
}

// buryStreams clears them where they run under snow or ice, if the terrain has those layers.
func (e *Evaluator) buryStreams(cover []uint8, width, height int) {
	const hidingDepth = 0.5 // metres
	for _, f := range field.Where(func(f *field.Field) bool { return f.IsCover }) {
		depths := e.Layers[f.Name]
		for i := 0; depths != nil && i < len(cover); i++ {
			if cover[i] == 0 {
				continue
			}
			x, y := (2*(i%width)+1)*e.Width/(2*width), (2*(i/width)+1)*e.Height/(2*height)
			cover[i] = uint8(float32(cover[i]) * portable.Saturate(1-depths[y*e.Width+x]/hidingDepth))
		}
	}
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
	depths, film := e.Layers[field.Water.Name], water.FilmDepth(e.whole().CellSize)
	shared := flooding{film: film, perDepth: 1 / (water.HidingDepth(e.whole().CellSize) - film), sea: -math.MaxFloat32}
	if e.Fit().HasSea {
		shared.sea = max(shared.sea, float32(e.seaLevel()))
	}
	return e.sheetBy(func(out []float32, y int) {
		f := shared
		f.out, f.heights = out, e.row(e.Values, y)
		if depths != nil {
			f.depths = e.row(depths, y)
		}
		floodRow(&f, 0, len(out))
	})
}

type flooding struct {
	out, heights        []float32
	depths              []float32 // empty if all is dry
	film, perDepth, sea float32
}

//gully:kernel
func flood(f *flooding, x int) {
	var hidden float32
	if len(f.depths) > 0 {
		hidden = portable.Ease((f.depths[x] - f.film) * f.perDepth)
	}
	if f.heights[x] <= f.sea {
		hidden = 1
	}
	f.out[x] = hidden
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
			row := streaming{gradients{out, in[1](y), in[2](y)}, in[0](y), cover[y*len(out):][:len(out)]}
			addStreamRow(&row, 0, len(out))
			return out
		}
	}}
}

type streaming struct {
	gradients
	flooded []float32
	cover   []uint8
}

//gully:kernel
func addStream(s *streaming, x int) {
	hidden := s.flooded[x]
	if kernel.Clustered(s.cover[x] > 0) {
		hidden = portable.Greatest(hidden, water.RiverShare(s.cover[x], s.east[x], s.south[x]))
	}
	s.out[x] = hidden
}

// shoreDistance is the metres from standing water, up to twice the map's side.
func (e *Evaluator) shoreDistance() grid.Map {
	small := e.withSide(min(gridmath.Side(e.Map), 2*surveySide))
	m := e.shrinkSheet(e.flooded(), small)
	cell := float32(m.CellSize)
	findShoreRow(&shoreFinding{m.Values, cell, float32(2 * e.side())}, 0, len(m.Values))
	small.limitSlope(m.Values, func(int) float32 { return cell })
	rowmath.Clamp(m.Values, 0, float32(2*e.side()))
	return m
}

// shoreFinding turns the share of each cell that is flooded into a first guess at its distance from the shore.
type shoreFinding struct {
	values    []float32
	cell, far float32 // metres
}

//gully:kernel
func findShore(s *shoreFinding, i int) {
	distance := s.far
	if share := s.values[i]; share > 0.2 { // the shore runs through such a cell, or beside it
		distance = (0.5 - share) * s.cell
	}
	s.values[i] = distance
}
