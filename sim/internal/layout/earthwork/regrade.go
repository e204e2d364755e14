package earthwork

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// gauge is the grade of a road at one place, as a sum over the four cells that a sample there reads.
type gauge struct {
	cells   [4]int32
	weights [4]float64
	limit   float64
	mayFall bool // by any grade, as a river does
}

func (g *gauge) grade(heights []float32) (grade float64) {
	for i, cell := range g.cells {
		grade += float64(g.weights[i] * float64(heights[cell]))
	}
	return grade
}

// rounding is how far the grade can be off because the heights are float32.
func (g *gauge) rounding(heights []float32) (off float64) {
	for i, cell := range g.cells {
		off += math.Abs(float64(g.weights[i] * float64(heights[cell])))
	}
	return float64(off / (1 << 24))
}

func (g *gauge) isTooSteep(heights []float32) bool {
	grade := g.grade(heights)
	if !g.mayFall {
		grade = math.Abs(grade)
	}
	return grade > g.limit && grade > 4*g.rounding(heights)
}

// regrade makes sure of the roads' grades on the cells themselves. A profile leaves room for them in bends and
// junctions, but where beds overlap a few cells can still be too steep. Those are eased, with their neighbours.
// So are those by which a river would rise in a ford.
func (p *Plan) regrade(m Maps, works []*work) {
	const mostRounds, zoneSide, mostGauges = 4, 16, 1 << 20
	eachGauge := func(visit func(g *gauge)) {
		for _, w := range works {
			if !w.isPad() {
				gauge{limit: max(w.Values["max_grade"], w.steepest(w.heights)/usedGrade)}.walk(m.Grid, w.shape, visit)
			}
		}
		const levelGrade, marginCells = 1e-5, 2
		for _, f := range p.fords {
			part := f.part(&p.waters[f.water], marginCells*cellOf(m.Grid))
			gauge{limit: levelGrade, mayFall: true}.walk(m.Grid, part, visit)
		}
	}
	pads := slices.DeleteFunc(slices.Clone(works), func(w *work) bool { return !w.isPad() })
	across := m.Grid.Width/zoneSide + 1
	down := m.Grid.Height/zoneSide + 1
	zoneOf := func(cell int32, east, south int) int {
		x, y := int(cell)%m.Grid.Width/zoneSide+east, int(cell)/m.Grid.Width/zoneSide+south
		return (y+down)%down*across + (x+across)%across
	}
	zones := make([]bool, across*down)
	for range mostRounds {
		var isNeeded bool
		eachGauge(func(g *gauge) {
			if g.isTooSteep(m.Heights) {
				isNeeded = true
				for i := range 25 {
					zones[zoneOf(g.cells[0], i%5-2, i/5-2)] = true
				}
			}
		})
		if !isNeeded {
			return
		}
		var gauges []gauge
		eachGauge(func(g *gauge) {
			if zones[zoneOf(g.cells[0], 0, 0)] && len(gauges) < mostGauges {
				gauges = append(gauges, *g)
			}
		})
		ease(m, gauges, pads)
	}
}

// ease moves the cells of each gauge that is too steep by the least that mends it, until none is. Pads stay level.
func ease(m Maps, gauges []gauge, pads []*work) {
	const mostSweeps, mostWork, goal = 500, 1 << 25, 0.995
	isFree := map[int32]bool{}
	freedom := func(cell int32) float64 {
		if _, isKnown := isFree[cell]; !isKnown {
			isFree[cell] = !isOnPad(m.Grid, int(cell), pads)
		}
		if isFree[cell] {
			return 1
		}
		return 0
	}
	for range min(mostSweeps, mostWork/max(len(gauges), 1)) {
		var hasMoved bool
		for i := range gauges {
			g := &gauges[i]
			if !g.isTooSteep(m.Heights) {
				continue
			}
			var free [4]float64
			var norm, whole float64
			for n, cell := range g.cells {
				free[n] = float64(g.weights[n] * freedom(cell))
				norm += float64(free[n] * free[n])
				whole += float64(g.weights[n] * g.weights[n])
			}
			if norm < whole/100 { // they would have to move far
				continue
			}
			grade := g.grade(m.Heights)
			excess := grade - math.Copysign(max(float64(goal*g.limit)-g.rounding(m.Heights), 0), grade)
			for n, cell := range g.cells {
				was := m.Heights[cell]
				m.Heights[cell] = float32(float64(was) - excess*free[n]/norm)
				if m.Water != nil && m.Water[cell] > 0 {
					m.Water[cell] = max(m.Water[cell]+(was-m.Heights[cell]), 0)
				}
			}
			hasMoved = true
		}
		if !hasMoved {
			return
		}
		slices.Reverse(gauges)
	}
}

