//go:build !amd64

package rainfall

// Without AVX2 there are never any blocks for these.

func stepBlocks(*rules, rows, []block, []uint8, []int32, []int32, []uint8) {}
func erodeBlocks([]block, []int32, []uint8)                                {}
