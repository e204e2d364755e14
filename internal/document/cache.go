package document

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/gully/gully/sim"
)

const (
	sketchesPerRun = 64
	sketchSide     = 512
	sketchShare    = 3 // they may have one part in that many of the budget

	maxCheckpoints, maxSketches = 256, 1024
	// A checkpoint is taken once a replay would take this many times as long as the copy.
	passing, leaving = 12, 1
)

// history is the undo stacks, and a cache that makes their moments and those of the timeline quick to reach.
type history struct {
	past, future marks
	checkpoints  []checkpoint // oldest first
	sketches     []sketch     // oldest first
	budget, held int

	unsaved time.Duration // of work since the engine was at a checkpoint
	copying time.Duration // that the last one took
}

type checkpoint struct {
	*sim.Checkpoint
	saves time.Duration // of replay, from the one before
}

// sketch is a small picture of a moment, for scrubbing.
type sketch struct {
	moment   *sim.Checkpoint // thin
	snapshot *sim.Snapshot
}

func (k sketch) bytes() int { return bytesOf(k.snapshot) }

func bytesOf(snapshot *sim.Snapshot) int {
	bytes := 4 * len(snapshot.Heightmap().Values)
	for _, name := range sim.Layers() {
		bytes += 4 * len(snapshot.Layer(name))
	}
	return bytes
}

// SetBudget limits the bytes that history holds. With less, undo and scrubbing have more to replay.
func (d *Document) SetBudget(bytes int) {
	d.do(func(s *session) {
		s.history.budget = max(bytes, 0)
		s.trim()
	})
}

func (h *history) shortcuts() []*sim.Checkpoint {
	all := make([]*sim.Checkpoint, len(h.checkpoints))
	for i, c := range h.checkpoints {
		all[i] = c.Checkpoint
	}
	return all
}

// timed runs a job that a replay would have to repeat.
func (s *session) timed(job func() error) error {
	start := time.Now()
	err := job()
	s.history.unsaved += time.Since(start)
	return err
}

// store takes a checkpoint of the engine, if the work since the last is worth it.
func (s *session) store(worth time.Duration) {
	const leastCopy = 8 * time.Millisecond // or small maps would fill the list in no time
	h := &s.history
	if h.unsaved <= worth*max(h.copying, leastCopy*(worth-1)/worth) {
		return
	}
	start := time.Now()
	c, err := s.engine.Checkpoint()
	if err == nil && c.Bytes() > 0 && c.Bytes() <= h.budget {
		h.checkpoints = append(h.checkpoints, checkpoint{c, h.unsaved})
	}
	h.copying, h.unsaved = time.Since(start), 0
	s.trim()
}

// trim keeps to the budget. Checkpoints thin out with age, and those on other takes first. Only old files and bookmarks can make it forget an undo.
func (s *session) trim() {
	h, moment := &s.history, s.playhead()
	files := h.fileBytes(s.work)
	for ; files > h.budget; files = h.fileBytes(s.work) {
		stack := &h.past
		if len(h.future) > len(h.past) {
			stack = &h.future
		}
		*stack = slices.Delete(*stack, 0, 1)
	}
	sketches := s.trimSketches((h.budget - files) / sketchShare)
	h.held = files + sketches
	for _, c := range h.checkpoints {
		h.held += c.Bytes()
	}
	for len(h.checkpoints) > 0 && (h.held > h.budget || len(h.checkpoints) > maxCheckpoints) {
		least, lowest := 0, math.Inf(1)
		for i, c := range h.checkpoints {
			worth := float64(c.saves) / float64(c.Bytes()) / float64(len(h.checkpoints)-i)
			if moment.Find(c.Checkpoint) == nil {
				worth /= 8
			}
			if worth < lowest {
				least, lowest = i, worth
			}
		}
		h.held -= h.checkpoints[least].Bytes()
		if least+1 < len(h.checkpoints) {
			h.checkpoints[least+1].saves += h.checkpoints[least].saves
		}
		h.checkpoints = slices.Delete(h.checkpoints, least, least+1)
	}
}

