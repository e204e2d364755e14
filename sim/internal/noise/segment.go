package noise

import "github.com/gully/gully/internal/portable"

// segmentCells is how many cells are worked on together: few enough for all their values to stay in the L1 cache.
const segmentCells = 256

// segmentValues has a value for each cell of a segment. The assembly rounds the count up to whole vectors.
type segmentValues [segmentCells]float32

// segment is some cells of a row, and the arithmetic on them.
type segment struct {
	x, y  segmentValues // from the middle of the map
	step  float32       // from one x to the next
	cells int
	avx2  bool
}

func (s *segmentValues) fill(value float32) {
	s[0] = value
	for n := 1; n < segmentCells; n *= 2 {
		copy(s[n:], s[:n])
	}
}

// sum adds octaves up at the segment's positions.
func (r *segment) sum(out *segmentValues, octaves []octave) {
	var smooth segmentValues
	*out = segmentValues{}
	for i := range octaves {
		r.sample(&smooth, &octaves[i].simplex, &r.x, &r.y)
		r.addScaled(out, out, &smooth, octaves[i].amplitude)
	}
}

func (r *segment) sample(out *segmentValues, s *simplex, x, y *segmentValues) {
	if r.avx2 {
		sampleAVX2(s, &sines, out, x, y, r.cells, s.isCoarse(r.step))
		return
	}
	for i := range r.cells {
		out[i] = s.at(x[i], y[i])
	}
}

func (r *segment) addScaled(out, a, b *segmentValues, factor float32) {
	if r.avx2 {
		addScaledAVX2(out, a, b, r.cells, factor)
		return
	}
	for i := range r.cells {
		out[i] = a[i] + float32(factor*b[i])
	}
}

// addOctave adds an octave to a sum. Ridges fold it at zero, and the weight lets finer ones grow only on high ground.
// The first octave begins the sum and is not folded, as it would become one long wall.
func (r *segment) addOctave(sum, weight, smooth *segmentValues, amplitude, ridged float32, first bool) {
	if first {
		*sum = segmentValues{}
	}
	if r.avx2 {
		addOctaveAVX2(sum, weight, smooth, r.cells, amplitude, ridged, first)
		return
	}
	for i, smooth := range smooth[:r.cells] {
		ridge := float32(0.7 * smooth)
		if !first {
			crest := 1 - max(smooth, -smooth)
			ridge = float32(weight[i] * (float32(2*float32(crest*crest)) - 0.7))
		}
		sum[i] += float32(amplitude * (smooth + float32(ridged*(ridge-smooth))))
		weight[i] = portable.Clamp(0.55+float32(0.7*sum[i]), 0.05, 1)
	}
}
