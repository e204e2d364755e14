package job

import (
	"context"
	"fmt"
	"slices"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// Job is a Spec that has been started. Like its engine, it belongs to the goroutine that started it.
type Job struct {
	Run  *Run
	View *render.View // of the project, if the input is one that has a view
	End  float64      // the progress at which the run stops

	spec   *Spec
	replay *replay // nil unless the input is a project
}

// Start opens the files, checks the outputs and the memory, and returns a job at the beginning of its run.
func (s *Spec) Start(ctx context.Context) (*Job, error) {
	if project.Is(s.Path) {
		return s.startProject(ctx)
	}
	err := s.readRecipe()
	if err != nil {
		return nil, err
	}
	var in Input
	if s.Preset == nil && (s.file == nil || !s.file.HasStages) {
		in, err = s.openWithSuitedPreset()
	} else {
		in, err = s.open(s.Preset, s.change)
	}
	if err != nil {
		return nil, err
	}
	if in.Masks, err = s.loadMasks(in); err != nil {
		return nil, err
	}
	if in, err = s.fit(in); err != nil {
		return nil, err
	}
	return s.newJob(in, nil, in.start)
}

func (s *Spec) loadMasks(in Input) ([]sim.Mask, error) {
	masks, remarks, err := in.LoadMasks(s.Gate)
	s.remarks = append(s.remarks, remarks...)
	return masks, err
}

// newJob makes an engine if there is memory for the input and the strokes of take, which may be nil, and starts it.
func (s *Spec) newJob(in Input, take *sim.Checkpoint, start func(*sim.Engine) error) (*Job, error) {
	forecast, err := in.Forecast()
	if err == nil {
		err = claimMemory(forecast, runBytes(forecast, 0, take))
	}
	if err != nil {
		return nil, err
	}
	run, err := newRun(s.Engine, start)
	if err != nil {
		return nil, err
	}
	s.Watcher.Note(slices.Concat(s.remarks, run.Engine.Notes())...)
	run.fallback = run.Engine.Fallback() // which was among the notes
	run.OnProgress = s.Watcher.Progress
	run.OnFallback = func(report sim.Report) { s.Watcher.Note(report.Fallback) }
	return &Job{Run: run, End: 1, spec: s}, nil
}

// Finish runs to the end, tells the user how that went, and returns the result with those layers.
func (j *Job) Finish(ctx context.Context, layers ...string) (*Result, error) {
	var err error
	if j.replay == nil {
		j.Run.Engine.ExpectOnly(j.withMaskLayers(layers)...)
		err = j.Run.Advance(ctx, j.End)
	} else {
		err = j.replay.finish(ctx, j.Run)
	}
	if err != nil {
		return nil, err
	}
	result, err := j.Run.Result(j.withMaskLayers(layers)...)
	if err != nil {
		return nil, err
	}
	report := result.Report
	j.spec.Watcher.Note(fmt.Sprintf("eroded in %.2f s on the %s", report.Seconds, DescribeBackend(report)))
	if result.Terrain.Source != nil {
		j.spec.Watcher.Note(DescribeChange(report))
	}
	for _, stage := range report.Stages {
		j.spec.Watcher.Note(stage.Notes...)
	}
	j.spec.Watcher.Note(report.Notes...)
	return result, nil
}

// withMaskLayers adds the layers that the exported masks are judged on.
func (j *Job) withMaskLayers(layers []string) []string {
	return slices.Concat(layers, j.Run.Engine.Moment().MaskLayers(j.spec.Output.Request.WantedMasks()...))
}

// Close frees the engine, and takes the progress off the screen.
func (j *Job) Close() {
	j.spec.Watcher.Note()
	j.Run.Engine.Close()
}
