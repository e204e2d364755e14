//go:build !amd64

package slide

// Without AVX2 these are never called.

func talusAVX2(_ *rules, _ *window, _ int)                                 {}
func creepAVX2(_ *rules, _ *window, _ int)                                 {}
func rockTalusAVX2(_ *rules, _ *window, _ *segment, _ int)                 {}
func rockCreepAVX2(_ *rules, _ *window, _ *segment, _ int)                 {}
func looseAVX2(_ *rules, _ *window, _ *segment, _ int)                     {}
func loadRowAVX2(_ *hardRock, _ *row, _ *int32, _, _ int)                  {}
func integrateAVX2(_ *hardRock, _ *row, _ *int32, _ int)                   {}
func findSteepAVX2(_ *rules, _ *window, _ *segment, _ int)                 {}
func hardenAVX2(_ *window, _ *segment, _ int)                              {}
func fadeBedsAVX2(_ *window, _ *segment, _ int)                            {}
func applyAVX2(_ *rules, _, _, _, _, _ *int32, _ int, _ *laneSums, _ bool) {}
func steepestAVX2(_ *window, _ *[2][lanes]float32, _ int)                  {}
