//go:build !amd64

package flow

import "unsafe"

// Without AVX2 these are never called.

func steepestAVX2(*uint8, *int32, int, int, int32)                                    {}
func descendingAVX2(*uint8, *int32, int, int, int32)                                  {}
func enqueueAVX2(*int32, *int32, int, *uint8, *uint8, int) int                        { return 0 }
func splitAVX2(*Batch, *int32, int, *[8]uint16, *int32, *uint8, int, float32)         {}
func passAmountsAVX2(*Batch, *int32, int, *Amounts, *Amounts, int)                    {}
func measureSlopesAVX2(*Batch, *int32, int, *[8]uint16, *int32, *int32, int, float32) {}
func passLoadsAVX2(*int32, int, *[8]uint16, *int64, *int64, *uint8, *[8]int32, int)   {}
func prefetchAVX2(unsafe.Pointer, *int32, int, int, int)                              {}
