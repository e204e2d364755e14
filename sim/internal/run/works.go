package run

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/layout/earthwork"
	"github.com/gully/gully/sim/internal/layout/waterway"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/schedule"
)

// worksCache keeps what has been decided until the survey or the recipe changes.
type worksCache struct {
	site   *site
	recipe *recipe.Recipe // that works are for; it can be swapped with no new revision
	works  *Works
	notes  []string // of the search for the roads' ways
	tally  tally
}

// Works is what was decided about the pads, roads, rivers and lakes. It never changes.
type Works struct {
	// Survey has no pool. A large one is reduced, and without any works it has no heights.
	Survey earthwork.Survey
	// Cell is that of the survey at the end of the run, in metres.
	Cell float64
	// Objects are the pads and roads, and a road that finds its own way has the points that it found.
	Objects []layout.Object
	Plan    *earthwork.Plan
	// Waterways is nil without any works, and Length, the map's from north to south, is then 0.
	Waterways *waterway.Plan
	Length    float64
}

func isWork(s recipe.Section) bool {
	return s.Kind == layout.River || s.Kind == layout.Lake || s.Kind == layout.Pad || s.Kind == layout.Road
}

// hasWorks reports whether any is shown.
func (r *Run) hasWorks() bool {
	return slices.ContainsFunc(r.Moment.Recipe.Layout(), func(s recipe.Section) bool { return isWork(s) && s.Enabled() })
}

// planWorks decides the works on the survey as it is now.
func (r *Run) planWorks() (*site, *Works) {
	s, c := r.site(), &r.works
	if c.works == nil || c.recipe != r.Moment.Recipe {
		w := &Works{Cell: r.surveyCell(), Plan: &earthwork.Plan{}, Waterways: s.waterways, Length: s.grid.Size.South}
		c.notes = nil
		if objects := layout.OfKind(r.Moment.Recipe.Objects(), layout.Pad, layout.Road); len(objects) > 0 {
			survey := s.withWaterways()
			w.Objects, c.notes = s.findWays(objects)
			w.Plan = earthwork.New(w.Objects, survey)
			w.Survey = reduced(survey)
		}
		c.works, c.recipe = w, r.Moment.Recipe
	}
	return s, c.works
}

// layWorks lays the rivers, lakes, pads and roads on maps of any level.
func (r *Run) layWorks(m *Maps) {
	if !r.hasWorks() {
		r.works = worksCache{}
		m.Works = &Works{Cell: r.surveyCell(), Plan: &earthwork.Plan{}}
		return
	}
	s, works := r.planWorks()
	m.Works = works
	if r.Moment.At == schedule.Start { // when they are the uneroded ground's own; all the layers are new
		m.Heights.Values = slices.Clone(m.Heights.Values)
	}
	isFinished := r.isFinished()
	var before float64
	if isFinished {
		before = r.sum(m.Heights)
	}
	r.layPlanned(m, s, works)
	if isFinished {
		r.works.tally = r.newTally(m.Heights, before)
	}
}

// layPlanned changes the maps in place.
func (r *Run) layPlanned(m *Maps, s *site, works *Works) {
	g := r.gridOf(m.Heights)
	if !s.waterways.IsEmpty() {
		s.layWaterways(g, [3][]float32{m.Heights.Values, m.NeedWater(), m.Layers[field.Flow.Name]})
	}
	if works.Plan.IsUnderTheSea() {
		m.NeedWater()
	}
	on := earthwork.Maps{Grid: g, Heights: m.Heights.Values, Water: m.Layers[field.Water.Name]}
	for _, f := range []*field.Field{field.Sediment, field.Wear, field.Deposit, field.Flow, field.Debris, field.Snow, field.Ice} {
		if layer := m.Layers[f.Name]; layer != nil {
			on.Traces = append(on.Traces, layer)
		}
	}
	works.Plan.Lay(on)
	m.Span = m.Heights.Range()
}

// isFinished reports whether the run is at the end of a pass on its last level.
func (r *Run) isFinished() bool {
	m := &r.Moment
	return m.At != schedule.Start && m.Schedule.IsLast(m.At) && m.Schedule.EndsPass(m.At)
}

