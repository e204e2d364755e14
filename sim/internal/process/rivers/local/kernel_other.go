//go:build !amd64

package local

// Without AVX2 these are never used.

var avx2Kernels = goKernels

func hardenAVX2(*window, *strata, int, int) {}
