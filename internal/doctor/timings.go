package doctor

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/gully/gully/internal/bench"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim"
)

// PresetName is that of the default preset's timings. Its seconds cover the whole run, with the noise and the reading
// back. Those of a process cover its steps.
const PresetName = "default preset"

func suitesOf(sizes []int) (suites []*bench.Suite, err error) {
	for _, size := range sizes {
		suite, err := bench.New(size)
		if err != nil {
			return nil, err
		}
		suites = append(suites, suite)
	}
	return suites, nil
}

// stopwatch times something on an engine.
type stopwatch func(ctx context.Context, engine *sim.Engine) (*Run, error)

func (e *examination) engines(backend string) *holder[*sim.Engine] {
	return &holder[*sim.Engine]{open: func() (*sim.Engine, error) {
		return sim.NewEngine(sim.Options{Backend: backend, Device: e.Device, Threads: e.Threads})
	}}
}

func (e *examination) timeSuites(ctx context.Context, suites []*bench.Suite) {
	host, device := e.engines("cpu"), e.engines("gpu")
	defer host.close()
	defer device.close()
	useDevice := e.report.GPU != nil && e.selfCheck(ctx, device)
	hostOnly := map[string]bool{}
	for i, suite := range suites {
		size := e.Sizes[i]
		if err := suite.CheckMemory(); err != nil {
			e.report.Problems = append(e.report.Problems, fmt.Sprintf("nothing was timed at %d: %s", size, explain(err)))
			continue
		}
		names, watches := []string{PresetName}, []stopwatch{e.presetWatch(size)}
		for _, w := range suite.Workloads {
			names = append(names, w.Name)
			watches = append(watches, e.processWatch(w))
		}
		for n, watch := range watches {
			if ctx.Err() != nil {
				e.report.Problems = append(e.report.Problems, fmt.Sprintf("the time ran out before %s at %d", names[n], size))
				return
			}
			e.Progress(fmt.Sprintf("timing %dx%[1]d cells", size), n, len(watches))
			t := Timing{Name: names[n], Size: size, CPU: e.time(ctx, host, watch)}
			if useDevice && !hostOnly[t.Name] {
				t.GPU = e.time(ctx, device, watch)
				useDevice = t.GPU.Problem != errNoAnswer.Error() // or the waits would leave no time for the CPU
				if t.GPU.onHost {
					hostOnly[t.Name] = true
					t.GPU = nil
				}
			}
			t.Heights = compareRuns(t.CPU, t.GPU)
			e.report.Timings = append(e.report.Timings, t)
		}
		useDevice = useDevice && e.report.GPU.Kind != gpu.Software.String()
	}
}

// selfCheck reports whether the engine takes the device at all.
func (e *examination) selfCheck(ctx context.Context, engines *holder[*sim.Engine]) bool {
	e.Progress("running the self-check", 0, 1)
	// It compiles the shaders of every process.
	check, err := use(ctx, engines, 2*e.Limits.Answer, func(_ context.Context, engine *sim.Engine) (Check, error) {
		if engine.Report().Inexact {
			return Check{Differs, "its results differ slightly from the CPU's, so only --backend gpu takes it"}, nil
		}
		return Check{Verdict: Same}, nil
	})
	if err != nil {
		check = verdictOn(err)
	}
	e.report.GPU.SelfCheck = check
	return err == nil
}

func (e *examination) time(ctx context.Context, engines *holder[*sim.Engine], watch stopwatch) *Run {
	limit := max(e.Limits.Process, e.Limits.Preset) + e.Limits.Answer
	run, err := use(ctx, engines, limit, func(ctx context.Context, engine *sim.Engine) (*Run, error) {
		run, err := watch(ctx, engine)
		if err == nil && run.Finished {
			run.digest, err = digestOf(engine)
		}
		if why := engine.Fallback(); why != "" {
			return nil, errors.New(why)
		}
		return run, err
	})
	if err != nil {
		return &Run{Problem: explain(err)}
	}
	return run
}

func digestOf(engine *sim.Engine) (uint32, error) {
	snapshot, err := engine.Snapshot()
	if err != nil {
		return 0, err
	}
	sum := crc32.NewIEEE()
	err = binary.Write(sum, binary.LittleEndian, snapshot.Heightmap().Values)
	return sum.Sum32(), err
}

func compareRuns(host, device *Run) Check {
	switch {
	case device == nil || !host.Finished || !device.Finished:
		return Check{}
	case host.digest != device.digest:
		return Check{Verdict: Differs}
	}
	return Check{Verdict: Same}
}

func (e *examination) processWatch(w bench.Workload) stopwatch {
	return func(ctx context.Context, engine *sim.Engine) (*Run, error) {
		stage, err := w.Time(ctx, engine, e.Limits.Process)
		return &Run{
			Seconds: stage.Seconds, Updates: stage.Updates, Finished: engine.Progress() == 1, onHost: stage.Backend == "cpu",
		}, err
	}
}

// presetWatch runs it a second time if the first was short, as that one may also have waited for shaders and memory.
func (e *examination) presetWatch(size int) stopwatch {
	return func(ctx context.Context, engine *sim.Engine) (*Run, error) {
		recipe, err := sim.DefaultRecipe().With("terrain.size", fmt.Sprint(size))
		if err != nil {
			return nil, err
		}
		run, err := e.timePreset(ctx, engine, recipe)
		if err == nil && run.Finished && run.Seconds < e.Limits.Process.Seconds() {
			return e.timePreset(ctx, engine, recipe)
		}
		return run, err
	}
}

func (e *examination) timePreset(ctx context.Context, engine *sim.Engine, recipe *sim.Recipe) (*Run, error) {
	start := time.Now()
	if err := engine.Start(recipe, nil); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, e.Limits.Preset)
	defer cancel()
	err := engine.Advance(limited, 1)
	run := &Run{Finished: err == nil}
	if err == nil {
		_, err = engine.Snapshot()
	} else if errors.Is(err, context.DeadlineExceeded) {
		err = ctx.Err()
	}
	run.Seconds = time.Since(start).Seconds()
	for _, stage := range engine.Report().Stages {
		run.Updates += stage.Updates
	}
	return run, err
}
