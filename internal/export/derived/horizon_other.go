//go:build !amd64

package derived

// Without AVX2 these are never called.

func raiseAVX2(_ *int32, _, _ *float32, _ int, _ float32) {}
func admitAVX2(_ *float32, _ *int32, _ int, _ float32)    {}