// trimSketches drops the oldest of other takes, and then those that are nearest to a neighbour. It returns the bytes that are left.
func (s *session) trimSketches(budget int) (bytes int) {
	h := &s.history
	for _, k := range h.sketches {
		bytes += k.bytes()
	}
	for bytes > budget || len(h.sketches) > maxSketches {
		reel, onTake := s.takeReel(), map[*sim.Snapshot]bool{}
		for _, f := range reel {
			onTake[f.snapshot] = true
		}
		drop := slices.IndexFunc(h.sketches, func(k sketch) bool { return !onTake[k.snapshot] })
		if drop < 0 {
			nearest := min(1, len(reel)-1)
			for i := 2; i+1 < len(reel); i++ {
				if reel[i+1].at-reel[i-1].at < reel[nearest+1].at-reel[nearest-1].at {
					nearest = i
				}
			}
			drop = slices.IndexFunc(h.sketches, func(k sketch) bool { return k.snapshot == reel[nearest].snapshot })
			s.reel = slices.Delete(reel, nearest, nearest+1)
		}
		bytes -= h.sketches[drop].bytes()
		h.sketches = slices.Delete(h.sketches, drop, drop+1)
	}
	return bytes
}

// fileBytes counts the heightmaps, masks and bookmarks' terrains that only undo keeps in memory. What the cache has of any others goes.
func (h *history) fileBytes(open work) (total int) {
	counted, terrains := map[*sim.Heightmap]bool{nil: true}, map[*sim.Snapshot]bool{nil: true}
	count := func(w work) {
		for _, b := range w.bookmarks {
			if !terrains[b.terrain] {
				total, terrains[b.terrain] = total+bytesOf(b.terrain), true
			}
		}
		for _, t := range w.allTakes() {
			for _, file := range t.files() {
				if !counted[file] {
					total, counted[file] = total+4*len(file.Values), true
				}
			}
		}
	}
	count(open)
	total = 0
	for _, stack := range []marks{h.past, h.future} {
		for _, m := range stack {
			count(m.work)
		}
	}
	isLost := func(c *sim.Checkpoint) bool {
		return slices.ContainsFunc(ground{source: c.Source(), masks: c.Masks()}.files(), func(file *sim.Heightmap) bool { return !counted[file] })
	}
	h.checkpoints = slices.DeleteFunc(h.checkpoints, func(c checkpoint) bool { return isLost(c.Checkpoint) })
	h.sketches = slices.DeleteFunc(h.sketches, func(k sketch) bool { return isLost(k.moment) })
	return total
}

// frame is a sketch on the present take.
type frame struct {
	at float64
	sketch
}

// takeReel lists the sketches of the present take in order.
func (s *session) takeReel() []frame {
	if s.reel == nil {
		moment := s.playhead()
		s.reel = []frame{}
		for _, k := range s.history.sketches {
			if same := moment.Find(k.moment); same != nil {
				s.reel = append(s.reel, frame{same.Progress(), sketch{same, k.snapshot}})
			}
		}
		slices.SortStableFunc(s.reel, func(a, b frame) int { return cmp.Compare(a.at, b.at) })
	}
	return s.reel
}

// nextSketch is the progress at which the engine should stop for one.
func (s *session) nextSketch() float64 {
	return (math.Floor(s.engine.Progress()*sketchesPerRun) + 1) / sketchesPerRun
}

// sketch keeps a picture of the engine's moment, unless there is one that is nearer than gap.
func (s *session) sketch(gap float64) {
	reel, at := s.takeReel(), s.engine.Progress()
	i, _ := slices.BinarySearchFunc(reel, at, func(f frame, at float64) int { return cmp.Compare(f.at, at) })
	if i > 0 && at-reel[i-1].at <= gap || i < len(reel) && reel[i].at-at <= gap {
		return
	}
	snapshot, err := s.engine.Sketch(sketchSide, s.layers...)
	if err != nil {
		return
	}
	k := sketch{s.engine.Moment(), snapshot}
	s.history.sketches, s.reel = append(s.history.sketches, k), slices.Insert(reel, i, frame{at, k})
	s.trim()
}

// passed is for when the engine has taken steps.
func (s *session) passed() {
	s.snapshot = nil
	s.sketch(0.7 / sketchesPerRun)
	s.store(passing)
}
