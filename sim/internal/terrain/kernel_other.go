//go:build !amd64

package terrain

// Without AVX2 these are never called.

func accountAVX2(_ *cellStats, _, _ *int32, _, _ *float32, _ int, _ uint32)  {}
func measureAVX2(_ *cellStats, _, _, _ *int32, _ int, _ int32)               {}
func sampleAVX2(_ *CoarseGrid, _, _, _ *float32, _ int, _ int32, _ uint32)   {}
func enforceSeaAVX2(_, _ *int32, _ int, _ int32) int64                       { return 0 }
func enforceLockAVX2(_, _, _ *int32, _ *float32, _ int, _ uint32) int64      { return 0 }
func lowerBedrockAVX2(_, _ *int32, _ int)                                    {}
func drainRunoffAVX2(_ *float32, _ *int32, _ int, _ uint32)                  {}
func restrainAVX2(_, _, _ *int32, _ *float32, _ *Levels, _, _ int, _ uint32) {}
