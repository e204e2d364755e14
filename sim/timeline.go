package sim

import "math"

// Timeline describes a take. Its times are values of [Engine.Progress].
type Timeline struct {
	End   float64 // the furthest that the take has run
	Spans []Span  // of the whole plan, also beyond End
	Edits []Edit  // oldest first
}

// Span is the time that a stage or a group runs for on one level.
type Span struct {
	Stage    string
	Cells    int // along the longer side of the level's grid
	From, To float64
}

// Edit is a change during a run: a stroke, or else a new value.
type Edit struct {
	At         float64
	Key, Value string
	Stroke     *Stroke // which must not be changed
}

// maxSpans bounds the spans of a run that has been extended very often.
const maxSpans = 4096

// Timeline describes the checkpoint's take.
func (c *Checkpoint) Timeline() Timeline {
	t := Timeline{End: c.At(math.Inf(1)).Progress(), Edits: make([]Edit, len(c.edits))}
	for i, change := range c.edits {
		t.Edits[i] = Edit{At: min(c.progressAt(change.at), t.End), Key: change.key, Value: change.value, Stroke: change.stroke}
	}
	for number, l := range c.axis {
		laps := l.laps
		if number+1 == len(c.axis) {
			laps = max(laps, c.axis.clamp(c.end).lap+1)
		}
		for lap := 0; lap < laps && l.cost > 0 && len(t.Spans) < maxSpans; lap++ {
			for i, b := range l.plan {
				if b.cost(len(b.members)) > 0 {
					from, to := position{level: number, lap: lap, block: i}, position{level: number, lap: lap, block: i + 1}
					t.Spans = append(t.Spans, Span{b.name, max(l.grid.Width, l.grid.Height), c.axis.measure(from, true), c.axis.measure(to, true)})
				}
			}
		}
	}
	return t
}

// Progress is that of an engine at the checkpoint.
func (c *Checkpoint) Progress() float64 { return c.progress(true) }

func (t *take) progressAt(at position) float64 {
	at = t.axis.clamp(at)
	return t.axis.progress(at, t.axis.endsLap(at) && at.level+1 == len(t.axis), true)
}

// At returns the first step of the same take that is at or past some progress, or the take's end if that comes sooner. It is thin.
func (c *Checkpoint) At(progress float64) *Checkpoint {
	at := c.end
	if progress < c.progressAt(at) {
		at = c.axis.positionAt(progress)
	}
	return &Checkpoint{moment: c.take.moment(at)}
}

// Find returns the moment of the checkpoint's take that has the very terrain of another checkpoint, or nil if the take does not pass it.
func (c *Checkpoint) Find(other *Checkpoint) *Checkpoint {
	if other.isNone() || !other.isOn(&c.take) || c.axis.clamp(c.end).before(other.at) {
		return nil
	}
	m := other.continuedBy(c.take)
	if m.made < len(m.edits) && m.hasReached(m.edits[m.made].at) {
		return nil
	}
	return &Checkpoint{m, other.frozen}
}
