package waterway

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/param"
)

// side is that of the tests' map, in metres.
const side = 2000

var noSea = math.Inf(-1)

type ground func(east, south float64) float64

// incline falls to the east by 1 in 20, from 150 m to 50 m.
func incline(east, _ float64) float64 { return 150 - east/20 }

// hills lie on the incline.
func hills(east, south float64) float64 {
	return incline(east, south) + 35*math.Sin(east/130)*math.Cos(south/170) + 6*math.Sin(east/23+south/31)
}

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// object takes pairs of east and south.
func object(kind *layout.Kind, name string, values param.Values, places ...float64) layout.Object {
	o := layout.Object{Name: name, Kind: kind, Values: param.Values{}}
	for _, p := range kind.Params {
		if value, found := values[p.Key]; found {
			o.Values[p.Key] = value
		} else if p.Auto == "" {
			o.Values[p.Key] = p.Default
		}
	}
	for place := range slices.Chunk(places, 2) {
		o.Knots = append(o.Knots, layout.Knot{Point: layout.Point{East: place[0], South: place[1]}})
	}
	return o
}

func river(name string, values param.Values, places ...float64) layout.Object {
	return object(layout.River, name, values, places...)
}

// pond is a round lake.
func pond(name string, values param.Values, east, south, radius float64) layout.Object {
	var places []float64
	for i := range 12 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 6)
		places = append(places, east+radius*cos, south+radius*sin)
	}
	return object(layout.Lake, name, values, places...)
}

// terrain is heights and depths on a grid.
type terrain struct {
	layout.Grid
	heights, water []float32
}

func sampled(f ground, cells int, sea float64) terrain {
	m := terrain{Grid: layout.Grid{Width: cells, Height: cells, Size: layout.Point{East: side, South: side}, Pool: pool.New(1)}}
	for cell := range cells * cells {
		at := m.Centre(cell%cells, cell/cells)
		height := f(at.East, at.South)
		m.heights, m.water = append(m.heights, float32(height)), append(m.water, float32(max(sea-height, 0)))
	}
	return m
}

func planned(f ground, sea float64, objects ...layout.Object) *Plan {
	m := sampled(f, 256, sea)
	return New(objects, m.Grid, m.heights, sea)
}

func laid(p *Plan, f ground, cells int) terrain {
	m := sampled(f, cells, p.sea)
	p.Lay(m.Grid, m.heights, m.water, nil)
	return m
}

func (m terrain) cellOf(at layout.Point) int {
	cell, _ := cellAt(m.Grid, int(math.Floor(at.East/m.Step().East)), int(math.Floor(at.South/m.Step().South)))
	return cell
}

func (m terrain) surfaceOf(cell int) float64 {
	return float64(m.heights[cell]) + float64(m.water[cell])
}

// rounding is a few steps of a float32 at the tests' heights.
const rounding = 1e-4

// checkFalls follows a line from some metres on, by the nearest cell and by interpolation.
func (m terrain) checkFalls(t failer, line *layout.Path, from float64, withBed bool) {
	t.Helper()
	names := []string{"nearest surface", "interpolated surface", "nearest bed", "interpolated bed"}
	if !withBed {
		names = names[:2]
	}
	lowest := slices.Repeat([]float64{math.Inf(1)}, len(names))
	for along := from; along <= line.Length(); along += m.Step().East / 7 {
		at := line.At(line.SpotAt(along))
		if !m.Wrap && (min(at.East, at.South) < 0 || max(at.East, at.South) >= side) {
			continue
		}
		cell, bed := m.cellOf(at), m.Sample(m.heights, at)
		if m.water[cell] <= 0 {
			t.Fatalf("at %d cells the river is dry after %.1f m", m.Width, along)
		}
		heights := []float64{m.surfaceOf(cell), bed + m.Sample(m.water, at), float64(m.heights[cell]), bed}
		for k, name := range names {
			if heights[k] > lowest[k]+rounding {
				t.Fatalf("at %d cells the %s rises by %g m after %.1f m", m.Width, name, heights[k]-lowest[k], along)
			}
			lowest[k] = min(lowest[k], heights[k])
		}
	}
}

// checkLevel looks at all the cells within a lake's outline.
func (m terrain) checkLevel(t failer, l *Lake, level float64) {
	t.Helper()
	for cell := range m.heights {
		if at := m.Centre(cell%m.Width, cell/m.Width); l.Shore.Contains(at) {
			if m.water[cell] <= 0 || math.Abs(m.surfaceOf(cell)-level) > 0.002 {
				t.Fatalf("at %d cells %s has %g m of water at %v, up to %g m and not %g m",
					m.Width, l.Name, m.water[cell], at, m.surfaceOf(cell), level)
			}
		}
	}
}

// steepest is the greatest slope between neighbours, of the ground or of the water on it.
func (m terrain) steepest(counts func(a, b int) bool) (slope float64, where string) {
	for cell := range m.heights {
		for _, other := range []int{cell + 1, cell + m.Width} {
			if cell%m.Width == m.Width-1 || other >= len(m.heights) || !counts(cell, other) {
				continue
			}
			if own := math.Abs(m.surfaceOf(cell)-m.surfaceOf(other)) / m.Step().East; own > slope {
				slope, where = own, fmt.Sprint(m.Centre(cell%m.Width, cell/m.Width))
			}
		}
	}
	return slope, where
}

// checkHeld fails if water stands above the dry ground beside it, by more than a slope.
func (m terrain) checkHeld(t failer, gradient float64) {
	t.Helper()
	spills := func(wet, dry int) bool {
		return m.water[wet] > 0 && m.water[dry] == 0 && m.surfaceOf(wet) > m.surfaceOf(dry)
	}
	slope, where := m.steepest(func(a, b int) bool { return spills(a, b) || spills(b, a) })
	if slope > gradient+rounding {
		t.Fatalf("at %d cells water stands %g m above dry ground at %s", m.Width, slope*m.Step().East, where)
	}
}

func (m terrain) checkNoWall(t failer, limit float64) {
	t.Helper()
	if slope, where := m.steepest(func(_, _ int) bool { return true }); slope > limit {
		t.Fatalf("at %d cells there is a slope of %.2f at %s", m.Width, slope, where)
	}
}

func within(t failer, what string, got, low, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Fatalf("%s is %g, and not from %g to %g", what, got, low, high)
	}
}

func hasNote(t failer, notes []string, words string) {
	t.Helper()
	if !slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, words) }) {
		t.Fatalf("no note has %q: %q", words, notes)
	}
}