// tally is what the works have done to a finished terrain.
type tally struct {
	revision  int
	recipe    *recipe.Recipe
	added     float64 // in m³
	cut, fill float64 // the largest, from the uneroded ground
}

// newTally takes the heights with the works, and their sum without.
func (r *Run) newTally(heights grid.Map, before float64) tally {
	t := tally{revision: r.revision, recipe: r.Moment.Recipe}
	t.added = (r.sum(heights) - before) * heights.CellSize * heights.CellSize
	uneroded := r.paintedPresent().Values
	spans := make([]grid.Range, r.pool().Size())
	r.pool().Rows(len(uneroded), 1, func(part, from, to int) {
		var low, high float32
		for i, was := range uneroded[from:to] {
			if change := heights.Values[from+i] - was; change < low {
				low = change
			} else if change > high {
				high = change
			}
		}
		spans[part] = grid.Range{Low: float64(low), High: float64(high)}
	})
	for _, span := range spans {
		t.cut, t.fill = max(t.cut, -span.Low), max(t.fill, span.High)
	}
	return t
}

// sum adds heights up row by row, which gives the same bits on any number of threads.
func (r *Run) sum(heights grid.Map) (total float64) {
	rows := make([]float64, heights.Height)
	r.pool().Rows(heights.Height, heights.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			var sum float64
			for _, height := range heights.Values[y*heights.Width:][:heights.Width] {
				sum += float64(height)
			}
			rows[y] = sum
		}
	})
	for _, row := range rows {
		total += row
	}
	return total
}

// finishedTally returns the tally, if the run is finished and has works. A snapshot has usually left it.
func (r *Run) finishedTally() (_ tally, found bool) {
	if !r.isFinished() || !r.hasWorks() {
		return tally{}, false
	}
	if t := r.works.tally; t.revision != r.revision || t.recipe != r.Moment.Recipe {
		r.LevelMaps(nil)
	}
	return r.works.tally, true
}

// AddWorksValues adds those of the works, with the heights of the lakes and the pads as they are decided now.
func (r *Run) AddWorksValues(values map[string]float64) {
	for _, s := range r.Moment.Recipe.Layout() {
		for key, value := range s.Values {
			if isWork(s) {
				values[s.Name+"."+key] = value
			}
		}
	}
	if r.hasWorks() {
		s, works := r.planWorks()
		maps.Copy(values, s.waterways.Values())
		maps.Copy(values, works.Plan.Values())
	}
}

// WorksNotes says where a work could not do as it was asked. That is not known until the survey is final.
func (r *Run) WorksNotes() []string {
	if !r.hasWorks() || !r.isSurveyFinal() {
		return nil
	}
	s, works := r.planWorks()
	return fewNotes(slices.Concat(r.waterwayNotes(s.waterways), r.works.notes, works.Plan.Notes()))
}

// layoutNotes names the works that lie off the map, and ends with WorksNotes.
func (r *Run) layoutNotes() (notes []string) {
	g := r.levelGrid()
	site := layout.Box{Max: g.Size}
	if g.Wrap {
		site = layout.Box{Min: g.Size.Times(-1), Max: g.Size.Times(2)}
	}
	for _, o := range layout.OfKind(r.Moment.Recipe.Objects(), layout.Pad, layout.Road, layout.River, layout.Lake) {
		path, _ := o.Path()
		isOn := o.Kind.Shape == layout.Outline && path.Contains(site.Centre())
		around := site.Grown(o.Values["width"] / 2)
		path.EachSegmentIn(around, func(i int) {
			isOn = isOn || layout.BoxAround(path.Points[i:i+2]...).Overlaps(around)
		})
		if !isOn {
			notes = append(notes, fmt.Sprintf("%s lies off the map, which reaches %.6g m east and %.6g m south; "+
				"move its points there", o.Name, g.Size.East, g.Size.South))
		}
	}
	return append(fewNotes(notes), r.WorksNotes()...)
}

// fewNotes cuts short a list that nobody would read.
func fewNotes(notes []string) []string {
	const most = 8
	if len(notes) <= most {
		return notes
	}
	return append(notes[:most-1], fmt.Sprintf("there are %d more such notes on the layout", len(notes)-most+1))
}
