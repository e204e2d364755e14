// Package document is the terrain that the editor has open: a background loop that erodes it, its takes, its history and its files.
//
// Methods queue commands and return at once. Their effects show in [Document.State], and their failures as messages.
package document

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

const (
	// DefaultPace is how long a run takes to watch.
	DefaultPace = 20 * time.Second
	// DefaultBudget is the bytes that history may hold.
	DefaultBudget = 1 << 30
	// DefaultAutosave is the time between autosaves.
	DefaultAutosave = 10 * time.Second
)

// Options set a document up.
type Options struct {
	Engine        sim.Options
	Recipe        *sim.Recipe   // of noise, to start with; nil for the default
	Preview       int           // one of PreviewSizes; 0 for DefaultPreview
	Budget        int           // 0 for DefaultBudget, or less if memory is short
	Recovery      string        // the folder for autosaves; "" for none
	AutosaveEvery time.Duration // 0 for DefaultAutosave
	Memory        func() int64  // the bytes that are available, or 0 if that is not known; nil asks the system
	Changed       func()        // called from the loop when there is a new state to show at once; must not wait; may be nil
	Notify        func(Message) // called from background goroutines; must not wait
}

// Document may be used from any goroutine.
type Document struct {
	studio   studio
	exports  exports
	autosave *project.Autosave // nil if there is none; set before New returns

	state atomic.Pointer[State]
	wake  chan struct{}
	ended chan struct{}

	draftTime   atomic.Int64 // see NoteDraft
	cameraMoved atomic.Pointer[time.Time]

	mutex sync.Mutex
	queue []command
	sent  uint64
	hurry context.CancelFunc // of the steps that are being taken, if they may be given up
}

// command is one request to the loop.
type command struct {
	run     func(s *session)
	number  uint64
	key     string      // if set, the command replaces one with the same key that is last in the queue
	stroke  *sim.Stroke // that run paints. Until then, more dabs of the same brush join it
	waits   bool        // until the engine has reached the playhead
	halts   bool        // whether it does away with the commands that are waiting
	awaited bool        // whether the artist is waiting to see what it does
	urgent  bool        // whether a long step is given up for it
	last    bool        // whether it runs even after Close
}

// New starts a document on noise. It fails only if the back end that was asked for cannot run.
func New(options Options) (*Document, error) {
	options.Recipe = cmp.Or(options.Recipe, sim.DefaultRecipe())
	options.Budget = cmp.Or(options.Budget, usualBudget(memory.Available()))
	if options.Memory == nil {
		options.Memory = memory.Available
	}
	d := &Document{wake: make(chan struct{}, 1), ended: make(chan struct{})}
	ready := make(chan error)
	go func() {
		defer close(d.ended)
		defer crash.Guard()
		s, err := newSession(d, options)
		ready <- err
		if err == nil {
			s.loop()
		}
	}()
	if err := <-ready; err != nil {
		return nil, err
	}
	return d, nil
}

// State returns the latest state.
func (d *Document) State() *State { return d.state.Load() }

// Settled returns the latest state, and whether every command so far has had its effect on it.
func (d *Document) Settled() (*State, bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	state := d.State()
	return state, state.done == d.sent
}

func (d *Document) send(c command) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.sent++
	c.number = d.sent
	if last := len(d.queue) - 1; last >= 0 && (c.key != "" && d.queue[last].key == c.key || joinStrokes(d.queue[last].stroke, c.stroke)) {
		d.queue = d.queue[:last]
	}
	d.queue = append(d.queue, c)
	if d.hurry != nil && (c.urgent || c.halts) {
		d.hurry()
	}
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

func (d *Document) do(run func(s *session)) { d.send(command{run: run}) }

// atOnce is do for what the artist is waiting to see.
func (d *Document) atOnce(key string, run func(s *session)) {
	d.send(command{key: key, run: run, awaited: true, urgent: true})
}

// onTerrain is do for what needs the terrain at the playhead.
func (d *Document) onTerrain(run func(s *session)) { d.send(command{run: run, waits: true}) }

// next takes the first command that is no newer than last. While the engine is behind, one that waits holds up the rest,
// unless one of those halts.
func (d *Document) next(last uint64, behind bool) (c command, ok bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if len(d.queue) == 0 || d.queue[0].number > last {
		return c, false
	}
	if c = d.queue[0]; c.waits && behind {
		if !slices.ContainsFunc(d.queue, func(c command) bool { return c.halts }) {
			return c, false
		}
		c.run = func(s *session) { s.say("what was waiting for the terrain has been cancelled") }
	}
	d.queue = d.queue[1:]
	return c, true
}

// pending returns the number of the newest command, and whether one is there to be taken.
func (d *Document) pending(behind bool) (last uint64, ready bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.sent, len(d.queue) > 0 && (!behind || !d.queue[0].waits || slices.ContainsFunc(d.queue, func(c command) bool { return c.halts }))
}

// SetPace spreads a whole run over that time; 0 is full speed. It never changes the result.
func (d *Document) SetPace(pace time.Duration) {
	d.send(command{key: "pace", run: func(s *session) {
		s.pace = pace
		s.resetClock()
	}})
}

// ShowLayers gives the snapshots of later states those layers, in place of the default view's.
func (d *Document) ShowLayers(names []string) {
	d.send(command{key: "layers", run: func(s *session) { s.layers, s.snapshot, s.showAt = names, nil, time.Time{} }})
}

// UseBackend moves the run, as it stands, to "auto", "cpu" or "gpu".
func (d *Document) UseBackend(name string) {
	d.do(func(s *session) {
		options := s.options.Engine
		options.Backend = name
		s.useEngine(options)
	})
}

// UseDevice is UseBackend for the choice of a GPU, as in sim.Options.
func (d *Document) UseDevice(choice string) {
	d.do(func(s *session) {
		options := s.options.Engine
		options.Device = choice
		s.useEngine(options)
	})
}

// Close stops the loop, and returns once all files are on disk. Unsaved work is kept for recovery, unless Discard came first.
func (d *Document) Close() {
	d.do(func(s *session) { s.closing = true })
	<-d.ended
}
