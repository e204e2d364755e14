package memory

import (
	"testing"
	"testing/fstest"

	"github.com/shirou/gopsutil/v4/mem"
)

const mib = 1 << 20

// machineWith has those files, given as names and texts in turn.
func machineWith(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return files
}

func TestEachKindOfLimitIsRead(t *testing.T) {
	const (
		groups, mounts, limits = "proc/self/cgroup", "proc/self/mountinfo", "proc/self/limits"
		version2               = "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n"
		cpu                    = "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n"
		status                 = "VmSize:\t 1331200 kB\nVmData:\t 102400 kB\nThreads:\t6\n" // 1300 and 100 MiB, and 10 threads to come
	)
	machine := &mem.VirtualMemoryStat{Available: 8192 * mib, CommitLimit: 4096 * mib, CommittedAS: 1024 * mib}
	for name, c := range map[string]struct {
		files                         fstest.MapFS
		machine, container, addresses int64
	}{
		"none":          {machineWith(limits, "Max data size   unlimited   unlimited   bytes\n", groups, "0::/\n", mounts, version2), 8192, 0, 0},
		"no overcommit": {machineWith("proc/sys/vm/overcommit_memory", "2\n"), 3072, 0, 0},
		"ulimit -v":     {machineWith(limits, "Max address space   2097152000   unlimited   bytes\n", "proc/self/status", status), 8192, 0, 616},
		"ulimit -v and -d": {machineWith(limits, "Max data size  524288000  524288000  bytes\nMax address space  2097152000  unlimited  bytes\n",
			"proc/self/status", status), 8192, 0, 380},
		"a container": {machineWith(groups, "0::/\n", mounts, version2,
			"sys/fs/cgroup/memory.max", "1073741824\n", "sys/fs/cgroup/memory.stat", "anon 104857600\nfile 900000000\nshmem 25165824\nanon_thp 9\n"), 8192, 900, 0},
		"a tighter slice above a service": {machineWith(groups, "0::/user.slice/app/run.scope\n", mounts, version2,
			"sys/fs/cgroup/user.slice/app/run.scope/memory.max", "1073741824\n", "sys/fs/cgroup/user.slice/app/memory.max", "max\n",
			"sys/fs/cgroup/user.slice/memory.max", "2147483648\n", "sys/fs/cgroup/user.slice/memory.stat", "anon 1610612736\n"), 8192, 512, 0},
		"version 1": {machineWith(groups, "4:memory:/job/7\n1:cpu:/\n0::/\n", mounts, cpu+"40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n", "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "524288000\n",
			"sys/fs/cgroup/memory/job/memory.stat", "rss 0\ntotal_cache 400000000\ntotal_rss 104857600\n"), 8192, 400, 0},
		"a container on version 1": {machineWith(groups, "4:memory:/docker/ab\n", mounts, "40 36 0:36 /docker/ab /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes", "268435456\n"), 8192, 256, 0},
	} {
		if got, want := withLinuxLimits(machine, c.files, 4), (headroom{c.machine * mib, c.container * mib, c.addresses * mib}); got != want {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
	}
}

func TestTheTightestLimitCounts(t *testing.T) {
	idle := goHeap{free: 10 * mib, released: 90 * mib}
	for r, want := range map[headroom]int64{
		{}:                                 0,
		{8000 * mib, 0, 0}:                 8010,
		{8000 * mib, 500 * mib, 0}:         510,
		{8000 * mib, 800 * mib, 900 * mib}: 700,
		{300 * mib, 800 * mib, 900 * mib}:  310,
	} {
		if got := r.available(idle) / mib; got != want {
			t.Errorf("%+v leaves %d MiB, want %d", r, got, want)
		}
	}
	if (headroom{addresses: 1}).available(goHeap{}) == 0 {
		t.Error("a limit that is used up reads as none")
	}
}
