//go:build !amd64

package flow

import "unsafe"

// Without AVX2 these are never called.

func steepestAVX2(_ *uint8, _ *int32, _, _ int, _ int32)                                       {}
func descendingAVX2(_ *uint8, _ *int32, _, _ int, _ int32)                                     {}
func enqueueAVX2(_, _ *int32, _ int, _, _ *uint8, _ int) int                                   { return 0 }
func splitAVX2(_ *Batch, _ *int32, _ int, _ *[8]uint16, _ *int32, _ *uint8, _ int, _ float32)  {}
func passAmountsAVX2(_ *Batch, _ *int32, _ int, _, _ *Amounts, _ int)                          {}
func measureSlopesAVX2(_ *Batch, _ *int32, _ int, _ *[8]uint16, _, _ *int32, _ int, _ float32) {}
func passLoadsAVX2(_ *int32, _ int, _ *[8]uint16, _, _ *int64, _ *uint8, _ *[8]int32, _ int)   {}
func prefetchAVX2(_ unsafe.Pointer, _ *int32, _, _, _ int)                                     {}
