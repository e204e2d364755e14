package filter

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// inland rises from 0 in the sea to 1 at that many cells from it. It is nil if there is no coast.
func (g *ground) inland(cells float64) plane {
	if !g.HasCoast() {
		return nil
	}
	p := make(plane, g.Columns*g.Rows)
	marking := &landMarking{p, g.HostGround(), float32(cells)}
	markLandKernel.Share(g.Pool, marking, g.Live())
	sweeps := 2
	if g.wraps() { // the way from the sea may cross a seam
		sweeps = 4
	}
	for sweep := range sweeps {
		g.sweepDistances(p, 1-2*(sweep%2))
	}
	easeDistanceKernel.Share(g.Pool, marking, g.Live())
	return p
}

type landMarking struct {
	distances plane
	terrain.Ground
	far float32 // what land is given
}

//gully:kernel
func markLand(l *landMarking, x, y int) {
	distance := l.far
	if l.Bedrock.At[l.Index(x, y)] == terrain.Held {
		distance = 0
	}
	l.distances[y*l.Columns+x] = distance
}

//gully:kernel
func easeDistance(l *landMarking, x, y int) {
	at := y*l.Columns + x
	l.distances[at] = portable.Ease(l.distances[at] / l.far)
}

// sweepDistances carries distances over a plane, towards the south-east if way is 1, and back if it is -1.
func (g *ground) sweepDistances(p plane, way int) {
	s, last := spreading{nearest: make([]float32, g.Columns)}, g.Columns-1
	for n := range g.Rows {
		x, y := 0, n
		if way < 0 {
			x, y = last, g.Rows-1-n
		}
		s.row, s.before = g.row(p, y), g.row(p, g.along(y-way, g.Rows))
		s.set(0, g.along(-1, g.Columns), 1)
		spreadDistanceRow(&s, 1, last)
		s.set(last, last-1, g.along(last+1, g.Columns))
		for distance := s.row[g.along(x-way, g.Columns)]; x >= 0 && x <= last; x += way {
			distance = portable.Least(s.nearest[x], distance+1)
			s.row[x] = distance
		}
	}
}

// spreading carries distances from the row before to a row.
type spreading struct{ nearest, row, before []float32 }

//gully:kernel
func spreadDistance(s *spreading, x int) { s.set(x, x-1, x+1) }

func (s *spreading) set(x, west, east int) {
	diagonal := portable.Least(s.before[west], s.before[east]) + math.Sqrt2
	s.nearest[x] = portable.Least(s.row[x], portable.Least(s.before[x]+1, diagonal))
}
