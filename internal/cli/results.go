package cli

import (
	"cmp"
	"encoding/json"
	"runtime"
	"slices"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

func (e *erode) draws() bool { return e.relief != "" || e.timelapse.wanted() }

func (e *erode) checkOutputs() error {
	if err := cmp.Or(e.timelapse.check(e.picture), e.out.check()); err != nil {
		return err
	}
	switch {
	case e.relief != "":
		if err := export.CheckPictureName(e.relief); err != nil {
			return usage(err)
		}
	case !e.draws():
		if err := e.picture.checkUnused(e.Command, e.out.IsPainted()); err != nil {
			return err
		}
	}
	if err := e.picture.check(); err != nil {
		return err
	}
	e.out.others = append(e.timelapse.files(), e.relief, e.report)
	return nil
}

// result is what outlives the engine.
type result struct {
	export.Terrain
	report sim.Report
}

// collect also saves a project, which needs the engine.
func (e *erode) collect(engine *sim.Engine, from *replay) (*result, error) {
	layers := e.out.Layers()
	if e.relief != "" {
		layers = slices.Concat(layers, e.picture.Layers())
	}
	runtime.GC() // the snapshot takes the place of the last stage's scratch memory
	snapshot, err := engine.Snapshot(layers...)
	if err != nil {
		return nil, err
	}
	r := &result{export.Terrain{Snapshot: snapshot, Recipe: engine.Recipe(), Source: engine.Moment().Source()}, engine.Report()}
	note(e.Command, describeRun(r.report))
	for _, stage := range r.report.Stages {
		note(e.Command, stage.Notes...)
	}
	if water := r.Layer("water"); slices.Contains(layers, "water") && (e.picture.Show == "water" || slices.Contains(e.out.Maps, "water")) && slices.Max(water) == 0 {
		note(e.Command, "the water map is empty, as there is no sea and no stage of water; the rivers in pictures are those of the flow map")
	}
	if project.Is(e.out.Path) {
		err = saveProject(e.Command, e.out.Path, engine, from)
	}
	return r, err
}

func (e *erode) write(r *result) error {
	runtime.GC() // of the engine
	if e.out.Palette = e.picture.Palette; !project.Is(e.out.Path) {
		if err := e.out.write(r.Terrain); err != nil {
			return err
		}
	}
	if e.relief != "" {
		if err := e.picture.write(e.Command, e.relief, r.Snapshot); err != nil {
			return err
		}
	}
	if e.report == "" {
		return nil
	}
	text, err := json.MarshalIndent(r.report, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(e.report, append(text, '\n'))
}
