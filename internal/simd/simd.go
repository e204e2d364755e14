// Package simd tells which vector instructions may be used.
package simd

import (
	"os"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

var (
	allowed atomic.Bool // by the processor and the environment
	bans    atomic.Int32
)

func init() { ReadEnvironment() }

// ReadEnvironment selects the plain Go kernels, in the whole program, if GULLY_SIMD is off. On is asked for every row,
// which is too often to look there.
func ReadEnvironment() {
	off := strings.EqualFold(strings.TrimSpace(os.Getenv("GULLY_SIMD")), "off")
	allowed.Store(!off && (cpu.X86.HasAVX2 || runtime.GOARCH == "arm64"))
}

// On reports whether the generated assembly may run, which is AVX2 on amd64 and NEON on arm64.
func On() bool { return allowed.Load() && bans.Load() == 0 }

// Name is "avx2", "neon" or "off".
func Name() string {
	switch {
	case On() && runtime.GOARCH == "amd64":
		return "avx2"
	case On():
		return "neon"
	}
	return "off"
}

// Without selects the plain Go kernels, in the whole program, while job runs.
func Without(job func()) {
	bans.Add(1)
	defer bans.Add(-1)
	job()
}
