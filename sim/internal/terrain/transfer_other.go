//go:build !amd64

package terrain

// Without AVX2 this is never called.
func restrainAVX2(_, _, _ *int32, _ *float32, _ *Levels, _, _ int, _ uint32) {}
