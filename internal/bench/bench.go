// Package bench times each process on each back end, against its plain Go kernel and the memory's bandwidth.
package bench

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/sim"
)

const (
	// A workload is repeated for this long at the usual size or above, and the median run counts.
	repeatFor = 500 * time.Millisecond
	// The plain kernels get no longer than this for a workload.
	plainLimit = 2 * time.Second
)

// Result is what `gully bench --json` prints. Its keys must never change.
type Result struct {
	Size     int       `json:"size"`
	Backends []Backend `json:"backends"`
}

type Backend struct {
	Backend     string    `json:"backend"`
	Device      string    `json:"device"`
	SIMD        string    `json:"simd"`
	Threads     int       `json:"threads"`
	Description string    `json:"-"`
	Bandwidth   float64   `json:"bandwidth_bytes_per_second,omitempty"` // 0 if it could not be measured
	Processes   []Process `json:"processes"`
}

// Process is one workload on one back end.
type Process struct {
	Name           string  `json:"name"`
	Updates        int64   `json:"updates"`
	Seconds        float64 `json:"seconds"`
	Rate           float64 `json:"updates_per_second"`
	PlainRatio     float64 `json:"plain_ratio"` // to the plain Go kernel on one thread
	Bytes          int     `json:"bytes_per_update"`
	BandwidthShare float64 `json:"bandwidth_share,omitempty"`
}

// Run times the back end that options choose, and under "auto" the CPU as well. note is told why a GPU is not used.
func (s *Suite) Run(ctx context.Context, options sim.Options, note func(text string)) (Result, error) {
	if err := s.CheckMemory(); err != nil {
		return Result{}, err
	}
	chosen, err := s.measure(ctx, options, 0, note)
	timings := []timing{chosen}
	if err == nil && chosen.engine.Backend == "gpu" && options.Backend != "gpu" {
		chosen, err = s.measure(ctx, sim.Options{Backend: "cpu", Threads: options.Threads}, 0, note)
		timings = slices.Insert(timings, 0, chosen)
	}
	var plain timing
	if err == nil {
		simd.Without(func() { plain, err = s.measure(ctx, sim.Options{Backend: "cpu", Threads: 1}, plainLimit, note) })
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{Size: s.size}
	for _, t := range timings {
		result.Backends = append(result.Backends, s.compare(t, plain, options.Device))
	}
	return result, nil
}

// CheckMemory refuses a size that the largest workload has no room for.
func (s *Suite) CheckMemory() error {
	var most int64
	for _, w := range s.Workloads {
		forecast, err := sim.Foresee(w.recipe, nil)
		if err != nil {
			return err
		}
		most = max(most, forecast.Bytes(0))
	}
	return memory.CheckBytes(int64(s.size), int64(s.size), most)
}

// timing is a run of each workload on one engine.
type timing struct {
	engine sim.Report
	stages []sim.StageReport
}

func rate(stage sim.StageReport) float64 {
	const tick = 1e-7 // a small workload may end within one of a coarse clock
	return float64(stage.Updates) / max(stage.Seconds, tick)
}

func (s *Suite) compare(t, plain timing, device string) Backend {
	e := t.engine
	b := Backend{
		Backend: e.Backend, Device: e.Device, SIMD: e.SIMD, Threads: e.Threads,
		Description: job.DescribeBackend(e), Processes: []Process{},
	}
	if e.Backend == "gpu" {
		b.Bandwidth = deviceBandwidth(device)
	} else {
		b.Bandwidth = hostBandwidth(e.Threads)
	}
	for i, stage := range t.stages {
		if stage.Backend != e.Backend || stage.Updates == 0 { // it ran on the CPU, or the map is too small for it
			continue
		}
		w := s.Workloads[i]
		p := Process{Name: w.Name, Updates: stage.Updates, Seconds: stage.Seconds, Rate: rate(stage), Bytes: w.traffic}
		p.PlainRatio = p.Rate / rate(plain.stages[i])
		if b.Bandwidth > 0 {
			p.BandwidthShare = p.Rate * float64(p.Bytes) / b.Bandwidth
		}
		b.Processes = append(b.Processes, p)
	}
	return b
}

// measure runs the workloads, each for no longer than limit unless that is 0.
func (s *Suite) measure(ctx context.Context, options sim.Options, limit time.Duration,
	note func(text string)) (t timing, err error) {
	engine, err := sim.NewEngine(options)
	if err != nil {
		return t, err
	}
	defer engine.Close()
	t.engine = engine.Report()
	for _, w := range s.Workloads {
		stage, err := w.Time(ctx, engine, limit)
		if err != nil {
			return t, err
		}
		t.stages = append(t.stages, stage)
	}
	if why := engine.Fallback(); why != "" {
		note(why)
	}
	return t, nil
}

// Time returns the median of a few runs, each for no longer than limit unless that is 0.
func (w Workload) Time(ctx context.Context, engine *sim.Engine, limit time.Duration) (sim.StageReport, error) {
	var runs []sim.StageReport
	for start := time.Now(); len(runs) == 0 || time.Since(start) < w.enough; {
		stage, err := w.run(ctx, engine, limit)
		if err != nil {
			return stage, err
		}
		runs = append(runs, stage)
	}
	slices.SortFunc(runs, func(a, b sim.StageReport) int { return cmp.Compare(rate(a), rate(b)) })
	return runs[len(runs)/2], nil
}

// run reports on the workload's last stage. It goes past the limit until that stage has done something.
func (w Workload) run(ctx context.Context, engine *sim.Engine, limit time.Duration) (sim.StageReport, error) {
	if err := engine.Start(w.recipe, nil); err != nil {
		return sim.StageReport{}, err
	}
	for {
		slice, cancel := context.WithTimeout(ctx, cmp.Or(limit, time.Hour))
		err := engine.Advance(slice, 1)
		cancel()
		if err != nil && (ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded)) {
			return sim.StageReport{}, err
		}
		stages := engine.Report().Stages
		stage := stages[len(stages)-1]
		if err == nil || limit > 0 && stage.Updates > 0 {
			return stage, nil
		}
	}
}
