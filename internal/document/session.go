package document

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// session is all that the loop's goroutine owns.
type session struct {
	*Document
	options  Options
	engine   *sim.Engine
	backend  string // in words
	kind     string // of back end: "cpu" or "gpu"
	fallback string // of the engine, when those two were set

	presetOrigin presetOrigin

	work
	history   history
	stamps    uint64 // handed out so far, to revisions, editions, takes and bookmarks
	gesture   gesture
	recording *recording
	transport
	turns
	seeker
	builder
	display
	saver
	reopener
	wipe wipe

	maskFiles map[string]bool // that have been read on the user's word; a project's own are not, until Reload

	done    uint64
	closing bool
}

// ground is what a take started from, and its settings.
type ground struct {
	recipe    *sim.Recipe // at the playhead, with the output size, where the engine's has the preview's
	base      *sim.Recipe // see State
	sizes     Sizes
	revision  uint64         // tells this take from those before and after any change to its result
	source    *sim.Heightmap // nil for noise
	masks     []sim.Mask
	low, high float64
	notes     string // see State
	rerun     bool   // whether the take is known to be this release's, so that a bookmark from another does not stand for it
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
	s.maskFiles = map[string]bool{}
	s.layers = render.DefaultView().Layers()
	s.lastWrite = make(chan struct{})
	close(s.lastWrite)
	s.lastBuild, s.sizes.Preview = s.lastWrite, cmp.Or(options.Preview, DefaultPreview)
	if err := s.newEngine(options.Engine); err != nil {
		return nil, err
	}
	if err := s.start(options.Recipe, nil, nil); err != nil {
		s.engine.Close()
		return nil, err
	}
	s.base = s.recipe
	s.file.saved = s.edition
	s.say(s.groundNotes()...)
	s.publish()
	s.startAutosave()
	return s, nil
}

func (s *session) stamp() uint64 {
	s.stamps++
	return s.stamps
}

// loop takes turns between commands and steps, so that a stream of either cannot starve the other.
func (s *session) loop() {
	for s.obey(); !s.closing; s.obey() {
		switch _, ready := s.pending(s.goal != nil); {
		case s.resting():
			s.rest()
		case s.goal != nil && !s.scrubbing:
			s.recompute()
		case s.running:
			s.erode()
		case !ready:
			<-s.wake
		}
	}
	s.finishRecording()
	s.cancelBuild()
	<-s.lastWrite
	for c, ok := s.next(math.MaxUint64, false); ok; c, ok = s.next(math.MaxUint64, false) {
		if c.last {
			c.run(s)
		}
	}
	s.engine.Close()
	<-s.lastBuild
	s.stopSaving()
	s.studio.close()
}

// obey runs the commands that have come so far.
func (s *session) obey() {
	last, _ := s.pending(false)
	before := s.done
	for !s.closing {
		c, ok := s.next(last, s.goal != nil)
		if !ok {
			s.scrubbing = s.scrubbing && !c.waits
			break
		}
		if c.awaited { // only the first of a stream is worth a rest
			s.awaited, s.unanswered, s.restUntil = !time.Now().Before(s.restUntil), true, time.Time{}
		}
		c.run(s)
		s.done = c.number
	}
	if s.done != before {
		s.publish()
	}
}

const makingTerrain = "Making the terrain"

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

func (s *session) newEngine(options sim.Options) error {
	engine, err := sim.NewEngine(options)
	if err == nil {
		s.engine, s.options.Engine = engine, options
		s.describeBackend()
	}
	return err
}

func (s *session) describeBackend() {
	report := s.engine.Report()
	s.backend, s.kind, s.fallback = DescribeBackend(report), report.Backend, report.Fallback
}

// followBackend tells of an engine that has left its GPU, or come back to it.
func (s *session) followBackend() {
	if s.engine.Fallback() == s.fallback {
		return
	}
	s.describeBackend()
	if s.fallback != "" {
		s.say(s.fallback)
	}
	s.resetClock()
}

func (s *session) useEngine(options sim.Options) {
	s.busy("Changing the back end")
	now, _ := s.engine.Checkpoint() // the engine has been started
	// A thread has one OpenGL context at a time, so the old engine goes first.
	s.engine.Close()
	if s.failed(s.newEngine(options)) && s.newEngine(s.options.Engine) != nil {
		_ = s.newEngine(sim.Options{Backend: "cpu", Threads: options.Threads}) // it ran with these threads before, and needs nothing else
	}
	if s.board(now) != nil && s.goal == nil {
		s.goal = now
	}
	s.snapshot, s.boarded, s.showAt = nil, false, time.Time{}
	s.resetClock()
	news := []string{"The back end is now the " + s.backend}
	if s.fallback != "" {
		news = append(news, s.fallback)
	}
	s.say(news...)
}

// board puts the engine on a take, as near to the moment as it gets without a step. It fails unless that is the moment itself.
func (s *session) board(moment *sim.Checkpoint) error {
	stopped, stop := context.WithCancel(context.Background())
	stop()
	s.snapshot = nil
	return s.engine.Restore(stopped, moment, s.history.shortcuts()...)
}
