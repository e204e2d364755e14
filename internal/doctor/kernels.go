package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/parity"
	"github.com/gully/gully/internal/simd"
)

var noCases = Check{Untested, "no call of it was recorded"}

// checkKernels compares each kernel's assembly and its shader with its Go.
func (e *examination) checkKernels(ctx context.Context) {
	e.Progress("recording the kernels' calls", 0, 1)
	cases, problems := parity.Collect(ctx, e.Workloads, 1)
	for _, err := range problems {
		e.report.Problems = append(e.report.Problems, explain(err))
	}
	for _, k := range kernel.All() {
		d := k.Describe()
		entry := Kernel{Name: d.Name, Cases: len(cases.ByKernel[d.Name])}
		if simd.On() && d.Lanes > 0 {
			entry.Vector = compare(cases.ByKernel[d.Name], parity.Case.CompareAssembly)
		}
		e.report.Kernels = append(e.report.Kernels, entry)
	}
	slices.SortFunc(e.report.Kernels, func(a, b Kernel) int { return strings.Compare(a.Name, b.Name) })
	e.checkShaders(ctx, cases)
}

// compare stops at the first case that differs.
func compare(cases []parity.Case, form func(parity.Case) error) Check {
	if len(cases) == 0 {
		return noCases
	}
	for _, c := range cases {
		if err := form(c); err != nil {
			return Check{Differs, explain(err)}
		}
	}
	return Check{Verdict: Same}
}

// checkShaders takes a fresh context after each shader that the driver fails or does not finish.
func (e *examination) checkShaders(ctx context.Context, cases parity.Cases) {
	ctx, cancel := context.WithTimeoutCause(ctx, e.Limits.Shaders, errOutOfTime)
	defer cancel()
	devices := &holder[gpu.Device]{open: func() (gpu.Device, error) { return gpu.OpenChosen(e.Device) }}
	defer devices.close()
	described, err := use(ctx, devices, e.Limits.Answer, e.describeGPU)
	if err != nil {
		e.report.NoGPU = explain(err)
		return
	}
	e.report.GPU = described
	for i := range e.report.Kernels {
		k := &e.report.Kernels[i]
		if ctx.Err() != nil {
			k.Shader = verdictOn(context.Cause(ctx))
			continue
		}
		e.Progress("comparing the shaders with the CPU", i, len(e.report.Kernels))
		own := cases.ByKernel[k.Name]
		k.Shader, err = use(ctx, devices, e.Limits.Answer, func(_ context.Context, device gpu.Device) (Check, error) {
			check := compare(own, func(c parity.Case) error { return c.CompareShader(device) })
			return check, device.Err()
		})
		if err != nil {
			k.Shader = verdictOn(err)
		}
	}
}
