package noise

import (
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/testbed"
)

const largestSide = 16385

// someWaves are fine and broad, open and wrapping, on a grid about twice as fine as their own.
func someWaves() (waves []*Wave) {
	for key, cells := range []float64{2, 7, 300, largestSide} {
		for _, wrap := range []bool{false, true} {
			waves = append(waves,
				NewWave(uint32(key), largestSide/2, 5000, cells, wrap).Spaced(-0.25, -0.3, 0.49, 0.51))
		}
	}
	return waves
}

func TestARowHasTheBitsOfSinglePoints(t *testing.T) {
	for n, w := range someWaves() {
		for _, length := range []int{0, 5, 8, 61, largestSide + 40} {
			for _, row := range []int{-3, 0, 9001} {
				values := make([]float32, length)
				w.Row(values, -20, row)
				for i, value := range values {
					if want := w.at(float32(i-20), float32(row)); value != want {
						t.Fatalf("wave %d is %v at (%d, %d), and %v by itself", n, value, i-20, row, want)
					}
				}
			}
		}
	}
}

func TestAShaderHasTheBitsOfARow(t *testing.T) {
	testbed.NeedGL(t)
	device := testbed.Must(gpu.Open())
	defer device.Close()
	kernel := gpu.Kernel{Name: "waves", Source: portable.GLSL + GLSL + `
layout(std430, binding = 0) buffer Waves { Wave waves[]; };
layout(std430, binding = 1) buffer Values { float values[]; };
void invocation(int x, int y) { values[y * span + x] = waveAt(waves[y], x - 20, 9001); }`}
	waves := someWaves()
	words, got := Words(waves...), make([]int32, len(waves)*largestSide)
	in, out := device.NewBuffer(len(words)), device.NewBuffer(len(got))
	device.Write(in, words)
	device.Dispatch(&kernel, largestSide, len(waves), &struct{ span int32 }{largestSide}, in, out)
	device.Read(out, got)
	if err := device.Err(); err != nil {
		t.Fatal(err)
	}
	want := make([]float32, largestSide)
	for n, w := range waves {
		w.Row(want, -20, 9001)
		same := func(a int32, b float32) bool { return math.Float32frombits(uint32(a)) == b }
		if !slices.EqualFunc(got[n*largestSide:][:largestSide], want, same) {
			t.Errorf("wave %d differs", n)
		}
	}
}

func BenchmarkRow(b *testing.B) {
	w, values := NewWave(1, 4096, 4096, 7, false), make([]float32, 4096)
	for b.Loop() {
		w.Row(values, 0, 100)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(values)), "ns/cell")
}
