//go:build !windows

package memory

import (
	"os"
	"runtime"

	"github.com/shirou/gopsutil/v4/mem"
)

func measure() headroom {
	machine, err := mem.VirtualMemory()
	if err != nil {
		machine = &mem.VirtualMemoryStat{}
	}
	return withLinuxLimits(machine, os.DirFS("/"), runtime.GOMAXPROCS(0))
}
