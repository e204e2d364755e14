package document

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/gully/gully/sim"
)

type command struct {
	run    func(s *session)
	number uint64
	key    string      // if set, the command replaces one with the same key that is last in the queue
	stroke *sim.Stroke // that run paints. Until then, more dabs of the same brush join it

	needsPlayhead  bool // until the engine has reached the playhead
	cancelsWaiting bool // whether it cancels the commands that are waiting
	showAtOnce     bool // whether the artist is waiting to see what it does
	interruptsStep bool // whether a long step is given up for it
	afterClose     bool // whether it runs even after Close
}

// queue takes commands from any goroutine to the loop.
type queue struct {
	wake chan struct{} // has a value if a command may have come

	mutex     sync.Mutex
	commands  []command
	sent      uint64
	interrupt context.CancelFunc // of the steps that are being taken, if they may be given up
}

func (q *queue) send(c command) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.sent++
	c.number = q.sent
	if last := len(q.commands) - 1; last >= 0 {
		if c.key != "" && q.commands[last].key == c.key || joinStrokes(q.commands[last].stroke, c.stroke) {
			q.commands = q.commands[:last]
		}
	}
	q.commands = append(q.commands, c)
	if q.interrupt != nil && (c.interruptsStep || c.cancelsWaiting) {
		q.interrupt()
	}
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *queue) newest() uint64 {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return q.sent
}

// ready reports whether there is a command to take. seeking says that the engine is not at the playhead.
func (q *queue) ready(seeking bool) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return len(q.commands) > 0 && !q.isHeldUp(seeking)
}

// isHeldUp reports whether the first command waits for the engine, and no later one cancels it.
func (q *queue) isHeldUp(seeking bool) bool {
	return seeking && q.commands[0].needsPlayhead && !slices.ContainsFunc(q.commands, func(c command) bool {
		return c.cancelsWaiting
	})
}

// take removes the first command, unless it is newer than last or is held up.
func (q *queue) take(last uint64, seeking bool) (c command, ok, heldUp bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.commands) == 0 || q.commands[0].number > last {
		return c, false, false
	}
	if q.isHeldUp(seeking) {
		return c, false, true
	}
	c = q.commands[0]
	q.commands = q.commands[1:]
	if c.needsPlayhead && seeking {
		c.run = func(s *session) { s.user.say("what was waiting for the terrain has been cancelled") }
	}
	return c, true, false
}

// onUrgent sets what an urgent command calls, or nil.
func (q *queue) onUrgent(interrupt context.CancelFunc) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.interrupt = interrupt
}

// wait returns when a command may have come, or after that long.
func (q *queue) wait(limit time.Duration) {
	select {
	case <-q.wake:
	case <-time.After(limit):
	}
}
