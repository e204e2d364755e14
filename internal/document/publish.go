package document

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

const (
	showInterval = time.Second / 30 // the least between snapshots of a run
	showRest     = 10               // and at least this many times what one takes to make
	rateInterval = time.Second
)

// display is what the session keeps for the states that it publishes.
type display struct {
	layers   []string      // that the viewport needs
	snapshot *sim.Snapshot // nil if the terrain has changed since the last one
	showAt   time.Time     // before then, a terrain that is changing gets no new snapshot
	showTook time.Duration // to make the latest

	timeline *sim.Timeline // nil if the take has changed
	flags    []Bookmark    // go with the timeline
	derived  *sim.Recipe   // the engine's recipe that the ground's was made from

	rate struct {
		perSecond, seconds float64
		updates            int64
		measured           time.Time
	}
}

// publish tells the readers of State what has changed.
func (s *session) publish() {
	moment := s.playhead()
	s.followRecipe()
	s.followStored()
	s.announce(s.file.path)
	state := &State{
		Low: s.low, High: s.high, Recipe: s.recipe, Base: s.base, Values: s.engine.Values(), Sizes: s.sizes, Plan: s.plan,
		Progress: s.engine.Progress(), Playhead: moment.Progress(), Moment: moment, Timeline: s.describeTake(moment), Bookmarks: s.flags,
		Running: s.running || s.goal != nil && s.still == nil, Scrubbing: s.scrubbing, Recomputing: s.goal != nil && !s.scrubbing,
		Left: s.runLeft(), Rate: s.measureRate(), Estimate: s.engine.Estimate(), Warning: s.warning(), Notes: s.notes,
		Take: s.id, Takes: s.listTakes(), Undo: s.history.past.label(), Redo: s.history.future.label(),
		HistoryBytes: s.history.held, Budget: s.history.budget, Path: s.file.path, Modified: s.modified(), View: s.openedView,
		Choice: cmp.Or(s.options.Engine.Backend, "auto"), Device: s.options.Engine.Device, done: s.done, sighted: s.file.sighted,
	}
	state.Values[recipes.SizeKey] = float64(s.sizes.Output())
	state.Steered = slices.ContainsFunc(state.Timeline.Edits, func(e sim.Edit) bool { return e.At > 0 })
	state.Branches = !s.following && !s.catchingUp && state.Playhead < state.Timeline.End
	state.Against, state.Before = s.comparison()
	if s.job != nil {
		state.Building = new(s.job.Building)
	}
	if s.recording != nil {
		state.Recording, state.Frames = true, s.recording.count
	}
	state.preview, state.exact = s.picture()
	s.followBackend()
	state.Snapshot, state.work, state.view, state.kind, state.Backend = state.preview, s.keep(), s.view, s.kind, s.backend
	s.describeStored(state)
	if built := s.built(); built != nil {
		state.Built, state.Snapshot, state.Notes, state.Backend = true, built.snapshot, built.notes, built.backend
	}
	if s.job != nil {
		state.Backend = cmp.Or(s.job.backend, s.backend)
	}
	isAnswer := s.unanswered && state.Snapshot != s.State().Snapshot
	if isAnswer {
		s.answers, s.unanswered = s.answers+1, false
		if s.awaited {
			s.restUntil = time.Now().Add(s.frameTime())
		}
	}
	state.Answers = s.answers
	s.state.Store(state)
	if isAnswer && s.options.Changed != nil {
		s.options.Changed()
	}
}

// picture returns the preview to show, and whether it is the terrain at the playhead.
func (s *session) picture() (_ *sim.Snapshot, exact bool) {
	if s.still != nil {
		return s.still, false
	}
	if s.held != nil {
		return s.heldPicture(), true
	}
	if changing := s.running || s.goal != nil; changing && s.snapshot == nil && time.Now().Before(s.showAt) {
		return s.State().preview, false
	}
	if s.snapshot == nil && s.goal != nil && s.gesture.onStage && s.engine.Progress() > 0 && !slices.ContainsFunc(s.layers, isMask) {
		// Under a slider, the levels are shown as they are.
		if sketch, err := s.engine.Sketch(sketchSide, s.layers...); err == nil {
			s.showAt = time.Now().Add(4 * showInterval)
			return sketch, false
		}
	}
	if start := time.Now(); s.snapshot == nil {
		if _, err := s.present(); err != nil {
			return s.State().preview, false
		}
		s.showAt = time.Now().Add(s.restAfter(time.Since(start)))
	}
	return s.snapshot, s.goal == nil
}

// restAfter goes by the quicker of the last two snapshots. One alone may be slow for work that is done once, such as drawing all strokes.
func (d *display) restAfter(took time.Duration) time.Duration {
	usual := min(took, d.showTook)
	d.showTook = took
	return max(showInterval, showRest*usual)
}

func isMask(layer string) bool { return !slices.Contains(sim.Layers(), layer) }

// present returns the engine's terrain.
func (s *session) present() (_ *sim.Snapshot, err error) {
	if s.snapshot == nil {
		layers := s.layers
		if s.recording != nil {
			layers = slices.Concat(layers, s.recording.layers)
		}
		s.snapshot, err = s.engine.Snapshot(slices.Compact(slices.Sorted(slices.Values(layers)))...)
	}
	return s.snapshot, err
}

// showWithin brings the next snapshot forward.
func (s *session) showWithin(delay time.Duration) {
	if due := time.Now().Add(delay); due.Before(s.showAt) {
		s.showAt = due
	}
}

// followRecipe gives the ground the values that are in force at the playhead.
func (s *session) followRecipe() {
	if recipe := s.playhead().Recipe(); recipe != s.derived {
		s.derived = recipe
		recipe, _ = recipe.With(recipes.SizeKey, s.recipe.Get(recipes.SizeKey)) // the ground's has had it
		if !slices.Equal(recipe.TOML(), s.recipe.TOML()) {                      // or a scrub would redraw every panel
			s.recipe = recipe
		}
	}
}

func (s *session) describeTake(moment *sim.Checkpoint) sim.Timeline {
	end := head(moment).Progress()
	if s.timeline == nil || math.Ceil(end) > max(math.Ceil(s.timeline.End), 1) {
		s.timeline, s.flags = new(moment.Timeline()), s.listBookmarks(moment)
	}
	s.timeline.End = end
	return *s.timeline
}

// measureRate leaves out the time between steps, so the pace does not affect it.
func (s *session) measureRate() float64 {
	r := &s.rate
	if !s.running && s.goal == nil || s.scrubbing {
		return 0
	}
	if time.Since(r.measured) >= rateInterval && s.engine.Progress() > 0 {
		report, updates := s.engine.Report(), int64(0)
		for _, stage := range report.Stages {
			updates += stage.Updates
		}
		if updates < r.updates || report.Seconds < r.seconds { // the engine has been restored since
			r.updates, r.seconds = 0, 0
		}
		if updates > r.updates && report.Seconds > r.seconds {
			r.perSecond = float64(updates-r.updates) / (report.Seconds - r.seconds)
		}
		r.updates, r.seconds, r.measured = updates, report.Seconds, time.Now()
	}
	return r.perSecond
}
