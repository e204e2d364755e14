//go:build amd64 || arm64

package flow

import "unsafe"

const canPrefetch = true

// prefetchItems asks for some items of an array, of which there is one or more. Each is offset further on than it is
// listed, and has that size in bytes. One beyond the array does no harm.
//
//go:noescape
func prefetchItems(array unsafe.Pointer, items *int32, count, offset, size int)
