package rainfall

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// beneath is a ground whose cells are the places in a block: it has the bedrock and the masks under each drop, as far
// as the rules read them. A kernel that only copies those keeps more loads under way than one that also calculates.
type beneath struct {
	// rock has no lock, and lock is not hard. Heeding them one after the other makes for two shorter kernels.
	rock, lock terrain.Ground
	lookUps    []lookUp
}

// lookUp copies a layer's words at some cells.
type lookUp struct{ layer, cells, found []int32 }

//gully:kernel whole unchecked
func lookUpCell(l *lookUp, i int) { l.found[i] = l.layer[l.cells[i]] }

func newBeneath(r *rules) beneath {
	var b beneath
	g := r.Ground
	if r.Hard || r.looseness > 0 {
		addLookUp(&b, &g.Bedrock)
	}
	if r.Resists() {
		addLookUp(&b, &g.Levels)
		addLookUp(&b, &g.LockHeights)
		addLookUp(&b, &g.Leeway)
		addLookUp(&b, &g.Shift)
		addLookUp(&b, &g.Plain)
	}
	b.rock, b.lock = g, g
	b.rock.LockHeights.At = nil
	b.lock.Hard = false
	return b
}

// addLookUp replaces a layer, if there is one, with a list that has an element for each drop of a block.
func addLookUp[T any](b *beneath, layer *kernel.Array[T]) {
	if len(layer.At) > 0 {
		found := make([]T, blockDrops)
		b.lookUps = append(b.lookUps, lookUp{layer: terrain.Words(layer.At), found: terrain.Words(found)})
		layer.At = found
	}
}

// fill takes the cells of a block's drops.
func (b *beneath) fill(cells []int32) {
	for i := range b.lookUps {
		l := &b.lookUps[i]
		l.cells = cells
		lookUpCellRow(l, 0, len(cells))
	}
}
