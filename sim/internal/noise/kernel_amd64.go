package noise

//go:generate go run -C ../../../scripts/avo . noise ../../sim/internal/noise/kernel_amd64.s

//go:noescape
func waveAVX2(s *simplex, sines *[8]float32, values *float32, n int, column, row int32, coarse bool)

//go:noescape
func sampleAVX2(s *simplex, sines *[8]float32, values, x, y *segmentValues, n int, coarse bool)

//go:noescape
func addScaledAVX2(out, a, b *segmentValues, n int, factor float32)

//go:noescape
func addOctaveAVX2(sum, weight, smooth *segmentValues, n int, amplitude, ridged float32, first bool)
