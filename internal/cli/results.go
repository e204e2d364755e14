package cli

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

func (e *erode) draws() bool { return e.relief != "" || e.timelapse.wanted() }

// checkOutputs finds what would stop the writing, before any work is done.
func (e *erode) checkOutputs() error {
	e.out.footprint = footprint{outputs: []string{e.relief, e.report}, film: e.timelapse.film}
	e.timelapse.film.Spare = e.out.isInUse
	if e.relief != "" {
		if err := export.CheckPictureName(e.relief); err != nil {
			return usage(err)
		}
	}
	in3D := !e.picture.TopDown || e.timelapse.film.Turntable
	return cmp.Or(e.out.check(), e.picture.checkUnused(e.Command, e.draws(), in3D, e.out.IsPainted()), e.picture.check(), e.timelapse.check(e.picture))
}

// result is what outlives the engine.
type result struct {
	export.Terrain
	report  sim.Report
	project *project.Project // nil unless the output is one
}

// simulate closes its engine, so that the export can have that memory.
func (e *erode) simulate(usual *sim.Recipe) (*result, error) {
	run, err := e.start(usual, *e.options)
	if err != nil {
		return nil, err
	}
	defer run.close()
	e.noteIdleSets(run.Recipe())
	if e.draws() {
		err = e.picture.aim(run)
	} else if e.out.IsPainted() {
		e.picture.adopt(e.Command, run.Recipe(), run.view())
	}
	if err == nil && e.timelapse.wanted() {
		err = e.timelapse.record(run, e.picture.Shot)
	}
	if err != nil {
		return nil, err
	}
	snapshot, err := run.complete(e.layers()...)
	if err != nil {
		return nil, err
	}
	r := &result{Terrain: export.Terrain{Snapshot: snapshot, Recipe: run.Recipe(), Source: run.Moment().Source()}, report: run.report}
	showsWater := e.relief != "" && e.picture.Show == "water" || slices.Contains(e.out.Maps, "water")
	if showsWater && math.IsInf(r.SeaLevel(), -1) && !slices.ContainsFunc(r.Layer("water"), func(depth float32) bool { return depth > 0 }) {
		note(e.Command, "the water map is empty, as there is no sea and no stage of water; the rivers in pictures are those of the flow map")
	}
	if project.Is(e.out.Path) {
		r.project = run.project(snapshot)
	}
	return r, nil
}

// layers names those that the outputs need.
func (e *erode) layers() []string {
	layers := e.out.Layers()
	if project.Is(e.out.Path) {
		layers = sim.Layers()
	}
	if e.relief != "" {
		layers = slices.Concat(layers, e.picture.Layers())
	}
	return layers
}

func (e *erode) write(r *result) (err error) {
	e.out.Palette = e.picture.Palette
	if r.project != nil {
		err = saveProject(e.Command, e.out.Path, r.project)
	} else {
		err = e.out.write(r.Terrain)
	}
	if err != nil {
		return err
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
	if err := atomicfile.WriteBytes(e.report, append(text, '\n')); err != nil {
		return err
	}
	note(e.Command, "wrote "+e.report+": times and volumes")
	return nil
}
