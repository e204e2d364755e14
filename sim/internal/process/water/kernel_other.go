//go:build !amd64

package water

// Without AVX2 these are never called.

func facesAVX2(*rules, *faceRun, int) {}
func cellsAVX2(*rules, *cellRun, int) {}
