package rainfall

import (
	_ "embed"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/terrain"
)

// spikeSlope is how far a cell may stand above all its neighbours, in cell widths.
const spikeSlope = 0.2

var (
	//go:embed crumble.glsl
	crumbleSource string

	toppleKernel = terrain.NewKernel("rainfall topple", crumbleSource+terrain.Main("topple(x, y)"))
	rubbleKernel = terrain.NewKernel("rainfall rubble", crumbleSource+terrain.Main("addRubble(x, y)"))
)

// crumbleRules holds the constants of a pass. The shaders read them as uniforms.
type crumbleRules struct {
	columns, rows, stride int32
	edges                 terrain.Edges
	masks                 int32
	standing              int32 // spikeSlope in units of height
}

func newCrumbleRules(g *terrain.Terrain) crumbleRules {
	return crumbleRules{
		columns:  int32(g.Columns),
		rows:     int32(g.Rows),
		stride:   int32(g.Stride),
		edges:    g.Edges,
		masks:    g.MasksAt(),
		standing: int32(min(spikeSlope*g.CellSize/g.Quantum, 1<<28)),
	}
}

// move is material that goes from one cell to another.
type move struct {
	from, to int
	amount   int32
}

// crumble shares out what stands of each spike among the cells around it. Drops run off a crest
// before they have the speed to cut it, so they leave single cells standing between their gullies.
// The rim must be up to date.
func crumble(g *terrain.Terrain) {
	standing := newCrumbleRules(g).standing
	moves := make([][]move, g.Pool.Size())
	g.Pool.Rows(g.Rows, g.Columns, func(part, from, to int) {
		for y := from; y < to; y++ {
			row := g.Heights[g.Index(-1, y):][:g.Columns+2]
			for x := range g.Columns {
				if row[x+1]-standing > max(row[x], row[x+2]) {
					moves[part] = topple(moves[part], g, x, y, standing)
				}
			}
		}
	})
	for _, part := range moves {
		for _, m := range part {
			g.Heights[m.from] -= m.amount
			g.Heights[m.to] += m.amount
		}
	}
}

// topple appends the moves that bring a cell down, if it is a spike on which rain falls.
func topple(moves []move, g *terrain.Terrain, x, y int, standing int32) []move {
	cell := g.Index(x, y)
	if g.Bedrock[cell] == terrain.Held || !g.RainsOn(cell, 0) {
		return moves
	}
	here, highest := g.Heights[cell], g.Heights[cell-1]
	takers := make([]int, 0, 8)
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			if dx == 0 && dy == 0 {
				continue
			}
			highest = max(highest, g.Heights[g.Index(x+dx, y+dy)])
			liveX, liveY := g.Fold(x+dx, y+dy)
			isLive := g.Edges == terrain.Wrap || liveX == x+dx && liveY == y+dy
			if other := g.Index(liveX, liveY); isLive && g.Bedrock[other] != terrain.Held {
				takers = append(takers, other)
			}
		}
	}
	excess := here - standing - highest
	if excess <= 0 {
		return moves
	}
	if g.Resists() {
		rock := g.Rock()
		excess = terrain.ClampToAsked(int32(g.Allow(&rock, cell, here, float32(excess), float32(excess), 1)), excess)
	}
	for _, other := range takers {
		amount := excess / int32(len(takers)+1)
		if g.HasLock() {
			_, above := g.Room(other, g.Heights[other])
			amount = min(amount, above/4) // no cell touches more than four spikes
		}
		moves = append(moves, move{cell, other, amount})
	}
	return moves
}

// crumbleOnDevice is crumble for a device. scratch has a word for each cell, and is 0 before and after.
func crumbleOnDevice(g *terrain.Terrain, scratch gpu.Buffer) {
	uniforms := newCrumbleRules(g)
	g.Dispatch(toppleKernel, g.Columns, g.Rows, &uniforms, g.Buffers.Bedrock, scratch)
	g.Dispatch(rubbleKernel, g.Columns, g.Rows, &uniforms, g.Buffers.Bedrock, scratch)
}
