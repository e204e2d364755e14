package flow

import "unsafe"

//go:generate go run -C ../../../scripts/avo . flow ../../sim/internal/flow/kernel_amd64.s

//go:noescape
func steepestAVX2(ways *uint8, level *int32, stride, n int, sea int32)

//go:noescape
func descendingAVX2(ways *uint8, level *int32, stride, n int, sea int32)

//go:noescape
func releaseAVX2(next, cells *int32, n int, ways, waiting *uint8, stride int) (added int)

//go:noescape
func splitAVX2(b *Batch, cells *int32, n int, kept *[8]uint16, level *int32, ways *uint8, stride int, gain float32)

//go:noescape
func passAVX2(b *Batch, cells *int32, n int, amounts, to *Amounts, stride int)

//go:noescape
func descendAVX2(b *Batch, cells *int32, n int, kept *[8]uint16, level, heights *int32, stride int, gain float32)

//go:noescape
func handAVX2(cells *int32, n int, kept *[8]uint16, loads, to *int64, ways *uint8, offsets *[8]int32, stride int)

//go:noescape
func fetchAVX2(array unsafe.Pointer, cells *int32, n, offset, size int)
