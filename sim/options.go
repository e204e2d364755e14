package sim

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/sim/internal/backend"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/selfcheck"
	"github.com/gully/gully/sim/internal/terrain"
)

const maxThreads = 256

var errSelfCheck = errors.New("failed the self-check")

// Options choose what an engine runs on. The zero value is the best that the machine has.
type Options struct {
	// Backend is "cpu", "gpu" or "auto", which is also what "" means. "auto" takes a hardware GPU that gives the CPU's
	// very bits in a self-check, and else the CPU.
	// "gpu" is compute shaders on any driver that comes close, or an error.
	// Under both, the CPU takes over from a GPU that fails later or is too small: see [Engine.Fallback].
	Backend string
	// Device is the GPU's number in the list of `gully doctor`, or a part of its name. "" prefers a discrete GPU.
	Device string
	// Threads is how many the CPU back end uses. 0 is one for each core.
	Threads int
}

// NewEngine returns an engine with no terrain yet. GULLY_SIMD=off in the environment selects the plain Go kernels.
func NewEngine(options Options) (*Engine, error) {
	choice := recipe.Fold(options.Backend)
	threads := options.Threads
	if choice != "" && choice != "auto" && choice != "cpu" && choice != "gpu" {
		return nil, fmt.Errorf("there is no back end %q; use auto, cpu or gpu", options.Backend)
	}
	if threads < 0 || threads > maxThreads {
		return nil, fmt.Errorf("%d threads is out of range; use 1 to %d, or 0 for all cores", threads, maxThreads)
	}
	if threads == 0 {
		threads = min(runtime.GOMAXPROCS(0), runtime.NumCPU(), maxThreads)
	}
	simd.ReadEnvironment()
	b := &backend.Backend{Machine: terrain.Machine{Pool: pool.New(threads)}}
	e := &Engine{backend: b}
	isAuto := choice != "gpu" && options.Device == ""
	if choice == "cpu" || isAuto && !gpu.IsAffordable() {
		return e, nil
	}

	err := takeDevice(b, options.Device, choice == "gpu")
	if isAuto && errors.Is(err, errSelfCheck) && takeSpareDevice(b) {
		err = nil
	}
	switch {
	case err == nil:
	case errors.Is(err, gpu.ErrNoSuchDevice):
		e.Close()
		return nil, err
	case choice == "gpu":
		e.Close()
		return nil, fmt.Errorf("the GPU back end cannot run (%w); use the CPU back end", err)
	case options.Device != "" || errors.Is(err, errSelfCheck): // a machine without a GPU needs no remark
		b.Fallback = fmt.Sprintf("%v; the CPU is used instead", err)
	}
	return e, nil
}

// takeDevice opens a device, and attaches it if it is fit.
// With insist it may be a software driver, or round otherwise than the CPU.
func takeDevice(b *backend.Backend, choice string, insist bool) error {
	open := func() (gpu.Device, error) { return gpu.OpenChosen(choice) }
	device, err := open()
	if err != nil {
		return err
	}
	name := device.Name()
	if !insist && gpu.IsSoftware(name) {
		device.Close()
		return fmt.Errorf("%s is a software driver, which is slower than the CPU back end", name)
	}
	var allowed float64
	if insist {
		allowed = selfcheck.RoundingGap
	}
	gap, err := selfcheck.Gap(b.Machine, device, allowed)
	if err != nil {
		device.Close()
		return fmt.Errorf("%s %w: %w", name, errSelfCheck, err)
	}
	b.Inexact = gap > 0
	b.Attach(device, open)
	return nil
}

// takeSpareDevice tries the GPUs after the preferred one.
func takeSpareDevice(b *backend.Backend) bool {
	adapters, _ := gpu.Adapters() // the first has been opened, so this cannot fail
	for i, adapter := range adapters {
		if i > 0 && takeDevice(b, adapter.Label, false) == nil {
			return true
		}
	}
	return false
}
