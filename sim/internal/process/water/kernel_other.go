//go:build !amd64

package water

// Without AVX2 these are never called.

func dragAVX2(_ *rules, _ *faceInputs, _ int)                            {}
func dischargeAVX2(_ *rules, _ *faceInputs, _ int)                       {}
func moveLoadAVX2(_ *rules, _ *cellRow, _ *[2][lanes]int32, _ int)       {}
func moveWaterAVX2(_ *rules, _ *cellRow, _ int)                          {}
func exchangeAVX2(_ *rules, _ *cellRow, _ int)                           {}
func fastestAVX2(_ *cellRow, _ *[lanes]float32, _ int)                   {}
func limitBanksAVX2(_ *hardRock, _ *int32, _, _, _ int)                  {}
func limitBedAVX2(_ *rules, _ *hardRock, _ *cellRow, _ *int32, _, _ int) {}
