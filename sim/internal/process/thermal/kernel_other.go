//go:build !amd64

package thermal

// Without AVX2 these are never called.

func facesAVX2(_ *rules, _, _ *int32, _, _, _ int) {}
func settleAVX2(_, _, _, _, _ *int32, _ int) int32 { return 0 }
