package memory

import "github.com/shirou/gopsutil/v4/mem"

// measure also applies the commit limit, at which Windows refuses memory that is physically free.
func measure() headroom {
	machine, err := mem.NewExWindows().VirtualMemory()
	if err != nil {
		return headroom{}
	}
	return headroom{machine: int64(min(machine.PhysAvail, machine.PageFileAvail))}
}
