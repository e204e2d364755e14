package rock

import (
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/runout"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// mostBlocks is how many may fall from under one cell.
	mostBlocks = 3
	// nudge, in blocks, takes a point through the plane that it has come to.
	nudge = 1.0 / 256
	// Ground breaks in full from this share above the least slope, and not at all under this share of a block in soil.
	slopeFade, soilCover = 0.2, 0.25
	// goneMargin is how many blocks above the ground the centre is of one that has surely fallen on a coarser level.
	goneMargin = 0.35
	// remnantCells is how deep the ground is that enlarging a level may have put back in the scar of such a block.
	remnantCells = 3
	// Ground within 12° of a family of planes is the scar of a larger block. soundShare of the blocks there stay, which
	// leaves broad faces between the broken ones.
	scarCosine, soundShare = 0.978, 0.93
	// keyParts is how finely the place of a block's centre picks its random number, along a side of the map.
	keyParts = 1 << 14
	// mostCut keeps sums of cuts within an int32.
	mostCut = 1 << 26
)

// breaking is what the kernels take for one size of block. Heights are in units.
type breaking struct {
	*runout.Flow
	cuts                kernel.Array[int32]
	toPlanes, toTerrain transform
	normals             [families]point // with a length of 1, in metres
	perPlane            point           // the height from one plane of each family to the next

	depth, margin, perSoil float32
	soundShare, perCell    float32 // perCell turns units into cells
	perRemnant             float32 // 0 unless only those are cut
	radius                 int     // cells, over which the slope is judged
	leastRise, perFade     float32 // over twice that
	key                    uint32
	keyScale, keyOffset    [2]float32 // from a position to the parts of the map
	perColumns, perRows    float32
	wraps                  bool
}

func newBreaking(f *runout.Flow, g *terrain.Grid, values param.Values, blocks blockSize, key uint32) *breaking {
	size := blocks.metres
	units, radius := size/g.Quantum, math.Round(size/g.CellSize/2)
	leastRise := process.Slope(values, "angle") * 2 * radius * g.CellSize / g.Quantum
	b := &breaking{
		Flow: f, cuts: f.Spare(), key: key, wraps: g.Edges == terrain.Wrap,
		depth: float32(values["depth"] * units), perSoil: float32(1 / (soilCover * units)),
		radius: int(radius), leastRise: float32(leastRise), perFade: float32(1 / max(slopeFade*leastRise, 1)),
		soundShare: soundShare, perCell: float32(g.Quantum / g.CellSize),
		perColumns: 1 / float32(g.Columns), perRows: 1 / float32(g.Rows),
	}
	if blocks.isBroken {
		b.soundShare = 0
		b.depth, b.margin = 0, float32(goneMargin*min(values["thickness"], 1)*units)
		b.perRemnant = float32(g.Quantum / (remnantCells * g.CellSize))
	}
	for axis, cells := range [2][2]int{{g.Width, g.Columns}, {g.Height, g.Rows}} {
		b.keyScale[axis], b.keyOffset[axis] = keyParts/float32(cells[0]), float32(cells[0]-cells[1]+1)/2
	}
	normals := planeNormals(g, values, size)
	b.toPlanes, b.toTerrain = newLattice(g, normals)
	for i, normal := range normals {
		b.perPlane[i] = 1 / b.toPlanes.rows[i][2]
		for axis, part := range normal {
			b.normals[i][axis] = float32(part / math.Sqrt(normal.dot(normal)))
		}
	}
	return b
}

// fold returns the live position that stands for any on an axis: across the map if it wraps, and else the nearest.
func (b *breaking) fold(at float32, cells int, perCells float32) float32 {
	if b.wraps {
		at -= float32(portable.Floor((at+0.5)*perCells) * float32(cells))
		return portable.Clamp(at, -1, float32(cells)-0.25)
	}
	return portable.Clamp(at, 0, float32(cells-1))
}

func (b *breaking) heightNear(x, y int) int32 {
	return b.Heights.At[b.Index(int(b.fold(float32(x), b.Columns, b.perColumns)), int(b.fold(float32(y), b.Rows, b.perRows)))]
}

// groundAt interpolates the heights, and says whether the ground lies along one of the families of planes there.
func (b *breaking) groundAt(x, y float32) (height float32, isScar bool) {
	x, y = b.fold(x, b.Columns, b.perColumns), b.fold(y, b.Rows, b.perRows)
	west, north := portable.Floor(x), portable.Floor(y)
	cell := b.Index(int(west), int(north))
	upper, lower := [2]int32(b.Heights.At[cell:]), [2]int32(b.Heights.At[cell+b.Stride:])
	northRise, southRise := float32(upper[1]-upper[0]), float32(lower[1]-lower[0])
	top, bottom := float32(upper[0])+float32(northRise*(x-west)), float32(lower[0])+float32(southRise*(x-west))
	normal := point{float32(-portable.Mix(northRise, southRise, y-north) * b.perCell), float32((top - bottom) * b.perCell), 1}
	least := float32(scarCosine * scarCosine * normal.dot(normal))
	for _, plane := range &b.normals {
		cosine := normal.dot(plane)
		isScar = isScar || float32(cosine*cosine) > least
	}
	return portable.Mix(top, bottom, y-north), isScar
}

