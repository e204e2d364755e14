package sim

import (
	"fmt"
	"time"

	"github.com/gully/gully/internal/gpu"
)

const (
	longRun = 10 * time.Minute
	// Rough factors on the processes' costs, which are for one core with AVX2.
	plainGoFactor, softwareGPUFactor, hardwareGPUFactor = 6, 30, 0.15
	usefulThreads                                       = 8
)

// Estimate is roughly the time that a whole run takes with the present values. It can be off by a factor of three.
func (e *Engine) Estimate() time.Duration {
	total, _ := e.estimate()
	return time.Duration(min(total, 1<<62))
}

// estimate returns nanoseconds, and the stage that takes most of them.
func (e *Engine) estimate() (total float64, slowest *member) {
	var most float64
	for level, l := range e.course {
		for _, b := range l.plan {
			for i, m := range b.members {
				share := m.cost * float64(b.repeats) * e.pace(m, level)
				total += share
				if share > most {
					most, slowest = share, &b.members[i]
				}
			}
		}
	}
	return total, slowest
}

// pace turns a stage's cost into nanoseconds on this machine.
func (e *Engine) pace(m member, level int) float64 {
	perThread := 1 / float64(min(e.machine.Pool.Size(), usefulThreads))
	device := e.machine.Device
	if e.hostOnly(&m, level) != "" {
		device = nil
	}
	switch {
	case m.process.HostOnly != "":
		return 1
	case device != nil && gpu.IsSoftware(device.Name()):
		return softwareGPUFactor * perThread
	case device != nil:
		return hardwareGPUFactor
	case !e.machine.AVX2:
		return plainGoFactor * perThread
	}
	return perThread
}

// WhySlow says that a whole run would take very long, and how to shorten it. Otherwise it is "".
func (e *Engine) WhySlow() string { return e.SlowNote().String() }

// SlowNote is [Engine.WhySlow] with its key kept apart.
func (e *Engine) SlowNote() Note {
	total, slowest := e.estimate()
	if total < float64(longRun) {
		return Note{}
	}
	amount, unit := total/float64(time.Minute), "minutes"
	for _, larger := range []struct {
		size float64
		name string
	}{{60, "hours"}, {24, "days"}, {365, "years"}} {
		if amount < 2*larger.size {
			break
		}
		amount, unit = amount/larger.size, larger.name
	}
	format := fmt.Sprintf("this run may take about %.0f %s, most of it in %s; lower %%s, or the resolution", roundOff(amount), unit, slowest.name)
	return newNote(format, NoteKey{Stage: slowest.name, Key: slowest.process.Length})
}
