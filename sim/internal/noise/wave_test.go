package noise

import (
	"image"
	"slices"
	"testing"

	"github.com/gully/gully/internal/gpu"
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
	got, want := make([]float32, largestSide), make([]float32, largestSide)
	for n, w := range someWaves() {
		sampleWaveKernel.Dispatch(device, &waveRun{*w, got, -20}, image.Rect(0, 9001, largestSide, 9002))
		if err := device.Err(); err != nil {
			t.Fatal(err)
		}
		if w.Row(want, -20, 9001); !slices.Equal(got, want) {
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
