package earthwork

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

const (
	// squeeze is how much steeper than it was asked to be a bank may get between two works, in m/m.
	squeeze = 0.35
	// mostMeetings is how many are kept for a station, so that a heap of works costs no more than a few.
	mostMeetings = 8
	// One station in farStride looks far. Its grade holds those between them near enough.
	farStride = 4
)

// meeting is a station, and the nearest of a stretch of another work, or of its own road, that passes it.
type meeting struct {
	work, other           *work
	station, otherStation int
	gap                   float64 // between their beds, and below 0 if those overlap
	skew                  float64 // the sine of the angle between them
	rise                  float64 // the most that their heights may differ
}

// findMeetings looks as far from each station as its present height could make a bank too steep.
func findMeetings(works []*work, s *Survey) []meeting {
	cell := s.cell()
	shifts := shiftsOf(s.Grid)
	found := make([][]meeting, len(works))
	s.Grid.Pool.Each(len(works), func(_, n int) {
		w := works[n]
		if w.yieldsTo != "" {
			return
		}
		half := w.half(cell)
		reaches := make([]float64, len(w.heights))
		for i, height := range w.heights {
			reaches[i] = float64(3 * half)
			if i%farStride == 0 {
				reaches[i] = min(reaches[i]+2*math.Abs(height-w.ground[i])/squeeze, 16*half)
			}
		}
		around := w.line.Box().Grown(half + slices.Max(reaches))
		counts := make([]int, len(w.heights))
		for _, other := range works {
			otherHalf := other.half(cell)
			box := other.line.Box().Grown(otherHalf)
			for _, shift := range shifts {
				if other.yieldsTo != "" || other == w && w.isPad() || !around.Overlaps(shifted(box, shift)) {
					continue
				}
				pair := passing{work: w, other: other, shift: shift, beds: half + otherHalf}
				for i := range reaches {
					if counts[i] < mostMeetings && w.onMap[i] {
						before := len(found[n])
						found[n] = pair.appendMeetings(found[n], i, reaches[i], mostMeetings-counts[i])
						counts[i] += len(found[n]) - before
					}
				}
			}
		}
	})
	return slices.Concat(found...)
}

// passing is two works that come near each other once the other is shifted.
type passing struct {
	work, other *work
	shift       layout.Point
	beds        float64 // the distance at which they touch
}

func (p passing) appendMeetings(all []meeting, station int, reach float64, room int) []meeting {
	at := p.work.line.Points[station].Sub(p.shift)
	line := p.other.line
	reach += p.beds
	if beyond(line.Box(), at) > reach {
		return all
	}
	if p.other.isPad() {
		spot, distance := line.Nearest(at, reach)
		if line.Contains(at) {
			distance = 0
		} else if distance == reach {
			return all
		}
		return append(all, p.meet(station, spot.Segment, distance))
	}
	first := len(all)
	visit := func(i int) {
		distance := at.Distance(line.Points[i])
		isNearest := distance < reach && (i == 0 || distance < at.Distance(line.Points[i-1])) &&
			(i+1 == len(line.Points) || distance <= at.Distance(line.Points[i+1]))
		if !isNearest || p.other == p.work && i == station {
			return
		}
		all = append(all, p.meet(station, i, distance))
		if len(all)-first > room {
			slices.SortStableFunc(all[first:], func(a, b meeting) int { return int(math.Copysign(1, a.gap-b.gap)) })
			all = all[:first+room]
		}
	}
	line.EachSegmentIn(layout.BoxAround(at).Grown(reach), func(segment int) {
		visit(segment)
		if segment+2 == len(line.Points) {
			visit(segment + 1)
		}
	})
	return all
}

func (p passing) meet(station, otherStation int, distance float64) meeting {
	a, b := p.work, p.other
	m := meeting{work: a, other: b, station: station, otherStation: otherStation, gap: distance - p.beds}
	if m.gap > 0 {
		// A cliff that stands between them already is no reason to dig.
		natural := math.Abs(a.ground[station]-b.ground[otherStation]) / distance
		m.rise = float64(m.gap * (max(a.slope, b.slope, natural) + squeeze))
	}
	if a.isPad() || b.isPad() {
		return m
	}
	// Roads that run together share a profile, and may climb. Those that cross are nearly level there.
	const crossingShare = 0.3
	offset := b.line.Points[otherStation].Add(p.shift).Sub(a.line.Points[station])
	ours, theirs := a.tangents[station], b.tangents[otherStation]
	m.skew = math.Abs(ours.Cross(theirs))
	along := min(math.Abs(offset.Dot(ours)), math.Abs(offset.Dot(theirs))) + float64(crossingShare*distance*m.skew)
	m.rise += float64(along * min(a.Values["max_grade"], b.Values["max_grade"]))
	return m
}

func (m meeting) edge() edge {
	const give = 1e-4 // a road gets steeper before a bank does
	return edge{
		a: int32(m.work.node(m.station)), b: int32(m.other.node(m.otherStation)),
		rise: m.rise, give: give * (1 + max(m.gap, 0)),
	}
}

// excess is how much further apart the heights are than they may be.
func (m meeting) excess() float64 {
	return math.Abs(m.work.heights[m.station]-m.other.heights[m.otherStation]) - m.rise
}
