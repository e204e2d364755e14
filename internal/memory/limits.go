package memory

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/mem"
)

// threadBytes is a thread's stack under a limit on addresses. See threads_linux.go in internal/gpu.
const threadBytes = 2 << 20

// arenaBytes is the step in which Go reserves addresses for its heap.
const arenaBytes = 64 << 20

// withLinuxLimits adds the limits that gopsutil does not report: strict overcommit, control groups and ulimit.
// They are in files under root, which other systems lack. The process will run on that many cores.
func withLinuxLimits(machine *mem.VirtualMemoryStat, root fs.FS, cores int) (r headroom) {
	r.machine = int64(machine.Available)
	const neverOvercommit = 2
	if numberAfter(read(root, "proc/sys/vm/overcommit_memory"), "") == neverOvercommit {
		r.machine = tighter(r.machine, remaining(int64(machine.CommitLimit), int64(machine.CommittedAS)))
	}
	r.container = containerRoom(root)

	const spareThreads = 12 // beside one for each core: for the runtime, and for calls that block
	limits, status := read(root, "proc/self/limits"), read(root, "proc/self/status")
	stacks := threadBytes * max(int64(cores)+spareThreads-numberAfter(status, "Threads:"), 2)
	r.addresses = tighter(
		remaining(numberAfter(limits, "Max address space"), numberAfter(status, "VmSize:")<<10+stacks+arenaBytes),
		remaining(numberAfter(limits, "Max data size"), numberAfter(status, "VmData:")<<10+stacks),
	)
	return r
}

// remaining is what remains of a limit: at least 1, as 0 means none.
func remaining(limit, used int64) int64 {
	const huge = 1 << 60 // version 1 of the control groups writes a huge number for no limit
	if limit <= 0 || limit >= huge {
		return 0
	}
	return max(limit-used, 1)
}

// containerRoom looks at the process's control group and all above it, in both versions.
// Cached files do not count as used.
func containerRoom(root fs.FS) (bytes int64) {
	mounts := read(root, "proc/self/mountinfo")
	for line := range strings.Lines(read(root, "proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		var kind, limitFile, prefix, private string
		switch controllers := fields[1]; {
		case controllers == "":
			kind, limitFile, private = "cgroup2", "memory.max", "anon "
		case namesMemory(controllers):
			kind, limitFile, prefix, private = "cgroup", "memory.limit_in_bytes", "total_", "rss "
		default:
			continue
		}
		for _, folder := range groupFolders(mounts, kind, fields[2]) {
			if limit := remaining(numberAfter(read(root, path.Join(folder, limitFile)), ""), 0); limit > 0 {
				use := read(root, path.Join(folder, "memory.stat"))
				used := numberAfter(use, prefix+private) + numberAfter(use, prefix+"shmem ")
				bytes = tighter(bytes, remaining(limit, used))
			}
		}
	}
	return bytes
}

func namesMemory(list string) bool { return slices.Contains(strings.Split(list, ","), "memory") }

// groupFolders lists the folders of a group and of those above it, as far as a mount of that kind shows them.
func groupFolders(mounts, kind, group string) (folders []string) {
	for line := range strings.Lines(mounts) {
		before, after, _ := strings.Cut(line, " - ")
		place, system := strings.Fields(before), strings.Fields(after)
		if len(place) < 5 || len(system) < 3 || system[0] != kind || kind == "cgroup" && !namesMemory(system[2]) {
			continue
		}
		top, point := place[3], place[4] // a container may be shown only its own part of the tree
		below, inside := strings.CutPrefix(group+"/", strings.TrimSuffix(top, "/")+"/")
		if !inside || strings.HasPrefix(below, "../") {
			continue
		}
		for below = path.Clean(below); below != "." && below != "/"; below = path.Dir(below) {
			folders = append(folders, path.Join(point, below))
		}
		return append(folders, point)
	}
	return nil
}

// read returns "" for a file that this system does not have.
func read(root fs.FS, name string) string {
	text, _ := fs.ReadFile(root, strings.TrimPrefix(name, "/"))
	return string(text)
}

// numberAfter returns the number on the first line that begins with label.
// It is 0 for a word such as "max" or "unlimited".
func numberAfter(text, label string) (number int64) {
	for line := range strings.Lines(text) {
		if rest, found := strings.CutPrefix(line, label); found {
			_, _ = fmt.Sscan(rest, &number)
			break
		}
	}
	return number
}
