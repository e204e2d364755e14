package run

import (
	"context"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/backend"
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/paint"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

// backdropCells is the longer side of the finest level that has a backdrop. Finer ones move no main valley.
const backdropCells = 181

// backdrop is the same take on the ground without its objects. It runs in step on the coarse levels, and the terrain
// follows it where no object is near. Otherwise a mountain that is moved would reshape the whole map, through the
// rivers that it diverts and the large shape that is held. Nothing in it is changed in place.
type backdrop struct {
	share  []float32 // how far each cell follows it; nil if there is none on this level
	moment history.Moment
	saved  *Saved // nil until the first round has ended
}

func (b *backdrop) bytes() int {
	if b.saved == nil {
		return 4 * len(b.share)
	}
	return 4*len(b.share) + b.saved.Bytes()
}

// beginBackdrop finds the ground of a new level that is far from all objects.
func (r *Run) beginBackdrop() {
	o, b, level := r.origin(), &r.state.backdrop, r.Moment.At.Level
	size := o.Sizes[level]
	isWanted := o.Scales["enabled"] == 1 && size.Longer() <= backdropCells && (level == 0 || b.share != nil)
	if !isWanted || o.Ground.IsBackdrop() || !o.Ground.IsComposed() {
		*b = backdrop{}
		return
	}
	const slight, shallow = 0.01, 0.002 // of the relief
	composed, plain := r.samples.level(o, level, r.pool()), r.samples.withoutObjects(o, size, r.pool())
	span := o.Ground.Span()
	relief := span.High - span.Low
	// A valley that an object dams has to find a new way out, which the backdrop knows nothing of.
	ponds, plainPonds := r.pondDepths(composed), r.pondDepths(plain)
	isShaped := func(cell int) bool {
		return math.Abs(float64(composed.Values[cell]-plain.Values[cell])) > slight*relief ||
			float64(ponds[cell]-plainPonds[cell]) > shallow*relief
	}
	if b.share = farFrom(r.levelGrid(), isShaped); slices.Max(b.share) == 0 {
		*b = backdrop{}
	}
}

// pondDepths is how deep water would stand on some ground before it spills, in metres.
func (r *Run) pondDepths(m grid.Map) []float32 {
	g := r.origin().Ground
	state := terrain.NewState(m.Width, m.Height, m.Values, m.CellSize, g.Edges(), g.Sea(), r.pool())
	t := terrain.New(state, terrain.Machine{Pool: r.pool()})
	network := flow.New(t)
	network.Flood(flow.Never)
	depths := make([]float32, len(m.Values))
	for i := range depths {
		if cell := t.Cell(i%m.Width, i/m.Width); t.Bedrock[cell] != terrain.Held {
			depths[i] = float32(float64(max(network.Level[cell]-t.Heights[cell], 0)) * t.Quantum)
		}
	}
	return depths
}

// farFrom rises from 0 beside some cells to 1 far from them.
func farFrom(g layout.Grid, isChosen func(cell int) bool) []float32 {
	const far = 0.11 // of the longer side
	side := float64(max(g.Width, g.Height))
	reach := int(far*side) + 1
	// spread takes squared distances along one axis to those along both.
	spread := func(squares []int, count, stride int) []int {
		next := slices.Clone(squares)
		for cell := range squares {
			at := cell / stride % count
			for step := -reach; step <= reach; step++ {
				other := at + step
				if g.Wrap {
					other = (other%count + count) % count
				}
				if other >= 0 && other < count {
					next[cell] = min(next[cell], squares[cell+(other-at)*stride]+step*step)
				}
			}
		}
		return next
	}
	squares := make([]int, g.Width*g.Height)
	for cell := range squares {
		if !isChosen(cell) {
			squares[cell] = reach * reach
		}
	}
	shares := make([]float32, len(squares))
	for cell, square := range spread(spread(squares, g.Width, 1), g.Height, g.Width) {
		shares[cell] = float32(layout.SmoothStep(math.Sqrt(float64(square)) / side / far))
	}
	return shares
}

// followBackdrop comes after a round. It takes the backdrop as far, and gives the far ground its erosion.
func (r *Run) followBackdrop() {
	b := &r.state.backdrop
	if b.share == nil {
		return
	}
	other := r.openBackdrop()
	defer other.Close()
	other.MakeEdits(context.Background())
	for !other.Moment.HasReached(r.Moment.At) && other.Step(context.Background()) == nil {
		other.MakeEdits(context.Background())
	}
	other.finishStrokes()
	b.moment, b.saved = other.Moment, other.Save()
	// A take that was replayed on other values can leave it short of the level.
	if other.Moment.At.Level != r.Moment.At.Level {
		return
	}
	r.state.lakes.lift(r.terrain)
	rises, ours := other.erodedSoFar(), r.erodedSoFar()
	for i, share := range b.share {
		rises[i] = share * (rises[i] - ours[i])
	}
	pyramid.Shift(r.terrain, rises)
}

// openBackdrop returns it as a run on the CPU, with the edits that have been made so far.
func (r *Run) openBackdrop() *Run {
	b, o := &r.state.backdrop, r.origin().Backdrop()
	cpu := &backend.Backend{Machine: terrain.Machine{Pool: r.pool()}}
	plain := func(size pyramid.Size) grid.Map { return r.samples.withoutObjects(r.origin(), size, r.pool()) }
	take := history.NewTake(o, r.Moment.MadeEdits(), r.Moment.At)
	var other *Run
	if b.saved == nil {
		other = &Run{backend: cpu, samples: &Samples{}}
		other.Moment = history.Moment{Take: take, At: schedule.Start, Recipe: o.Recipe}
		other.state.present.Map = plain(o.Sizes[0])
		other.startTerrain()
	} else {
		other = Load(cpu, &Samples{}, b.moment.On(take), b.saved)
	}
	if r.Moment.Schedule.IsLast(r.Moment.At) && other.Moment.At.Level < r.Moment.At.Level {
		other.state.last = paint.Uneroded{Map: plain(o.Ground.Size)}
	}
	other.state.filters.spans = r.state.filters.spans
	return other
}
