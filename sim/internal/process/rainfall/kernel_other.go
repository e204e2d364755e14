//go:build !amd64

package rainfall

import "github.com/gully/gully/sim/internal/terrain"

// Without AVX2 there are never any blocks for these.

type batch struct{}

func (*band) stepBlocks(*rules, *terrain.Terrain, []block, []uint8, rowRange) {}
func erodeBlocks([]block, []int32, []uint8)                                   {}
