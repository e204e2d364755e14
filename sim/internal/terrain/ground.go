package terrain

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// Ground is a terrain and its masks as kernels read them, on the CPU or on a device. Kernels may call its methods. It is
// valid until the next uplift, or until an array is replaced. A cell is an Index.
type Ground struct {
	Heights, Bedrock kernel.Array[int32]
	// These are those of Masks, and empty where it has none.
	Levels                       kernel.Array[Levels]
	LockHeights                  kernel.Array[int32]
	Leeway, Shift, Column, Plain kernel.Array[float32]

	Rock
	Hard       bool // whether there are strata or a hardness mask
	PerQuantum float32

	Columns, Rows, Stride int
	Sea                   int32
}

// Ground returns the terrain wherever it is.
func (t *Terrain) Ground() Ground {
	g := t.HostGround()
	if t.Device == nil {
		return g
	}
	g.Heights = kernel.OnDevice[int32](t.Buffers.Heights, 0, t.Len())
	g.Bedrock = kernel.OnDevice[int32](t.Buffers.Bedrock, 0, t.Len())
	at := t.Len()
	attached(t, &g.Levels, &at)
	attached(t, &g.LockHeights, &at)
	for _, mask := range [...]*kernel.Array[float32]{&g.Leeway, &g.Shift, &g.Column, &g.Plain} {
		attached(t, mask, &at)
	}
	return g
}

// attached points a mask to where attachMasks has put it.
func attached[T any](t *Terrain, mask *kernel.Array[T], at *int) {
	if count := len(mask.At); count > 0 {
		*mask = kernel.OnDevice[T](t.Buffers.Bedrock, *at, count)
		*at += count
	}
}

// HostGround returns the state in main memory.
func (s *State) HostGround() Ground {
	g := Ground{
		Heights: kernel.InMemory(s.Heights), Bedrock: kernel.InMemory(s.Bedrock),
		Rock: s.Rock(), Hard: s.IsHard(), PerQuantum: s.perQuantum,
		Columns: s.Columns, Rows: s.Rows, Stride: s.Stride, Sea: s.Sea,
	}
	if m := s.Masks; m != nil {
		g.Levels.At, g.LockHeights.At, g.Leeway.At = m.Levels, m.lockHeights, m.leeway
		g.Shift.At, g.Column.At, g.Plain.At = m.Shift, m.Column, m.Plain
	}
	return g
}

// Index is where the live cell (x, y) is stored.
func (g *Ground) Index(x, y int) int { return (y+1)*g.Stride + x + 1 }

// These are for kernels, or for a ground in main memory. On the host, a ground on a device seems to have no masks.

func (g *Ground) HasLock() bool      { return len(g.LockHeights.At) > 0 }
func (g *Ground) HasStrata() bool    { return len(g.Column.At) > 0 }
func (g *Ground) HasPlainRock() bool { return len(g.Plain.At) > 0 }

// Resists reports whether hard rock or a lock can cut a transfer down.
func (g *Ground) Resists() bool { return g.Hard || g.HasLock() }

// LevelsAt returns a cell's masks, or the levels that change nothing.
func (g *Ground) LevelsAt(cell int) Levels {
	if len(g.Levels.At) == 0 {
		return Levels{Freedom: White, Rain: White, Uplift: White}
	}
	return g.Levels.At[cell]
}

// RainsOn reports whether a drop that is due on a cell falls, given a random number of its own.
func (g *Ground) RainsOn(cell int, random uint32) bool {
	// A kernel cannot divide a uint32, but the sum of its halves leaves the same remainder.
	return len(g.Levels.At) == 0 || int32(random>>16+random&0xffff)%White < int32(g.Levels.At[cell].Rain)
}

// Freedom is 0 for a locked cell, and 1 for a free one.
func (g *Ground) Freedom(cell int) float32 { return Share(g.LevelsAt(cell).Freedom) }

// Bounds are the lowest and the highest height that a lock allows a cell of land. There must be a lock.
func (g *Ground) Bounds(cell int) (floor, ceiling int32) {
	kept := g.LockHeights.At[cell]
	leeway := g.LeewayUnits(g.Leeway.At[cell])
	return kept - leeway, kept + leeway
}

// LeewayUnits is how far a cell with that leeway may be from its locked height.
func (g *Ground) LeewayUnits(metres float32) int32 {
	return int32(portable.Least(metres*g.PerQuantum, maxLeeway))
}

