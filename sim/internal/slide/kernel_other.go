//go:build !amd64

package slide

// Without AVX2 these are never called.

func talusAVX2(_ *rules, _, _ *int32, _, _, _ int)                  {}
func creepAVX2(_ *rules, _, _ *int32, _, _, _ int)                  {}
func settleAVX2(_ *rules, _, _, _, _, _ *int32, _ int, _ *laneSums) {}
func profileAVX2(_ *hardRock, _, _ int)                             {}
func resistAVX2(_ *rules, _ *hardRock, _ *int32, _, _, _, _ int)    {}
