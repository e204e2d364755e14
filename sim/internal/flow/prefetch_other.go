//go:build !amd64 && !arm64

package flow

import "unsafe"

const canPrefetch = false

func prefetchItems(unsafe.Pointer, *int32, int, int, int) {
	panic("this processor has no assembly that prefetches")
}