// Room is how far the lock lets a cell fall and rise from a height.
func (g *Ground) Room(cell int, height int32) (below, above int32) {
	floor, ceiling := g.Bounds(cell)
	return max(height-floor, 0), max(ceiling-height, 0)
}

// Bed is where in the column a height is at a cell, in slices. There must be strata.
func (g *Ground) Bed(cell int, height int32) float32 {
	uplift := float32(White)
	if len(g.Levels.At) > 0 {
		uplift = float32(g.Levels.At[cell].Uplift)
	}
	return g.BedUnder(uplift, cell, height)
}

// BedUnder is Bed where the level of the uplift is known.
func (g *Ground) BedUnder(uplift float32, cell int, height int32) float32 {
	bed := float32(float32(height)*g.PerUnit) - g.Shift.At[cell] - float32(uplift*g.Risen)
	return portable.Clamp(bed, -farthestBed, farthestBed)
}

// Excess is the integral of the erodibility, less its mean, from the column's foot to a bed.
func (g *Ground) Excess(bed float32) float32 { return g.ExcessIn(SliceOf(bed), bed) }

// SliceOf is the slice of the column that a bed lies in.
func SliceOf(bed float32) int32 { return int32(portable.Floor(bed)) & (ColumnSlices - 1) }

// ExcessIn is Excess for a bed whose slice is known.
func (g *Ground) ExcessIn(slice int32, bed float32) float32 {
	pair := [2]float32(g.Column.At[slice:])
	return pair[0] + float32((bed-portable.Floor(bed))*(pair[1]-pair[0]))
}

// MaskErodibility is the erodibility that the hardness mask leaves a cell.
func (g *Ground) MaskErodibility(cell int) float32 {
	if g.Hardening == 0 {
		return 1
	}
	return portable.Recip(1 + float32(float32(g.LevelsAt(cell).Hardness)*g.Hardening))
}

// Erodibility is that of a cell's bedrock, as a share of the usual: the mean from a height down through a fall, in
// units. So a soft bed in a step undermines the cap above it, and beds need not line up with the cells.
func (g *Ground) Erodibility(cell int, height int32, fall float32) float32 {
	erodibility := g.MaskErodibility(cell)
	if g.HasStrata() {
		bed := g.Bed(cell, height)
		span := portable.Greatest(float32(fall*g.PerUnit), 1)
		foot := portable.Greatest(bed-span, -farthestBed)
		beds := portable.Clamp(g.Mean+float32((g.Excess(bed)-g.Excess(foot))*portable.Recip(span)), LeastErodibility, 1)
		if g.HasPlainRock() {
			beds = portable.Mix(beds, 1, g.Plain.At[cell])
		}
		erodibility *= beds
	}
	return float32(erodibility)
}

// Allow returns what the masks leave of an amount that running water takes from a cell at that height; below 0 it is
// laid down. The sediment goes first, and hardness does not slow it. fall is for Erodibility, and share is the taker's
// part of the cell.
func (g *Ground) Allow(cell int, height int32, amount, fall, share float32) float32 {
	if g.Hard && amount > 0 {
		bedrock := min(g.Bedrock.At[cell], height)
		if loose := float32(float32(height-bedrock) * share); loose < amount {
			amount = loose + float32((amount-loose)*g.Erodibility(cell, bedrock, fall))
		}
	}
	if g.HasLock() {
		below, above := g.Room(cell, height)
		amount = portable.Clamp(float32(amount*g.Freedom(cell)),
			float32(-float32(above)*share), float32(float32(below)*share))
	}
	return amount
}

// Restrain cuts down what is to move from one cell to another. It goes at the pace of the less free of the two, and a
// face gets a quarter of their room. There must be a lock.
func (g *Ground) Restrain(moved int32, a, b int) int32 {
	belowA, aboveA := g.Room(a, g.Heights.At[a])
	belowB, aboveB := g.Room(b, g.Heights.At[b])
	slowed := int32(float32(moved) * Share(min(g.Levels.At[a].Freedom, g.Levels.At[b].Freedom)))
	return min(max(slowed, -(min(aboveA, belowB)>>2)), min(belowA, aboveB)>>2)
}

// OverEdge is what leaves the live cells at one of them, given what crosses its faces to the east or the south.
func (g *Ground) OverEdge(x, y int, west, east, north, south int32) (lost int32) {
	if x == 0 {
		lost -= west
	}
	if x == g.Columns-1 {
		lost += east
	}
	if y == 0 {
		lost -= north
	}
	if y == g.Rows-1 {
		lost += south
	}
	return lost
}