func isOnPad(g layout.Grid, cell int, pads []*work) bool {
	for _, shift := range shiftsOf(g) {
		at := g.Centre(cell%g.Width, cell/g.Width).Sub(shift)
		for _, pad := range pads {
			if half := pad.half(cellOf(g)); beyond(pad.line.Box(), at) < half && pad.line.Depth(at, half) > -half {
				return true
			}
		}
	}
	return false
}

// walk visits both ends of each straight part of a line that lies between the same four cells. The grade of
// bilinear samples changes evenly from one to the other.
func (g gauge) walk(on layout.Grid, line *layout.Path, visit func(g *gauge)) {
	step := on.Step()
	site := siteOf(on)
	line.EachSegmentIn(site, func(segment int) {
		from, to := line.Points[segment], line.Points[segment+1]
		ahead := unit(to.Sub(from))
		along, end := clip(site, from, ahead, from.Distance(to))
		// These count in cells from the first one's centre.
		start := layout.Point{East: from.East/step.East - 0.5, South: from.South/step.South - 0.5}
		pace := layout.Point{East: ahead.East / step.East, South: ahead.South / step.South}
		nudge := float64(step.East / 1024)
		for along < end {
			at := start.Add(pace.Times(along + nudge))
			x, y := math.Floor(at.East), math.Floor(at.South)
			next := min(along+nudge+min(toBorder(at.East-x, pace.East), toBorder(at.South-y, pace.South)), end)
			if g.setCells(on, int(x), int(y)) {
				for _, metres := range [2]float64{along, next} {
					g.setWeights(start.Add(pace.Times(metres)).Sub(layout.Point{East: x, South: y}), pace)
					visit(&g)
				}
			}
			along = next
		}
	})
}

// clip returns the part of a straight way that lies in a box, in metres along it.
func clip(box layout.Box, from, ahead layout.Point, length float64) (first, end float64) {
	end = length
	for _, axis := range [2][3]float64{
		{box.Min.East - from.East, box.Max.East - from.East, ahead.East},
		{box.Min.South - from.South, box.Max.South - from.South, ahead.South},
	} {
		if axis[2] != 0 {
			a, b := axis[0]/axis[2], axis[1]/axis[2]
			first, end = max(first, min(a, b)), min(end, max(a, b))
		} else if axis[0] > 0 || axis[1] < 0 {
			return 0, 0
		}
	}
	return first, end
}

// toBorder is the metres to 0 or 1 from a place between them.
func toBorder(place, pace float64) float64 {
	switch {
	case pace > 0:
		return (1 - place) / pace
	case pace < 0:
		return place / -pace
	}
	return infinity
}

// setCells takes the north-west one, and reports whether all four are on the map.
func (g *gauge) setCells(on layout.Grid, x, y int) bool {
	if !on.Wrap && (x < 0 || y < 0 || x+1 >= on.Width || y+1 >= on.Height) {
		return false
	}
	for i := range g.cells {
		g.cells[i] = int32((y+i/2+2*on.Height)%on.Height*on.Width + (x+i%2+2*on.Width)%on.Width)
	}
	return true
}

// setWeights takes a place among the cells, from 0 to 1 each way, and the cells that the road goes in a metre.
func (g *gauge) setWeights(at, pace layout.Point) {
	twist := float64(pace.East*at.South) + float64(pace.South*at.East)
	g.weights = [4]float64{twist - pace.East - pace.South, pace.East - twist, pace.South - twist, twist}
}
