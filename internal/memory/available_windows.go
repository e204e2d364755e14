package memory

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// measure also heeds the commit limit, at which Windows refuses memory that is physically free.
func measure() room {
	var status struct { // MEMORYSTATUSEX
		length, load     uint32
		total, available uint64
		_, uncommitted   uint64
		_                [3]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	if ok, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return room{}
	}
	return room{machine: int64(min(status.available, status.uncommitted))}
}
