package grid

import (
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/kernel"
)

// Range returns the lowest and the highest value. It passes over voids, unless the first value is one.
func (m Map) Range() Range {
	const leastPart = 1 << 20 // values: fewer are not worth a thread
	if first := m.Values[0]; IsVoid(first) {
		return Range{float64(first), float64(first)}
	}
	parts := make([]extremes, max(1, min(runtime.GOMAXPROCS(0), len(m.Values)/leastPart)))
	part := func(n int) {
		s := &scanning{m.Values}
		end := len(m.Values) * (n + 1) / len(parts)
		for from := len(m.Values) * n / len(parts); from < end; from += kernel.LongestTotal {
			parts[n] = extremesOfKernel.Merge(parts[n], extremesOfRow(s, from, min(from+kernel.LongestTotal, end)))
		}
	}
	var others sync.WaitGroup
	for n := 1; n < len(parts); n++ {
		others.Go(func() {
			defer crash.Guard()
			part(n)
		})
	}
	part(0)
	others.Wait()
	for _, other := range parts[1:] {
		parts[0] = extremesOfKernel.Merge(parts[0], other)
	}
	return Range{m.valueOf(^parts[0].low.Int()), m.valueOf(parts[0].high.Int())}
}

// valueOf undoes sortable. A zero has the sign of the map's first.
func (m Map) valueOf(key int32) float64 {
	value := math.Float32frombits(uint32(sortable(key)))
	if value == 0 {
		value = m.Values[slices.Index(m.Values, 0)]
	}
	return float64(value)
}

// sortable turns a float's bits into an integer that sorts as the float does, and back.
func sortable(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }

type scanning struct{ values []float32 }

// extremes are sortable, and low has its bits flipped.
type extremes struct{ low, high kernel.Max }

//gully:kernel
func extremesOf(s *scanning, i int) extremes {
	const infinity = 0x7f800000
	bits := int32(math.Float32bits(s.values[i]))
	if bits&math.MaxInt32 > infinity { // a void
		return extremes{}
	}
	return extremes{kernel.MaxOfInt(^sortable(bits)), kernel.MaxOfInt(sortable(bits))}
}
