package noise

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// segmentCells is how many cells are worked on together: few enough for all their values to stay in the L1 cache.
const segmentCells = 512

// segmentValues has a value for each cell of a segment.
type segmentValues [segmentCells]float32

// segment is some cells of a row, and the octave that a kernel is adding to them.
type segment struct {
	x, warpX, warpY, values segmentValues // x is from the middle of the map
	y                       float32
	cells                   int

	octave
	sum             *segmentValues
	memory          *memory
	ridged, valleys float32
	first           bool

	step     float32   // from one x to the next
	memories []*memory // for the coarse octaves, in the order of their use
	used     int
}

// add adds an octave to a sum, with the one of two kernels that suits it.
func (r *segment) add(sum *segmentValues, o *octave, fine, coarse func(r *segment, from, to int)) {
	r.octave = *o
	r.sum = sum
	if !o.isCoarse(r.step) {
		fine(r, 0, r.cells)
		return
	}
	if r.used == len(r.memories) {
		r.memories = append(r.memories, new(memory))
	}
	r.memory = r.memories[r.used]
	r.used++
	coarse(r, 0, r.cells)
}

// total sets sum to that of some octaves, which are neither warped nor ridged.
func (r *segment) total(sum *segmentValues, octaves []octave) {
	clear(sum[:r.cells])
	for i := range octaves {
		r.add(sum, &octaves[i], addFineRow, addCoarseRow)
	}
}

//gully:kernel interleave=2
func addFine(r *segment, x int) { r.sum[x] += float32(r.amplitude * r.at(r.x[x], r.y)) }

//gully:kernel interleave=2
func addCoarse(r *segment, x int) {
	r.sum[x] += float32(r.amplitude * r.memory.at(&r.simplex, x, r.x[x], r.y))
}

//gully:kernel interleave=3
func addFineRidges(r *segment, x int) {
	east, south := r.warped(x)
	r.addRidges(x, r.at(east, south))
}

//gully:kernel interleave=2
func addCoarseRidges(r *segment, x int) {
	east, south := r.warped(x)
	r.addRidges(x, r.memory.at(&r.simplex, x, east, south))
}

func (r *segment) warped(x int) (east, south float32) {
	return r.x[x] + float32(r.warpShare*r.warpX[x]), r.y + float32(r.warpShare*r.warpY[x])
}

// addRidges folds an octave at zero, and lets it grow only on high ground. The first is folded only into valleys, as it
// would become one long wall.
func (r *segment) addRidges(x int, smooth float32) {
	weight := portable.Clamp(0.55+float32(0.7*r.sum[x]), 0.05, 1)
	crest := 1 - portable.Abs(smooth)
	ridge := float32(weight * (float32(2*float32(crest*crest)) - 0.7))
	if r.first {
		if r.valleys > 0 {
			// The sides level off, so that high country lies between the valleys, and not one peak.
			side := portable.Abs(smooth)
			smooth = portable.Mix(smooth, float32(2.2*side)/(side+0.45)-0.9, r.valleys)
		}
		ridge = float32(0.7 * smooth)
	}
	r.sum[x] += float32(r.amplitude * (smooth + float32(r.ridged*(ridge-smooth))))
}

// scaling turns values into heights.
type scaling struct {
	heights     []float32
	values      *segmentValues
	zero, scale float32
}

//gully:kernel
func scaleValues(s *scaling, x int) { s.heights[x] = s.zero + float32(s.scale*s.values[x]) }

// memory has the triangle that each cell of a segment lay in when its octave was last worked out, and the gradients at
// its corners. The cell in the next row mostly lies in the same one, which saves half the work.
type memory struct {
	halves      [segmentCells]int32 // 1 for the near half of the lattice's cell, 2 for the far one, and 0 at first
	i, j        segmentValues
	east, south [3]segmentValues
}

// at has the bits of simplex.at, for a cell of the segment.
func (m *memory) at(s *simplex, cell int, x, y float32) float32 {
	p := s.locate(x, y)
	half := int32(1)
	if p.far {
		half = 2
	}
	if known := m.i[cell] == p.i && m.j[cell] == p.j && m.halves[cell] == half; kernel.Clustered(!known) {
		m.i[cell], m.j[cell], m.halves[cell] = p.i, p.j, half
		first, second, third := s.corners(p.triangle)
		for corner, key := range [...]uint32{first, second, third} {
			g := gradientAt(key)
			m.east[corner][cell], m.south[corner][cell] = g.east, g.south
		}
	}
	return p.blend(m.gradient(0, cell), m.gradient(1, cell), m.gradient(2, cell))
}

func (m *memory) gradient(corner, cell int) gradient {
	return gradient{m.east[corner][cell], m.south[corner][cell]}
}
