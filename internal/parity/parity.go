// Package parity compares the forms of every kernel, on calls that it samples from small runs. The tests and
// `gully doctor --thorough` share it.
package parity

import (
	"context"
	"fmt"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
)

// Case is a call of a kernel, and the workload that made it.
type Case struct {
	*kernel.Sample
	Workload string
}

// Cases are the calls of all the workloads.
type Cases struct {
	ByKernel map[string][]Case
	Declined map[string]int // see kernel.Recording
}

// Collect records each workload, and goes on after one that fails. See Workload.Record.
func Collect(ctx context.Context, workloads []Workload, most int) (cases Cases, problems []error) {
	cases = Cases{map[string][]Case{}, map[string]int{}}
	for _, w := range workloads {
		recording, err := w.Record(ctx, most)
		if ctx.Err() != nil {
			return cases, append(problems, ctx.Err())
		} else if err != nil {
			problems = append(problems, err)
		}
		for _, sample := range recording.Samples {
			cases.ByKernel[sample.Kernel] = append(cases.ByKernel[sample.Kernel], Case{sample, w.Name})
		}
		for name, rows := range recording.Declined {
			cases.Declined[name] += rows
		}
	}
	return cases, problems
}

// Plain returns the call after the kernel's Go has run, which is what every other form must give.
func (c Case) Plain() *kernel.Replay {
	r := c.Replay()
	r.RunPlain()
	return r
}

// Compare says how another form differs from the Go.
func (c Case) Compare(form func(*kernel.Replay)) error {
	got := c.Replay()
	form(got)
	if err := got.Compare(c.Plain()); err != nil {
		return fmt.Errorf("%w (%s; cells %v)", err, c.Workload, c.Area)
	}
	return nil
}

// CompareShader says how a device differs from the Go. That means nothing if the device has failed meanwhile.
func (c Case) CompareShader(device gpu.Device) error {
	return c.Compare(func(r *kernel.Replay) { r.RunOn(device) })
}

// CompareAssembly says how the vector instructions differ from the Go. It needs simd.On.
func (c Case) CompareAssembly() error {
	if kernel.Find(c.Kernel).Describe().Lanes == 0 {
		return nil
	}
	return c.Compare(func(r *kernel.Replay) { r.RunVector() })
}
