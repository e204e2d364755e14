//go:build !amd64

package noise

// Without AVX2 these are never called.

func waveAVX2(_ *simplex, _ *[8]float32, _ *float32, _ int, _, _ int32, _ bool)   {}
func sampleAVX2(_ *simplex, _ *[8]float32, _, _, _ *segmentValues, _ int, _ bool) {}
func addScaledAVX2(_, _, _ *segmentValues, _ int, _ float32)                      {}
func addOctaveAVX2(_, _, _ *segmentValues, _ int, _, _ float32, _ bool)           {}
