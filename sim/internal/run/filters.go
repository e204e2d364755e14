package run

import (
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/filter"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/stroke"
	"github.com/gully/gully/sim/internal/terrain"
)

// filters is what the turns of filters have left. Nothing in it is changed in place, as checkpoints share it.
type filters struct {
	// spans are the heights that each stage first met. Its automatic values keep to them, so a build has its preview's.
	spans map[string]grid.Range
	// stayed has the level and the pass in which each stage's work became a part of the ground. It runs in no other.
	stayed map[string]schedule.Position
	finish *finish // nil unless one lies on the terrain
	// spared are the strokes that were made on a finish. The ground under them has kept it, and gets no other.
	spared []*stroke.Stroke
	// detail is the share of the source's finer relief that the filters which stayed have left. It has no values if
	// that is all of it.
	detail grid.Map
}

func (f *filters) bytes() int {
	bytes := ValueBytes * len(f.detail.Values)
	if f.finish != nil {
		bytes += ValueBytes*len(f.finish.under) + f.finish.layers.Bytes()
	}
	return bytes
}

// finish is the work of the filters that end a pass, which is taken off before the ground erodes any further.
type finish struct {
	under   []int32         // the terrain's heights without it
	quantum float64         // of those
	layers  *terrain.Layers // nil unless it has moved them
	anchor  []float32       // the terrain's without it
	strokes int             // how many there were
	stages  []string
}

// filterTurn is the one step of a filter.
type filterTurn struct {
	run     *Run
	done    bool
	updates int64
}

// beginFilter is a filter's Begin. There is nothing to resume.
func (r *Run) beginFilter(process.Inputs, process.Saved) process.Turn { return &filterTurn{run: r} }

func (t *filterTurn) Tune(_ param.Values, stop bool) { t.done = stop }

func (t *filterTurn) Step() {
	if !t.done && t.run.applyFilter() {
		t.updates = int64(t.run.terrain.Columns * t.run.terrain.Rows)
	}
	t.done = true
}

func (t *filterTurn) Share() float64 {
	if t.done {
		return 1
	}
	return 0
}

func (t *filterTurn) Save() process.Saved { return nil }
func (t *filterTurn) Updates() int64      { return t.updates }
func (t *filterTurn) Close()              {}

// applyFilter carries out the filter at the position, and reports whether it has. It does not if its work is in the
// ground already.
func (r *Run) applyFilter() bool {
	f, stage, t := &r.state.filters, r.stage(), r.terrain
	if when, stayed := f.stayed[stage.Name]; stayed && when != r.pass() {
		return false
	}
	rules := &stage.Process.Filter
	in := process.FilterInputs{Terrain: t, Values: maps.Clone(stage.Values), Seed: r.origin().Ground.Seed()}
	if rules.Fit != nil {
		if _, known := f.spans[stage.Name]; !known {
			f.spans = withEntry(f.spans, stage.Name, filter.Span(t))
		}
		rules.Fit(in.Values, f.spans[stage.Name])
	}
	if rules.CutsHollows {
		in.Lakes = r.lakeCover()
	}
	if stage.IsFinish {
		r.extendFinish(stage)
		in.Spared = r.sparedCover()
	} else {
		r.keepFinish()
		f.stayed = withEntry(f.stayed, stage.Name, r.pass())
		in.Detail = r.ownDetail()
	}
	r.reshape(func() { rules.Apply(in) })
	if in.Detail != nil && slices.Min(in.Detail) < 1 {
		f.detail = grid.Map{Width: t.Width, Height: t.Height, Values: in.Detail}
	}
	return true
}

// pass is the position's level and pass alone.
func (r *Run) pass() schedule.Position {
	return schedule.Position{Level: r.Moment.At.Level, Pass: r.Moment.At.Pass}
}

func withEntry[V any](entries map[string]V, name string, value V) map[string]V {
	more := map[string]V{}
	maps.Copy(more, entries)
	more[name] = value
	return more
}

// reshape has a job change the heights in main memory, so that no hold undoes that.
func (r *Run) reshape(job func()) {
	r.beforeReshaping()
	if anchor := r.state.anchor; anchor != nil {
		shape := anchor.Shape(r.terrain)
		job()
		anchor.Move(r.terrain, shape)
	} else {
		job()
	}
	r.afterReshaping()
}

// extendFinish comes before a stage adds its work to the finish.
func (r *Run) extendFinish(stage *schedule.Stage) {
	f := &r.state.filters
	var more finish
	if f.finish != nil {
		more = *f.finish
	} else {
		more = finish{under: slices.Clone(r.terrain.Heights), quantum: r.terrain.Quantum,
			anchor: slices.Clone(r.terrain.Anchor), strokes: len(r.state.marks.Strokes)}
	}
	if stage.Process.Filter.MovesLayers && more.layers == nil {
		more.layers = r.terrain.CopyLayers()
	}
	if !slices.Contains(more.stages, stage.Name) {
		more.stages = append(slices.Clip(more.stages), stage.Name)
	}
	f.finish = &more
}

