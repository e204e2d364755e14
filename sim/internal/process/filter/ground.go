package filter

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// ground is a terrain as a filter sees it. Positions are those of the live cells, and heights are in metres above the
// terrain's datum.
type ground struct {
	*terrain.Terrain
	in process.FilterInputs
	// inset is the live position of the map's first cell, on both axes.
	inset int
}

func newGround(in process.FilterInputs) *ground {
	t := in.Terrain
	return &ground{Terrain: t, in: in, inset: (t.Columns - t.Width) / 2}
}

func (g *ground) wraps() bool { return g.Edges == terrain.Wrap }

// seaLevel is in metres above the datum.
func (g *ground) seaLevel() float32 { return float32(float64(g.Sea) * g.Quantum) }

// shaping is the part that every filter's kernel takes: the ground, and the goals of a row.
type shaping struct {
	terrain.Ground
	terrain.Goals
	quantum, strength    float32
	spared               []float32 // on the map; empty if nothing is
	width, height, inset int
}

// shaping returns one without goals, which lasts until the quantum changes.
func (g *ground) shaping() shaping {
	return shaping{
		Ground: g.HostGround(), quantum: float32(g.Quantum), strength: float32(g.in.Values[strengthKey]),
		spared: g.in.Spared, width: g.Width, height: g.Height, inset: g.inset,
	}
}

// onMap is the index in a map of the cell that is nearest to a live one.
func (s *shaping) onMap(x, y int) int {
	return min(max(y-s.inset, 0), s.height-1)*s.width + min(max(x-s.inset, 0), s.width-1)
}

// share is how much of its change a cell gets.
func (s *shaping) share(x, y int) float32 {
	share := s.strength * s.Freedom(s.Index(x, y))
	if len(s.spared) > 0 {
		share *= 1 - s.spared[s.onMap(x, y)]
	}
	return float32(share)
}

func (s *shaping) metres(x, y int) float32 {
	return float32(float32(s.Heights.At[s.Index(x, y)]) * s.quantum)
}

// raise has a cell of the row rise by some metres.
func (s *shaping) raise(x int, metres float32) { s.Rises[x] = metres * s.PerQuantum }

//gully:kernel
func findShare(s *shaping, x, y int) { s.Shares[x] = s.share(x, y) }

// byShare makes a rule that moves each cell by its share. Each thread calls newRows once, with a shaping of its own, and
// the result for each row.
func (g *ground) byShare(newRows func(s *shaping) func(y int)) func() terrain.RowRule {
	return func() terrain.RowRule {
		s := g.shaping()
		setGoals := newRows(&s)
		return func(y int, goals terrain.Goals) {
			s.Goals = goals
			findShareRow(&s, 0, s.Columns, y)
			setGoals(y)
		}
	}
}

// dull keeps finer levels from bringing back the source's relief. kept gives the share of it that the filter leaves at
// a height. It comes before the ground is reshaped.
func (g *ground) dull(kept func(height float32) float32) {
	if g.in.Detail == nil {
		return
	}
	s := g.shaping()
	g.Pool.Rows(g.Height, g.Width, func(_, from, to int) {
		for at := from * g.Width; at < to*g.Width; at++ {
			x, y := at%g.Width+g.inset, at/g.Width+g.inset
			g.in.Detail[at] *= portable.Mix(1, portable.Clamp(kept(s.metres(x, y)), 0, 1), s.share(x, y))
		}
	})
}
