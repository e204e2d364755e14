package sim

import (
	"time"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/registry"
)

// Lend returns a device that an engine cannot close.
func Lend(device gpu.Device) gpu.Device { return lent{device} }

type lent struct{ gpu.Device }

func (lent) Close() {}

// NewEngineOn returns an engine on the devices that open gives, without the self-check.
func NewEngineOn(open func() gpu.Device) *Engine {
	e, _ := NewEngine(Options{Backend: "cpu"})
	e.backend.Attach(open(), func() (gpu.Device, error) { return open(), nil })
	return e
}

// Age pretends that the work since the latest checkpoint has taken that long.
func (e *Engine) Age(work time.Duration) { e.run.Work.SinceSave = work }

// SkipToPass pretends that the run has been extended that often.
func (e *Engine) SkipToPass(pass int) { e.run.Moment.At.Pass = pass }

// ProcessNamed gives the suites what a process declares about itself, so that a new one needs no line in them.
func ProcessNamed(name string) *process.Process {
	p, _ := registry.Find(name)
	return p
}
