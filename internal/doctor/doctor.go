// Package doctor makes the report of `gully doctor --thorough`. It compares every shader with the CPU, and times the
// processes and the default preset on both.
package doctor

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/parity"
	"github.com/gully/gully/sim"
)

var errOutOfTime = errors.New("the time for it ran out")

// Limits are how long each part may take, however slow the machine.
type Limits struct {
	Whole, Shaders  time.Duration
	Answer          time.Duration // to open a device, to run one shader's cases, or to end a run that is past its limit
	Process, Preset time.Duration // for one run, which counts as far as it has come
}

// UsualLimits leave time to write the report within five minutes.
var UsualLimits = Limits{
	Whole: 280 * time.Second, Shaders: 150 * time.Second, Answer: 30 * time.Second,
	Process: 2 * time.Second, Preset: 30 * time.Second,
}

// Options say what to examine.
type Options struct {
	Device    string // as in sim.Options
	Threads   int
	Sizes     []int // that are timed. A software driver gets only the first
	Limits    Limits
	Workloads []parity.Workload // that the kernels' calls are taken from
	// Progress hears what is being done, and how much of that is done.
	Progress func(doing string, done, count int)
}

// examination is a report in the making.
type examination struct {
	Options
	report *Report
}

// Examine returns an error only if ctx ends or the options are wrong. What goes wrong with a device is in the report.
// Nothing else in the program may run a kernel or open a device meanwhile.
func Examine(ctx context.Context, options Options) (*Report, error) {
	start := time.Now()
	suites, err := suitesOf(options.Sizes)
	if err != nil {
		return nil, err
	}
	e := examination{options, &Report{
		Version: assets.Version, Go: runtime.Version(), System: runtime.GOOS + "/" + runtime.GOARCH, Timings: []Timing{},
	}}
	if e.report.CPU, err = describeCPU(options.Threads); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeoutCause(ctx, options.Limits.Whole, errOutOfTime)
	defer cancel()
	e.checkKernels(limited)
	e.timeSuites(limited, suites)
	e.report.Seconds = time.Since(start).Seconds()
	return e.report, ctx.Err()
}

func describeCPU(threads int) (CPU, error) {
	engine, err := sim.NewEngine(sim.Options{Backend: "cpu", Threads: threads})
	if err != nil {
		return CPU{}, err
	}
	defer engine.Close()
	r := engine.Report()
	return CPU{Name: r.Device, SIMD: r.SIMD, Threads: r.Threads, Memory: memory.Available()}, nil
}

func (e *examination) describeGPU(_ context.Context, device gpu.Device) (*GPU, error) {
	adapters, err := gpu.Adapters()
	if err != nil {
		return nil, err
	}
	adapter, err := gpu.Choose(adapters, e.Device)
	limits := device.Limits()
	return &GPU{
		Name: adapter.Name, Kind: adapter.Kind.String(), Driver: adapter.Driver,
		Memory: limits.Bytes, BlockBytes: limits.BlockBytes, Blocks: limits.Blocks,
	}, err
}

// verdictOn is for an error of use.
func verdictOn(err error) Check {
	if errors.Is(err, errOutOfTime) {
		return Check{Untested, explain(err)}
	}
	return Check{Failed, explain(err)}
}
