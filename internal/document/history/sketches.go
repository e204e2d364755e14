package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/sim"
)

const (
	// SketchSide is the most cells along a sketch's longer side.
	SketchSide = 512
	// SketchGap is the least progress between the sketches of a run.
	SketchGap = 0.7 / sketchesPerRun

	sketchesPerRun = 64
	maxSketches    = 1024
)

// NextSketch is the first progress after that one at which a run should stop for a sketch.
func NextSketch(progress float64) float64 {
	return (math.Floor(progress*sketchesPerRun) + 1) / sketchesPerRun
}

// Sketches are small snapshots of moments, which are shown while scrubbing.
type Sketches struct {
	all []sketch // oldest first

	onTake   []frame // in order of progress
	revision uint64  // of the playhead that onTake is for
}

type sketch struct {
	moment   *sim.Checkpoint // thin
	snapshot *sim.Snapshot
}

// frame is a sketch on the playhead's take.
type frame struct {
	at       float64
	snapshot *sim.Snapshot
}

func (s *Sketches) frames(playhead Playhead) []frame {
	if s.revision != playhead.Revision {
		s.revision = playhead.Revision
		s.onTake = nil
		for _, k := range s.all {
			if same := playhead.Moment.Find(k.moment); same != nil {
				s.onTake = append(s.onTake, frame{same.Progress(), k.snapshot})
			}
		}
		slices.SortStableFunc(s.onTake, func(a, b frame) int { return cmp.Compare(a.at, b.at) })
	}
	return s.onTake
}

// Nearest returns the sketch of the playhead's take that is nearest to a progress, or nil if none is within gap.
func (s *Sketches) Nearest(playhead Playhead, progress, gap float64) (nearest *sim.Snapshot) {
	for _, f := range s.frames(playhead) {
		if distance := math.Abs(f.at - progress); distance <= gap {
			nearest, gap = f.snapshot, distance
		}
	}
	return nearest
}

// Add sketches an engine that is on the playhead's take, unless there is a sketch within gap.
func (s *Sketches) Add(engine *sim.Engine, playhead Playhead, gap float64, layers []string) (added bool) {
	at := engine.Progress()
	if s.Nearest(playhead, at, gap) != nil {
		return false
	}
	snapshot, err := engine.Sketch(SketchSide, layers...)
	if err != nil {
		return false
	}
	i, _ := slices.BinarySearchFunc(s.onTake, at, func(f frame, at float64) int { return cmp.Compare(f.at, at) })
	s.onTake = slices.Insert(s.onTake, i, frame{at, snapshot})
	s.all = append(s.all, sketch{engine.Moment(), snapshot})
	return true
}

// trim drops the oldest of other takes, and then those with the closest neighbours. It returns the bytes that are left.
func (s *Sketches) trim(budget int, playhead Playhead) (bytes int) {
	for _, k := range s.all {
		bytes += bytesOf(k.snapshot)
	}
	for bytes > budget || len(s.all) > maxSketches {
		frames := s.frames(playhead)
		isOnTake := map[*sim.Snapshot]bool{}
		for _, f := range frames {
			isOnTake[f.snapshot] = true
		}
		drop := slices.IndexFunc(s.all, func(k sketch) bool { return !isOnTake[k.snapshot] })
		if drop < 0 {
			crowded := min(1, len(frames)-1)
			for i := 2; i+1 < len(frames); i++ {
				if frames[i+1].at-frames[i-1].at < frames[crowded+1].at-frames[crowded-1].at {
					crowded = i
				}
			}
			drop = slices.IndexFunc(s.all, func(k sketch) bool { return k.snapshot == frames[crowded].snapshot })
			s.onTake = slices.Delete(frames, crowded, crowded+1)
		}
		bytes -= bytesOf(s.all[drop].snapshot)
		s.all = slices.Delete(s.all, drop, drop+1)
	}
	return bytes
}
