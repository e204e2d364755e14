// Package earthwork decides the heights of pads and roads on a survey, and grades them into grids of any size.
//
// A road is a chain of stations, and a pad is one height. Each limit on them has the form |a - b| ≤ rise: the grade
// between two stations, no step where two works meet, and no wall where they pass. The heights are those within the
// limits that keep near the ground. docs/developers/earthworks.md has the method.
package earthwork

import (
	"fmt"
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// Survey is the ground that heights are decided on. No grid that the works are laid on may have larger cells.
type Survey struct {
	Grid    layout.Grid
	Heights []float32 // with the beds of the waters
	Sea     float64   // -Inf if there is none
	Waters  []Water
}

func (s *Survey) cell() float64 { return cellOf(s.Grid) }

func (s *Survey) ground(at layout.Point) float64 { return s.Grid.Sample(s.Heights, at) }

func cellOf(g layout.Grid) float64 { return max(g.Step().East, g.Step().South) }

// Plan is the pads and roads of a layout, with their heights decided. It never changes.
type Plan struct {
	works            []*work
	waters           []Water
	fords, undercuts []ford
	sea              float64
	// scale sizes the rounded edges and the relief of banks, in metres. It is the same for a preview and its builds.
	scale float64
	// isCrowded is set if there is so much road that its stations are too far apart to keep its grade.
	isCrowded bool
}

// New plans the pads and roads among some objects.
func New(objects []layout.Object, s Survey) *Plan {
	const previewCells = 512
	p := &Plan{waters: s.Waters, sea: s.Sea}
	p.scale = max(s.cell(), max(s.Grid.Size.East, s.Grid.Size.South)/previewCells)
	p.works, p.isCrowded = stakeOut(layout.OfKind(objects, layout.Pad, layout.Road), &s)
	if len(p.works) > 0 {
		p.fords, p.undercuts = decideHeights(p.works, &s)
	}
	return p
}

// IsUnderTheSea reports whether any work is, and so needs a layer of water.
func (p *Plan) IsUnderTheSea() bool {
	return slices.ContainsFunc(p.works, func(w *work) bool { return slices.Min(w.heights) <= p.sea })
}

// OnPads returns some knots, of which each that lies on a pad has its height.
func (p *Plan) OnPads(knots []layout.Knot) []layout.Knot {
	knots = slices.Clone(knots)
	for _, w := range p.works {
		for i, k := range knots {
			if w.isPad() && w.line.Depth(k.Point, p.scale) > -p.scale {
				knots[i].Height, knots[i].HasHeight = w.heights[0], true
			}
		}
	}
	return knots
}

// Road is the profile of one. sim.Profile documents its fields.
type Road struct {
	Name                                  string
	Line                                  *layout.Path
	Heights                               []float64 // at the line's points
	Length, Grade, GroundGrade, Cut, Fill float64
}

// Roads lists them in their order.
func (p *Plan) Roads() (roads []Road) {
	for _, w := range p.works {
		if w.isPad() {
			continue
		}
		r := Road{Name: w.Name, Line: w.line, Heights: w.heights, Length: w.shape.Length(),
			Grade: w.steepest(w.heights), GroundGrade: w.steepest(w.ground)}
		for i, height := range w.heights {
			if w.onMap[i] {
				r.Cut, r.Fill = max(r.Cut, w.ground[i]-height), max(r.Fill, height-w.ground[i])
			}
		}
		roads = append(roads, r)
	}
	return roads
}

// Values returns the heights of the pads, by keys such as "village.height".
func (p *Plan) Values() map[string]float64 {
	values := map[string]float64{}
	for _, w := range p.works {
		if w.isPad() {
			values[w.Name+".height"] = w.heights[0]
		}
	}
	return values
}

// Notes says where a pad or a road could not do as it was asked.
func (p *Plan) Notes() (notes []string) {
	if p.isCrowded {
		notes = append(notes, "there is too much road and outline to grade in full, so the roads may pass their "+
			"grades and cut their corners; remove some")
	}
	for _, w := range p.works {
		if w.isPad() {
			notes = append(notes, p.padNotes(w)...)
		} else {
			notes = append(notes, p.roadNotes(w)...)
		}
	}
	return notes
}

// deepWork is the most cut or fill that a road gets without a note, in metres.
const deepWork = 60

// remarkable is the least miss of a height that gets a note, in metres.
const remarkable = 0.25

func (p *Plan) padNotes(w *work) (notes []string) {
	height := w.heights[0]
	switch {
	case w.yieldsTo != "":
		notes = append(notes, fmt.Sprintf("%s is not level all over, as %s needs some of its ground; move them apart",
			w.Name, w.yieldsTo))
	case math.Abs(height-w.level) > remarkable && w.isPulled:
		notes = append(notes, fmt.Sprintf("%s lies at %.1f m, and not at the %.1f m that would balance its cut and "+
			"fill, to suit the roads and pads that it meets; give it a height to fix it", w.Name, height, w.level))
	}
	if height <= p.sea {
		notes = append(notes, fmt.Sprintf("%s lies under the sea; give it a height above %.6g m", w.Name, p.sea))
	}
	return notes
}

func (p *Plan) roadNotes(w *work) (notes []string) {
	if grade := w.steepest(w.heights); grade > w.Values["max_grade"]+1e-6 {
		notes = append(notes, fmt.Sprintf("%s needs a grade of %.3g to join the pads and fords on its way; "+
			"make it longer, or bring their heights closer", w.Name, grade))
	}
	for _, f := range p.fords {
		if deeper := f.bed - f.height(); f.road == w && deeper > 4*remarkable {
			notes = append(notes, fmt.Sprintf("%s fords %s %.1f m below its bed, which is cut down to it, to keep the "+
				"road's grade; make the road longer there, or raise max_grade", w.Name, p.waters[f.water].name, deeper))
			break
		}
	}
	var deepest float64
	for i, height := range w.heights {
		if w.onMap[i] {
			deepest = max(deepest, math.Abs(w.ground[i]-height))
		}
	}
	if deepest > max(deepWork, 2*w.Values["width"]) {
		notes = append(notes, fmt.Sprintf("%s needs up to %.0f m of cut or fill, which reshapes the land around it; "+
			"make it longer, raise max_grade, or let it find its own way", w.Name, deepest))
	}
	var worst pin
	var miss float64
	for _, pin := range w.pins {
		if off := math.Abs(w.heights[pin.station] - pin.height); off > miss {
			worst, miss = pin, off
		}
	}
	if miss > remarkable {
		notes = append(notes, fmt.Sprintf("%s passes its point %d at %.1f m, as it cannot reach %.6g m there within "+
			"its grade; make it longer, or raise max_grade", w.Name, worst.knot+1,
			w.heights[worst.station], worst.height))
	}
	return notes
}
