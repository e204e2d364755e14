//go:build !amd64

package water

// Without AVX2 these are never called.

func dragAVX2(*rules, *faceInputs, int)                          {}
func dischargeAVX2(*rules, *faceInputs, int)                     {}
func moveLoadAVX2(*rules, *cellRow, *[2][lanes]int32, int)       {}
func moveWaterAVX2(*rules, *cellRow, int)                        {}
func exchangeAVX2(*rules, *cellRow, int)                         {}
func fastestAVX2(*cellRow, *[lanes]float32, int)                 {}
func limitBanksAVX2(*hardRock, *int32, int, int, int)            {}
func limitBedAVX2(*rules, *hardRock, *cellRow, *int32, int, int) {}
