package run

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/layout/earthwork"
	"github.com/gully/gully/sim/internal/layout/waterway"
	"github.com/gully/gully/sim/internal/paint"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/schedule"
)

// survey is the ground of the preview's level as the run left it, and has no values until then. The works are decided
// on it alone, so a preview and its builds agree. It is kept also without any, as they can be added to a finished run.
type survey = paint.Uneroded

// surveyBeforeRefining returns the survey for the level whose start the position is. The terrain is still the coarser.
func (r *Run) surveyBeforeRefining() survey {
	if r.Moment.At.Level != r.Moment.Schedule.PreviewLevel()+1 {
		return r.state.survey
	}
	return r.painter().AsPainted(r.presentHeights())
}

func (r *Run) presentHeights() grid.Map {
	t := r.terrain
	if r.Moment.At == schedule.Start && len(r.state.marks.Strokes) > 0 { // the terrain gets them with the first step
		return r.paintedPresent()
	}
	return grid.Map{Width: t.Width, Height: t.Height, Values: r.surface(nil), CellSize: t.CellSize}
}

// isSurveyFinal reports whether no more erosion will change the survey, unless the run is extended.
func (r *Run) isSurveyFinal() bool {
	m := &r.Moment
	level := m.Schedule.PreviewLevel()
	return m.At.Level > level || m.At.Level == level && m.Schedule.EndsPass(m.At)
}

// surveyCell is the size of the final survey's cells, in metres.
func (r *Run) surveyCell() float64 {
	o := r.origin()
	return o.Ground.CellSize(o.Sizes[r.Moment.Schedule.PreviewLevel()])
}

func (r *Run) gridOf(m grid.Map) layout.Grid {
	return r.origin().Ground.Grid(pyramid.Size{Width: m.Width, Height: m.Height}, r.pool())
}

// site is a survey with the waterways that are planned on it.
type site struct {
	grid      layout.Grid
	heights   []float32 // never changed in place
	sea       float64
	isFinal   bool
	revision  int
	waterways *waterway.Plan
	// These are the latest small maps of layWaterways, before and after. They are never changed in place.
	unlaid, laid [3][]float32

	// These are filled in for pads and roads.
	survey earthwork.Survey // with the waterways laid
	water  []float32
	ways   map[string][]layout.Knot // that roads have found, by all that they depend on
}

// site returns that of the survey, or until there is one of the present terrain.
func (r *Run) site() *site {
	s := r.works.site
	var heights grid.Map
	switch {
	case r.state.survey.Map.Values != nil:
		heights = r.painter().PaintPending(&r.state.survey)
		if s != nil && &s.heights[0] == &heights.Values[0] {
			return s
		}
	case s != nil && s.revision == r.revision && s.isFinal == r.isSurveyFinal():
		return s
	default:
		r.works = worksCache{} // so that the old heights can be freed while the new ones are made
		heights = r.presentHeights()
	}
	s = &site{sea: r.origin().Ground.Sea()}
	isShared := r.samples.isFor(r.origin()) && len(heights.Values) <= keptCells
	kept := r.samples.site
	if isShared && kept != nil && kept.sea == s.sea && slices.Equal(kept.heights, heights.Values) {
		*s = *kept
	}
	s.grid, s.heights, s.isFinal, s.revision = r.gridOf(heights), heights.Values, r.isSurveyFinal(), r.revision
	s.survey.Grid = s.grid
	if s.waterways == nil {
		s.waterways = r.origin().Ground.Waterways().Plan(s.grid, s.heights, s.sea)
	}
	if isShared {
		r.samples.site = s
	}
	r.works = worksCache{site: s}
	return s
}

// layWaterways lays them on heights, water and flow, of which the last may be nil. Small maps that are the same as the
// last time are only copied.
func (s *site) layWaterways(g layout.Grid, maps [3][]float32) {
	isSame := slices.EqualFunc(s.unlaid[:], maps[:], slices.Equal)
	clone := func() (copies [3][]float32) {
		for i, values := range maps {
			copies[i] = slices.Clone(values)
		}
		return copies
	}
	switch {
	case isSame:
		for i, values := range s.laid {
			copy(maps[i], values)
		}
	case s.isFinal && len(maps[0]) <= keptCells:
		unlaid := clone()
		s.waterways.Lay(g, maps[0], maps[1], maps[2])
		s.unlaid, s.laid = unlaid, clone()
	default:
		s.waterways.Lay(g, maps[0], maps[1], maps[2])
	}
}

// withWaterways returns what pads and roads are planned on.
func (s *site) withWaterways() earthwork.Survey {
	if s.survey.Heights != nil {
		return s.survey
	}
	s.survey = earthwork.Survey{Grid: s.grid, Heights: s.heights, Sea: s.sea}
	if s.waterways.IsEmpty() {
		return s.survey
	}
	s.survey.Heights, s.water = slices.Clone(s.heights), make([]float32, len(s.heights))
	s.waterways.Lay(s.grid, s.survey.Heights, s.water, nil)
	for _, l := range s.waterways.Lakes {
		const leeway = 0.01 // of a cell, and works keep more than a cell from the water
		shore := l.Shore.Simplified(leeway * min(s.grid.Step().East, l.Shore.Length()/8))
		s.survey.Waters = append(s.survey.Waters, earthwork.NewLake(l.Name, shore, l.Level))
	}
	for _, r := range s.waterways.Rivers {
		s.survey.Waters = append(s.survey.Waters, earthwork.NewRiver(r.Name, r.Line, r.Widths, r.Surface, r.Bed))
	}
	return s.survey
}

// reduced returns a survey that a snapshot can keep at little cost, and use on any goroutine.
func reduced(s earthwork.Survey) earthwork.Survey {
	const largest = 1024
	whole := Maps{Heights: grid.Map{Width: s.Grid.Width, Height: s.Grid.Height, Values: s.Heights}}
	small := whole.Reduced(largest).Heights
	s.Grid.Width, s.Grid.Height, s.Grid.Pool = small.Width, small.Height, nil
	s.Heights = small.Values
	return s
}
