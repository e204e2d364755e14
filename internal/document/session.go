package document

import (
	"cmp"
	"slices"
	"time"

	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// session is all that the loop's goroutine owns.
type session struct {
	*Document
	options Options
	engine  *sim.Engine
	backend string // in words
	ground
	history   history
	revisions uint64 // so far
	gesture   gesture
	recording *recording
	transport
	builder

	snapshot *sim.Snapshot // nil if the terrain has changed since the last one
	layers   []string      // that the viewport needs. History holds no snapshots, so they cost it nothing
	done     uint64
	closing  bool

	lastWrite chan struct{} // closed when the writes so far are over
}

// ground is what a run started from, and all else that undo restores beside the engine.
type ground struct {
	recipe     *sim.Recipe // with the output size, where the engine's has the preview's
	base       *sim.Recipe // see State
	sizes      Sizes
	revision   uint64         // tells this document from those before and after any edit
	catchingUp bool           // whether the run was started to show a change, and has yet to end
	source     *sim.Heightmap // nil for noise
	masks      []sim.Mask
	low, high  float64
	stale      bool   // see State
	steered    bool   // whether a stage has been changed since the first step
	notes      string // see State
}

// files lists the source, which may be nil, and the images of the masks.
func (g ground) files() []*sim.Heightmap {
	files := []*sim.Heightmap{g.source}
	for _, m := range g.masks {
		files = append(files, m.Image)
	}
	return files
}

func newSession(d *Document, options Options) (s *session, err error) {
	s = &session{Document: d, options: options, history: history{budget: options.Budget}, transport: transport{pace: DefaultPace}}
	s.layers = render.DefaultView().Layers()
	s.lastWrite = make(chan struct{})
	close(s.lastWrite)
	s.lastBuild, s.sizes.Preview = s.lastWrite, DefaultPreview
	if err := s.newEngine(options.Engine.Backend); err != nil {
		return nil, err
	}
	notes, err := s.start(options.Recipe, nil)
	if err != nil {
		s.engine.Close()
		return nil, err
	}
	s.base = s.recipe
	s.say(notes...)
	s.publish()
	return s, nil
}

func (s *session) loop() {
	for !s.closing {
		if c, ok := s.next(); ok {
			if s.gesture.rerun && c.key != s.gesture.key {
				s.endGesture() // no other command may find the engine behind the recipe
			}
			c.run(s)
			s.done = c.number
			s.publish()
		} else if s.running {
			s.erode()
		} else {
			<-s.wake
		}
	}
	s.finishRecording()
	s.cancelBuild()
	s.engine.Close()
	<-s.lastBuild
	<-s.lastWrite
}

// publish tells the readers of State what has changed.
func (s *session) publish() {
	state := &State{
		Low: s.low, High: s.high, Recipe: s.recipe, Base: s.base, Values: s.engine.Values(), Sizes: s.sizes, Plan: s.plan,
		Progress: s.engine.Progress(), Running: s.running, Stale: s.stale, Steered: s.steered, Left: s.runLeft(),
		Estimate: s.engine.Estimate(), Warning: s.warning(), Notes: s.notes,
		Undo: s.history.past.label(), Redo: s.history.future.label(),
		Choice: cmp.Or(s.options.Engine.Backend, "auto"), Backend: s.backend, done: s.done,
	}
	state.Values[SizeKey] = float64(s.sizes.Output())
	if s.job != nil {
		state.Building = new(s.job.Building)
	}
	if s.recording != nil {
		state.Recording, state.Frames = true, s.recording.count
	}
	switch built := s.built(); {
	case built != nil:
		state.Built, state.Snapshot, state.Notes = true, built.snapshot, built.notes
	case s.running && time.Now().Before(s.showAt) && !s.State().Built: // a stream of slider moves must not spend its time on snapshots
		state.Snapshot = s.snapshot
	default:
		start := time.Now()
		state.Snapshot, _ = s.present() // the next step reports a device that has failed
		s.showAt = time.Now().Add(max(showInterval, showRest*time.Since(start)))
	}
	if state.Snapshot == nil {
		state.Snapshot = s.State().Snapshot
	}
	s.state.Store(state)
}

// present returns the terrain as it is now.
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

const restoring, makingTerrain = "Restoring", "Making the terrain"

// busy says what the loop is about to do, until the next publish.
func (s *session) busy(what string) {
	state := *s.State()
	state.Busy = what
	s.state.Store(&state)
}

func (s *session) notify(message Message) {
	if s.options.Notify != nil {
		s.options.Notify(message)
	}
}

// say joins remarks into one message.
func (s *session) say(remarks ...string) {
	if len(remarks) > 0 {
		s.notify(Message{Text: sentences(remarks)})
	}
}

// failed reports an error, if there is one.
func (s *session) failed(err error) bool {
	if err != nil {
		s.notify(Message{Err: err})
	}
	return err != nil
}

func (s *session) newEngine(backend string) error {
	options := s.options.Engine
	options.Backend = backend
	engine, err := sim.NewEngine(options)
	if err == nil {
		s.engine, s.options.Engine.Backend, s.backend = engine, backend, DescribeBackend(engine.Report())
	}
	return err
}

func (s *session) useBackend(name string) {
	s.busy("Changing the back end")
	now := s.mark("")
	// A thread has one OpenGL context at a time, so the old engine goes first.
	s.engine.Close()
	if s.failed(s.newEngine(name)) && s.newEngine(s.options.Engine.Backend) != nil {
		_ = s.newEngine("cpu") // it ran with these threads before, and needs nothing else
	}
	s.restore(now)
	s.resetClock()
	s.say("The back end is now the " + s.backend)
}