// keepFinish makes it a part of the ground, as other work is about to be laid over it.
func (r *Run) keepFinish() {
	f := &r.state.filters
	if f.finish == nil {
		return
	}
	for _, stage := range f.finish.stages {
		f.stayed = withEntry(f.stayed, stage, r.pass())
	}
	f.finish = nil
}

// removeFinish comes before another pass or level. Ground that has been sculpted since stays as the artist left it.
func (r *Run) removeFinish() {
	f, t := &r.state.filters, r.terrain
	finish := f.finish
	if finish == nil {
		return
	}
	f.finish = nil
	r.cancel = cancellation{} // as this leaves a trace
	r.dropLimits()
	r.state.lakes.lift(t)
	t.MoveTo(nil)
	for _, s := range r.state.marks.Strokes[finish.strokes:] {
		if s.MovesGround() {
			f.spared = append(slices.Clip(f.spared), s)
		}
	}
	spared := r.sparedCover()
	rule := func(y int, goals terrain.Goals) {
		for x, units := range finish.under[t.Index(0, y):][:t.Columns] {
			goals.Units[x], goals.Rises[x] = t.SplitHeight(float64(units)*finish.quantum, math.RoundToEven)
			if spared != nil {
				east, south := t.Position(t.Index(x, y))
				goals.Shares[x] -= spared[min(max(south, 0), t.Height-1)*t.Width+min(max(east, 0), t.Width-1)]
			}
		}
	}
	r.reshape(func() { t.Reshape(func() terrain.RowRule { return rule }) })
	if len(r.state.marks.Strokes) == finish.strokes { // as moving it there and back has rounded it
		copy(t.Anchor, finish.anchor)
	}
	if finish.layers != nil {
		t.SetLayers(finish.layers)
	}
}

// sparedCover is 1 under the spared strokes, and fades out around them. It is nil if there are none.
func (r *Run) sparedCover() []float32 {
	const (
		reach  = 0.004 // of the map: two cells of a preview, over which the next levels spread a stroke
		fading = 0.02
	)
	if len(r.state.filters.spared) == 0 {
		return nil
	}
	level := r.state.present.Map
	canvas := r.painter().Canvas(level)
	plane := brush.Plane{Width: level.Width, Values: make([]float32, len(level.Values))}
	blank := brush.Plane{Width: level.Width, Values: make([]float32, len(level.Values))}
	for _, s := range r.state.filters.spared {
		for d := range s.BrushDabs {
			d.Radius += reach + fading
			d.Falloff = fading / d.Radius
			d.Strength = 0
			patch := canvas.PaintMask(plane, d, false)
			d.Strength = 1
			// A sum of many dabs would have a hard edge.
			for i, white := range canvas.PaintMask(blank, d, false).Values {
				patch.Values[i] = max(patch.Values[i], white)
			}
			canvas.Write(plane, patch)
		}
	}
	return plane.Values
}

// lakeCover is 1 within the outlines of the layout's lakes. It is nil if there are none.
func (r *Run) lakeCover() (all []float32) {
	g := r.levelGrid()
	for _, s := range r.Moment.Recipe.Layout() {
		if s.Kind != layout.Lake || !s.Enabled() {
			continue
		}
		if all == nil {
			all = make([]float32, g.Width*g.Height)
		}
		for i, white := range s.Object().Cover(g) {
			all[i] = max(all[i], white)
		}
	}
	return all
}

// sourceDetail is the share of the source's finer relief that the next level may put back, on the terrain's grid. It is
// nil if that is all of it, and must not be changed.
func (r *Run) sourceDetail() []float32 {
	detail := r.state.filters.detail
	if detail.Values == nil || detail.Width == r.terrain.Width {
		return detail.Values
	}
	border := grid.Extend
	if r.origin().Ground.Wraps() {
		border = grid.Repeat
	}
	return detail.Resample(r.terrain.Width, r.terrain.Height, float64(detail.Width), float64(detail.Height),
		border, r.pool())
}

// ownDetail is a sourceDetail for a filter to change. It is nil without a pyramid.
func (r *Run) ownDetail() []float32 {
	if r.state.anchor == nil {
		return nil
	}
	if detail := r.sourceDetail(); detail != nil {
		return slices.Clone(detail)
	}
	return slices.Repeat([]float32{1}, r.terrain.Width*r.terrain.Height)
}

// wasReshaped reports whether a stroke, or a filter that stays, has changed a level, so that its rivers may have moved.
func (r *Run) wasReshaped(level int) bool {
	for _, when := range r.state.filters.stayed {
		if when.Level == level {
			return true
		}
	}
	return r.state.marks.WasPainted(level)
}

// AddFilterValues adds the automatic values that follow from the heights, by their full keys. Until a filter has run,
// they are those for the uneroded ground.
func (r *Run) AddFilterValues(all map[string]float64) {
	for _, stage := range r.Moment.Schedule[0].Stages() {
		fit := stage.Process.Filter.Fit
		if fit == nil {
			continue
		}
		span, known := r.state.filters.spans[stage.Name]
		if !known {
			span = r.state.present.Map.Range()
			span.Low = min(max(span.Low, r.origin().Ground.Sea()), span.High)
		}
		values := maps.Clone(stage.Usual)
		fit(values, span)
		for key, value := range values {
			all[stage.Name+"."+key] = value
		}
	}
}
