//go:build !amd64

package terrain

// Without AVX2 these are never called.

func tallyAVX2(_ *census, _, _ *int32, _, _ *float32, _ int, _ uint32)           {}
func countAVX2(_ *census, _, _, _ *int32, _ int, _ int32)                        {}
func shiftAVX2(_ *shifted, _, _, _ *int32, _ *float32, _ int, _ uint32, _ int32) {}
func layAVX2(_ *laying, _, _ *int32, _, _, _, _ *float32, _ int)                 {}
func sampleAVX2(_ *Inheritance, _, _, _ *float32, _ int, _ int32, _ uint32)      {}
func holdSeaAVX2(_, _ *int32, _ int, _ int32) int64                              { return 0 }
func holdLockAVX2(_, _, _ *int32, _ *float32, _ int, _ uint32) int64             { return 0 }
func wearRockAVX2(_, _ *int32, _ int)                                            {}
func drainRunoffAVX2(_ *float32, _ *int32, _ int, _ uint32)                      {}
func restrainAVX2(_, _, _ *int32, _ *float32, _ *Levels, _, _ int, _ uint32)     {}
