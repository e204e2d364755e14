//go:build !amd64

package droplets

// Without AVX2 these are never called.

func placeAVX2(*rules, *batch, *scratch, int, *window)                                {}
func crowdAVX2(*int32, int, *uint8)                                                   {}
func senseAVX2(*rules, *batch, *scratch, int, *int32, *int32, *uint8)                 {}
func moveAVX2(*rules, *batch, *scratch, int, *batch, *int32, *int32)                  {}
func exchangeAVX2(*rules, *batch, *scratch, int, *batch, *int32)                      {}
func resistAVX2(*rules, *batch, *scratch, int, *masks)                                {}
func lockAVX2(*rules, *batch, *scratch, int, *masks, *int32)                          {}
func commitAVX2(*rules, *batch, *scratch, int, *int32, int32, int32)                  {}
func stopAVX2(*rules, *batch, *scratch, int, *int32, *uint8)                          {}
func listAVX2(*rules, *batch, *scratch, int, *digs, *deposits, *uint8)                {}
func layAVX2(*int32, *int32, *[2]int32, *[2]int32, int, int)                          {}
func digAVX2(*int32, *int32, *int32, int, *int32, int, int)                           {}
func digFreeAVX2(*masks, *int32, *int32, int, int, int, int32)                        {}
func discWeightAVX2(*masks, *int32, *int32, int, int, int, int32) (total, most int32) { return 0, 0 }
