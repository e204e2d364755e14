package gpu_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/portable"
)

func TestShadersDivideAndTakeRootsAsGoDoes(t *testing.T) {
	device := open(t, gpu.Limits{})
	const pairs = 1 << 16
	random, words := rand.New(rand.NewPCG(1, 2)), make([]int32, 2*pairs)
	for i := range words {
		mantissas := [...]int32{0, 1, 1<<23 - 1, random.Int32N(1 << 23)}
		words[i] = (70+random.Int32N(114))<<23 | mantissas[min(random.IntN(32), 3)]
		if i%4 == 0 {
			words[i] |= math.MinInt32
		}
	}
	words[0] = 0
	arrays := whole(device, len(words))
	device.Write(arrays[0].Buffer, words)
	device.Dispatch(&gpu.Kernel{Name: "arithmetic", Writes: []bool{true}, Source: `
		void invocation(int x, int y) {
			float a = intBitsToFloat(read0(2 * x)), b = intBitsToFloat(read0(2 * x + 1));
			write0(2 * x, floatBitsToInt(quotient(a, b)));
			write0(2 * x + 1, floatBitsToInt(squareRoot(b)));
		}`}, pairs, 1, &gpu.Call{Arrays: arrays})
	got := read(device, arrays[0])
	if device.Err() != nil {
		t.Fatal(device.Err())
	}
	value := func(word int32) float32 { return math.Float32frombits(uint32(word)) }
	for i := 0; i < len(words); i += 2 {
		if a, b := value(words[i]), value(words[i+1]); value(got[i]) != a/b || value(got[i+1]) != portable.Sqrt(b) {
			t.Fatalf("%g/%g is %g and the divisor's root %g, want %g and %g", a, b,
				value(got[i]), value(got[i+1]), a/b, portable.Sqrt(b))
		}
	}
}
