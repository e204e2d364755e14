package flow

import "unsafe"

//go:generate go run -C ../../../scripts/avo . flow ../../sim/internal/flow/kernel_amd64.s

//go:noescape
func steepestAVX2(ways *uint8, level *int32, stride, n int, sea int32)

//go:noescape
func descendingAVX2(ways *uint8, level *int32, stride, n int, sea int32)

//go:noescape
func enqueueAVX2(next, cells *int32, n int, ways, waiting *uint8, stride int) (added int)

//go:noescape
func splitAVX2(b *Batch, cells *int32, n int, kept *[8]uint16, level *int32, ways *uint8, stride int, gain float32)

//go:noescape
func passAmountsAVX2(b *Batch, cells *int32, n int, amounts, to *Amounts, stride int)

//go:noescape
func measureSlopesAVX2(b *Batch, cells *int32, n int, kept *[8]uint16, level, heights *int32, stride int, gain float32)

//go:noescape
func passLoadsAVX2(cells *int32, n int, kept *[8]uint16, loads, to *int64, ways *uint8, offsets *[8]int32, stride int)

//go:noescape
func prefetchAVX2(array unsafe.Pointer, cells *int32, n, offset, size int)
