package sim

import (
	"time"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/process"
)

// Lend returns a device that an engine cannot close.
func Lend(device gpu.Device) gpu.Device { return lent{device} }

// NewEngineOn returns an engine on the devices that open gives, without the self-check.
func NewEngineOn(open func() gpu.Device) *Engine {
	e, _ := NewEngine(Options{Backend: "cpu"})
	e.accelerator = accelerator{open: func() (gpu.Device, error) { return open(), nil }, oversized: map[task]string{}}
	e.attach(open())
	return e
}

// Age pretends that the work since the latest checkpoint has taken that long.
func (e *Engine) Age(work time.Duration) { e.atRisk = work }

// SkipToLap pretends that the run has been extended that often.
func (e *Engine) SkipToLap(lap int) { e.at.lap = lap }

// ProcessNamed gives the suites what a process declares about itself, so that a new one needs no line in them.
func ProcessNamed(name string) *process.Process {
	p, _ := findProcess(name)
	return p
}
