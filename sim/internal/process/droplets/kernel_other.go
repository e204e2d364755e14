//go:build !amd64

package droplets

// Without AVX2 this is never called.
func digAVX2(_, _ *int32, _, _, _ int, _ int32) {}
