package run

type (
	survey     struct{}
	worksCache struct{}
)

// surveyBeforeRefining returns the survey for the level whose start the position is. The terrain is still the coarser.
func (r *Run) surveyBeforeRefining() survey { return r.state.survey }

// layWorks lays the rivers, lakes, pads and roads on maps of any level. Their values may be shared.
func (r *Run) layWorks(m *Maps) {}

func (r *Run) layoutNotes() []string { return nil }