// bareness is 1 where a cell has next to no soil.
func bareness(g *terrain.Ground, cell int, perSoil float32) float32 {
	height := g.Heights.At[cell]
	return portable.Ease(2 - float32(2*float32(height-min(g.Bedrock.At[cell], height))*perSoil))
}

// exposure is 1 where the ground is steep and bare, and 0 where nothing breaks.
func (b *breaking) exposure(x, y int) float32 {
	cell := b.Index(x, y)
	height := b.Heights.At[cell]
	// The steeper side counts, so that a crest breaks too.
	across := max(apart(b.heightNear(x-b.radius, y), height), apart(b.heightNear(x+b.radius, y), height))
	down := max(apart(b.heightNear(x, y-b.radius), height), apart(b.heightNear(x, y+b.radius), height))
	steep := portable.Ease((float32(2*portable.Length(float32(across), float32(down))) - b.leastRise) * b.perFade)
	return float32(steep * bareness(&b.Ground, cell, b.perSoil))
}

func apart(a, b int32) int32 { return max(a-b, b-a) }

// chance turns a key into a number from 0 to 1.
func chance(key uint32) float32 {
	return float32(float32(int32(portable.HashTop(key)>>16)) * (1.0 / (1 << 16)))
}

// falls reports whether the block around a place among the planes does, and how far it is down to that block's floor.
func (b *breaking) falls(place point) (falls bool, toFloor float32) {
	bed := portable.Floor(place[bedding])
	bedKey := portable.Hash(b.key + uint32(int32(bed)))
	centre := point{bed + 0.5}
	toFloor = float32((place[bedding] - bed + nudge) * b.perPlane[bedding])
	for i := joints; i < families; i++ {
		stagger := chance(bedKey + uint32(i)) // as a joint ends where its bed does
		plane := portable.Floor(place[i]-stagger) + stagger
		centre[i] = plane + 0.5
		toFloor = portable.Least(toFloor, float32((place[i]-plane+nudge)*b.perPlane[i]))
	}
	at := b.toTerrain.apply(centre)
	key := bedKey
	for axis := range 2 {
		part := int32(portable.Floor(portable.Clamp((at[axis]+b.keyOffset[axis])*b.keyScale[axis], -1e9, 1e9)))
		key = portable.Hash(key + uint32(part&(keyParts-1)))
	}
	weakness := float32(chance(key) * (chance(bedKey) + 0.5))
	ground, isScar := b.groundAt(at[0], at[1])
	isSound := isScar && chance(key+1) < b.soundShare
	return !isSound && ground-at[2]+b.margin < float32(b.depth*weakness), toFloor
}

// findCut notes how far a cell would sink.
//
//gully:kernel
func findCut(b *breaking, x, y int) {
	cell, exposure := b.Index(x, y), b.exposure(x, y)
	var cut float32
	if kernel.Clustered(exposure > 0) {
		place := b.toPlanes.apply(point{float32(x), float32(y), float32(b.Heights.At[cell])})
		sinks := true
		for range mostBlocks {
			falls, toFloor := b.falls(place)
			if sinks = sinks && falls; sinks {
				cut += toFloor
				for i := range place {
					place[i] -= float32(toFloor * b.toPlanes.rows[i][2])
				}
			}
		}
	}
	cut *= portable.Ease(2 - float32(cut*b.perRemnant))
	b.cuts.At[cell] = int32(portable.Least(cut*exposure, mostCut))
}

// takeCut smooths the broken ground over a cell's neighbours, or an edge that is askew to the grid would be a staircase.
// That leaves a plane as it is.
//
//gully:kernel
func takeCut(b *breaking, x, y int) {
	cell := b.Index(x, y)
	height := b.Heights.At[cell]
	var cut, bulge float32
	for n := range 9 {
		other, weight := cell+(n/3-1)*b.Stride+n%3-1, float32((2-(n/3+1)%2)*(2-(n%3+1)%2))/16
		cut += float32(weight * float32(b.cuts.At[other]))
		bulge += float32(weight * float32(height-b.Heights.At[other]))
	}
	b.Take(cell, float32((cut+portable.Clamp(bulge, -cut, cut))*bareness(&b.Ground, cell, b.perSoil)))
}
