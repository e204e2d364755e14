package terrain

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large layer most of its page faults, and tiles most misses of the address cache.
func preferHugePages(words []int32) {
	const large = 1 << 20 // words: two huge pages
	if len(words) < large {
		return
	}
	start := unsafe.Pointer(&words[0])
	bytes := unsafe.Slice((*byte)(start), 4*len(words))
	skipped := int(-uintptr(start) % uintptr(os.Getpagesize()))
	_ = unix.Madvise(bytes[skipped:], unix.MADV_HUGEPAGE) // a kernel without them refuses, which does no harm
}
