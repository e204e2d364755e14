package pyramid

import (
	"math"

	"github.com/gully/gully/internal/pool"
)

// The bins of a histogram are the leading bits of a float32, which makes 64 for each power of two.
const (
	binShift = 17
	binCount = 1 << (31 - binShift)
)

// Histogram is how the values of a layer are distributed, wherever they lie. It never changes.
type Histogram struct {
	below    []float32 // for each bin and the end, the share of the cells in earlier bins
	greatest float32
}

func binOf(value float32) uint32 { return math.Float32bits(value) &^ (1 << 31) >> binShift }

func binStart(bin int) float32 { return math.Float32frombits(uint32(bin) << binShift) }

// NewHistogram needs finite values of 0 or more.
func NewHistogram(values []float32, workers *pool.Pool) *Histogram {
	counts, greatest := make([][]int32, workers.Size()), make([]uint32, workers.Size())
	workers.Rows(len(values), 1, func(part, from, to int) {
		if counts[part] == nil {
			counts[part] = make([]int32, binCount)
		}
		own, most := counts[part], greatest[part]
		for _, value := range values[from:to] {
			own[binOf(value)]++
			most = max(most, math.Float32bits(value)&^(1<<31))
		}
		greatest[part] = most
	})
	h := &Histogram{below: make([]float32, binCount+1)}
	sum := 0
	for bin := range binCount {
		for _, own := range counts {
			if own != nil {
				sum += int(own[bin])
			}
		}
		h.below[bin+1] = float32(float64(sum) / float64(len(values)))
	}
	for _, bits := range greatest {
		h.greatest = max(h.greatest, math.Float32frombits(bits))
	}
	return h
}

// IsEmpty reports whether all the values were 0.
func (h *Histogram) IsEmpty() bool { return h.greatest == 0 }

// Match gives values this distribution, and keeps their order and their zeros. convert returns the final value from a
// value and the one of the same rank here. It must rise with both.
func (h *Histogram) Match(values []float32, workers *pool.Pool, convert func(own, matched float32) float32) {
	own := NewHistogram(values, workers)
	last := int(binOf(own.greatest))
	ends := make([]float32, binCount+1)
	bin := 0
	for i := 1; i <= last; i++ {
		share := own.below[i]
		for bin < int(binOf(h.greatest)) && h.below[bin+1] <= share {
			bin++
		}
		var matched float32
		if low, high := h.below[bin], h.below[bin+1]; bin > 0 {
			matched = binStart(bin) + float32((binStart(bin+1)-binStart(bin))*((share-low)/(high-low)))
		}
		if own.below[i-1] < own.below[i+1] { // or no value needs it
			ends[i] = convert(binStart(i), min(matched, h.greatest))
		}
	}
	ends[last+1] = convert(own.greatest, h.greatest)
	m := &remapping{values, ends}
	workers.Rows(len(values), 1, func(_, from, to int) { remapRow(m, from, to) })
}

// remapping has values, and what each bin's least value becomes.
type remapping struct{ values, ends []float32 }

//gully:kernel
func remap(m *remapping, x int) {
	value := m.values[x]
	if bin := binOf(value); bin > 0 {
		ends := [2]float32(m.ends[bin:])
		past := float32(float32(int32(math.Float32bits(value)&(1<<binShift-1))) * (1.0 / (1 << binShift)))
		m.values[x] = ends[0] + float32(past*(ends[1]-ends[0]))
	}
}
