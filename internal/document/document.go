// Package document is the terrain that the editor has open: a background loop that erodes it, its history and its files.
//
// Methods queue commands and return at once. Their effects show in [Document.State], and their failures as messages.
package document

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gully/gully/sim"
)

const (
	// DefaultPace is how long a run takes to watch.
	DefaultPace = 20 * time.Second
	// DefaultBudget is the bytes that undo may hold.
	DefaultBudget = 1 << 30
)

// Options set a document up.
type Options struct {
	Engine sim.Options
	Recipe *sim.Recipe   // of noise, to start with; nil for the default
	Budget int           // 0 for DefaultBudget
	Memory func() int64  // the bytes that are available, or 0 if that is not known; nil asks the system
	Notify func(Message) // called from background goroutines; must not wait
}

// Document may be used from any goroutine.
type Document struct {
	state atomic.Pointer[State]
	wake  chan struct{}
	ended chan struct{}

	mutex sync.Mutex
	queue []command
	sent  uint64
	// work is what the loop is doing. Erosion yields to any command, and a replay only to one that halts.
	work struct {
		cancel context.CancelFunc
		replay bool
	}
}

// command is one request to the loop.
type command struct {
	run    func(s *session)
	number uint64
	key    string // if set, the command replaces one with the same key that is last in the queue
	halts  bool
}

// New starts a document on noise. It fails only if the back end that was asked for cannot run.
func New(options Options) (*Document, error) {
	options.Recipe, options.Budget = cmp.Or(options.Recipe, sim.DefaultRecipe()), cmp.Or(options.Budget, DefaultBudget)
	if options.Memory == nil {
		options.Memory = availableMemory
	}
	d := &Document{wake: make(chan struct{}, 1), ended: make(chan struct{})}
	ready := make(chan error)
	go func() {
		defer close(d.ended)
		s, err := newSession(d, options)
		if ready <- err; err == nil {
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
	if last := len(d.queue) - 1; c.key != "" && last >= 0 && d.queue[last].key == c.key {
		d.queue = d.queue[:last]
	}
	d.queue = append(d.queue, c)
	if d.work.cancel != nil && (c.halts || !d.work.replay) {
		d.work.cancel()
	}
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

func (d *Document) do(run func(s *session)) { d.send(command{run: run}) }

func (d *Document) next() (c command, ok bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if ok = len(d.queue) > 0; ok {
		c, d.queue = d.queue[0], d.queue[1:]
	}
	return c, ok
}

// beginWork returns a context that ends when a command wants the loop.
func (d *Document) beginWork(replay bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.work.cancel, d.work.replay = cancel, replay
	for _, c := range d.queue {
		if c.halts || !replay {
			cancel()
		}
	}
	return ctx, cancel
}

// Run erodes until the run ends. After that it runs again from the start, unless the run has been extended.
func (d *Document) Run() { d.do((*session).run) }

// KeepEroding erodes past the end of the run, until Pause.
func (d *Document) KeepEroding() { d.do((*session).keepEroding) }

// Pause stops the erosion, or an undo that is being replayed.
func (d *Document) Pause() { d.send(command{halts: true, run: (*session).pause}) }

// Toggle is Pause while eroding, and otherwise Run.
func (d *Document) Toggle() {
	d.do(func(s *session) {
		if s.running {
			s.pause()
		} else {
			s.run()
		}
	})
}

// Step erodes for a hundredth of the run.
func (d *Document) Step() { d.do((*session).step) }

// Reset goes back to the uneroded ground, and keeps the settings.
func (d *Document) Reset() { d.do((*session).reset) }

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

// Undo takes back the last run or edit.
func (d *Document) Undo() {
	d.do(func(s *session) { s.travel(&s.history.past, &s.history.future, "Undid") })
}

// Redo repeats what Undo took back.
func (d *Document) Redo() {
	d.do(func(s *session) { s.travel(&s.history.future, &s.history.past, "Redid") })
}

// Clear starts again on noise with the default recipe. Like Open, it can be undone.
func (d *Document) Clear() { d.do((*session).clear) }

// Open starts again on a heightmap, with the present stages, or on a recipe. rawSize is WxH or "".
func (d *Document) Open(path, rawSize string) { d.do(func(s *session) { s.open(path, rawSize) }) }

// UseBackend moves the run, as it stands, to "auto", "cpu" or "gpu".
func (d *Document) UseBackend(name string) { d.do(func(s *session) { s.useBackend(name) }) }

// SaveRecipe writes the recipe with the output size and the values that are now in force.
func (d *Document) SaveRecipe(path string) { d.do(func(s *session) { s.saveRecipe(path) }) }

// Close stops the loop, and returns once exports and recorded frames are on disk.
func (d *Document) Close() {
	d.send(command{halts: true, run: func(s *session) { s.closing = true }})
	<-d.ended
}
