package pyramid

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// segmentCells is how many cells of a row are worked on together. All that they need then fits the L1 cache.
const segmentCells = 256

// segmentValues has a value for each cell of a segment. The assembly rounds the count up to whole vectors.
type segmentValues [segmentCells]float32

// places are points on a plane: the cell to the north-west of each, and how far past that it is. The assembly reads
// them by name.
type places struct {
	cell [segmentCells]int32
	u, v segmentValues
	n    int
}

// samples are values between cells, with the least and the greatest of the four cells around each. The assembly reads
// them by name.
type samples struct{ value, low, high segmentValues }

// within holds a value between those of the four cells, so that a cliff gets no lip and a floor no pit.
func (s *samples) within(i int, value float32) float32 {
	return portable.Clamp(value, s.low[i], s.high[i])
}

// columnPlaces lists a place for each of count columns. It repeats the last beyond its length, for whole vectors.
func columnPlaces(count int, place func(x int) int32) []int32 {
	all := make([]int32, count+lanes)
	for x := range all {
		all[x] = place(min(x, count-1))
	}
	return all[:count]
}

// locate finds the places of a row's columns, each displaced by meander times a noise of about -1 to 1.
func (p *plane) locate(at *places, across []int32, down int32, meanderX, meanderY *segmentValues, meander float32) {
	at.n = len(across)
	if p.terrain.AVX2 {
		locateAVX2(at, &across[0], meanderX, meanderY, at.n, down, int32(p.stride),
			int32(p.cell(0, 0)), math.Float32bits(meander))
		return
	}
	for i, x := range across {
		x, y := x+int32(meander*meanderX[i]), down+int32(meander*meanderY[i])
		at.cell[i] = int32(p.cell(int(x>>terrain.PlaceBits), int(y>>terrain.PlaceBits)))
		at.u[i], at.v[i] = terrain.Fraction(x), terrain.Fraction(y)
	}
}

func (p *plane) linear(out *segmentValues, at *places) {
	if p.terrain.AVX2 {
		linearAVX2(out, at, &p.values[0], at.n, p.stride)
		return
	}
	for i, cell := range at.cell[:at.n] {
		north, south := p.values[cell:][:2], p.values[int(cell)+p.stride:][:2]
		out[i] = terrain.Mix(terrain.Mix(north[0], north[1], at.u[i]),
			terrain.Mix(south[0], south[1], at.u[i]), at.v[i])
	}
}

// spline is Catmull and Rom's between the middle two of four.
func spline(row *[4]float32, t float32) float32 {
	b := row[1]
	a, c, d := row[0]-b, row[2]-b, row[3]-b
	higher := float32(t*(d-a-float32(3*c))) + float32(2*a) + float32(4*c) - d
	return b + float32(0.5*t*(c-a+float32(t*higher)))
}

// crookedness is the sum of the squared second differences along four cells.
func crookedness(before, a, b, after float32) float32 {
	first, second := before-a+b-a, a-b+after-b
	return float32(first*first) + float32(second*second)
}

// creased is cubic, but for ridges and valleys that run along a diagonal: a cubic alone would make them strings of
// beads. It folds the square between four cells along the diagonal on which the ground is straighter.
func (p *plane) creased(out *samples, at *places) {
	if p.terrain.AVX2 {
		creasedAVX2(out, at, &p.values[0], at.n, p.stride)
		return
	}
	for i, cell := range at.cell[:at.n] {
		row := func(j int) *[4]float32 { return (*[4]float32)(p.values[int(cell)+j*p.stride-1:]) }
		above, north, south, below := row(-1), row(0), row(1), row(2)
		u, v := at.u[i], at.v[i]
		cubic := spline(&[4]float32{spline(above, u), spline(north, u), spline(south, u), spline(below, u)}, v)
		falling := crookedness(above[0], north[1], south[2], below[3])
		rising := crookedness(above[3], north[2], south[1], below[0])
		choice := (rising - falling) * portable.Recip(rising+falling+1e-20)
		twist := north[1] - north[2] + south[2] - south[1]
		fold := portable.Least(u, v) - float32(u*v)
		if choice < 0 {
			fold = float32(u*v) - portable.Greatest(u+v-1, 0)
		}
		out.value[i] = cubic + float32(choice*twist*fold)
		out.low[i] = portable.Least(portable.Least(north[1], north[2]), portable.Least(south[1], south[2]))
		out.high[i] = portable.Greatest(portable.Greatest(north[1], north[2]), portable.Greatest(south[1], south[2]))
	}
}
