package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// These are values of GOGC. Go first collects when the heap has 4 MiB for each 100.
const usualPercent, startPercent, eagerPercent = 100, 800, 5

// pace is how much garbage the program is to allow once it has first collected.
var pace = struct {
	sync.Mutex
	percent int
}{percent: usualPercent}

// setPace leaves a GOGC in the environment alone. The caller holds pace.
func setPace(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// DelayFirstCollection lets the heap grow to 32 MiB before any garbage is collected, which spares a short command a
// dozen collections. It is for a program's main function.
func DelayFirstCollection() {
	pace.Lock()
	defer pace.Unlock()
	setPace(startPercent)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		pace.Lock()
		defer pace.Unlock()
		setPace(pace.percent)
	}, struct{}{})
}

// CollectEagerly has garbage collected at once from now on, where Go would let the heap double first.
// That costs next to nothing if the heap is a few large arrays without pointers.
func CollectEagerly() {
	pace.Lock()
	defer pace.Unlock()
	pace.percent = eagerPercent
	setPace(eagerPercent)
}

// CollectIfLarge frees what some work has left, so that the next can take its place.
// A small heap has too little to be worth the wait.
func CollectIfLarge() {
	const large = 64 << 20
	if readGoHeap().used > large {
		runtime.GC()
	}
}
