//go:build !amd64

package pyramid

// Without AVX2 these are never called.

func addRowAVX2(_, _ *float32, _ int, _ uint32)                                           {}
func addHeightsAVX2(_ *float32, _ *int32, _ int, _ uint32)                                {}
func slopesAVX2(_ *int64, _, _ *float32, _, _ int, _ uint32)                              {}
func locateAVX2(_ *places, _ *int32, _, _ *segmentValues, _ int, _, _, _ int32, _ uint32) {}
func linearAVX2(_ *segmentValues, _ *places, _ *float32, _, _ int)                        {}
func creasedAVX2(_ *samples, _ *places, _ *float32, _, _ int)                             {}
func blendAVX2(_ *blending, _ *segment, _ int)                                            {}
