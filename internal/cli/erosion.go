package cli

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// erosion is an engine on a command's run.
type erosion struct {
	*sim.Engine
	command *cobra.Command
	replay  *replay // nil unless the input is a project
	bar     *bar
	report  sim.Report // of the complete run
}

// start returns a run at its beginning, which must be closed. usual is its recipe, unless a file holds one; nil lets the source choose a preset.
func (in *input) start(usual *sim.Recipe, options sim.Options) (e *erosion, err error) {
	e = (&erosion{command: in.Command})
	if !project.Is(in.path) {
		e.Engine, err = in.startRecipe(usual, options)
	} else if e.replay, err = in.openReplay(); err == nil {
		e.Engine, err = e.replay.start(options)
	}
	if err != nil {
		return nil, err
	}
	e.bar = newBar(in.Command, e.Fallback())
	return e, nil
}

func (in *input) startRecipe(usual *sim.Recipe, options sim.Options) (*sim.Engine, error) {
	recipe, source, err := in.open(usual, in.change)
	if err != nil {
		return nil, err
	}
	masks, remarks, err := recipes.LoadMasks(recipe, source)
	if err != nil {
		return nil, err
	}
	in.remarks = append(in.remarks, remarks...)
	if recipe, err = in.to.fit(recipe, source, masks); err != nil {
		return nil, err
	}
	forecast, err := sim.Foresee(recipe, source, masks...)
	if err == nil {
		err = makeRoom(forecast.Width, forecast.Height, forecast.Bytes(0))
	}
	if err != nil {
		return nil, err
	}
	engine, err := sim.NewEngine(options)
	if err != nil {
		return nil, err
	}
	if err := engine.Start(recipe, source, masks...); err != nil {
		engine.Close()
		return nil, err
	}
	note(in.Command, slices.Concat(in.remarks, engine.Notes())...)
	return engine, nil
}

// view is that of the project, if the input is one that has a view.
func (e *erosion) view() *render.View {
	if e.replay == nil {
		return nil
	}
	return e.replay.project.View
}

// end is the progress at which the run stops.
func (e *erosion) end() float64 {
	if e.replay == nil {
		return 1
	}
	return e.replay.end()
}

// complete goes on to the result, and returns it with those layers.
func (e *erosion) complete(layers ...string) (snapshot *sim.Snapshot, err error) {
	if e.replay == nil {
		err = e.bar.advance(e.Engine, 1)
	} else {
		err = e.replay.complete(e.Engine, e.bar)
	}
	e.bar.close()
	if err != nil {
		return nil, err
	}
	runtime.GC() // the snapshot takes the place of the last stage's scratch memory
	snapshot, err = e.Snapshot(layers...)
	if err != nil {
		return nil, err
	}
	e.report = e.Report()
	e.bar.noteFallback(e.Engine) // the GPU can still fail when the result is read
	note(e.command, fmt.Sprintf("eroded in %.2f s on the %s", e.report.Seconds, document.DescribeBackend(e.report)))
	if e.Moment().Source() != nil {
		note(e.command, document.DescribeChange(e.report))
	}
	for _, stage := range e.report.Stages {
		note(e.command, stage.Notes...)
	}
	return snapshot, nil
}

func (e *erosion) close() {
	e.bar.close()
	e.Close()
}
