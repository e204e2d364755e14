package mask

import (
	"cmp"
	"context"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/gridmath"
)

// Plan works masks out a row at a time, on the evaluator's grid or on a finer one. It holds their measures on grids as
// coarse as their radii allow, and no map for a mask that needs none. So a stack of any height takes little memory.
//
// Its methods do the heavy work with the evaluator's pool, for one goroutine. Any number may then read their nodes.
type Plan struct {
	*Evaluator
	ctx      context.Context // once it has ended, new nodes are black
	out      *Builder        // the grid of the rows, without heights
	fit      Fit
	prints   *fingerprints
	nodes    map[any]*Node
	budget   *budget
	allZones []*zone // nil until they are needed
	cells    *Plan   // on the evaluator's own grid; nil until it is needed
	preview  *Plan   // on the preview; likewise
}

// Node is a map that is worked out as it is read.
type Node struct{ open func(*Reader) Rows }

// Open is for a goroutine that reads no other node.
func (n *Node) Open() Rows { return NewReader().Rows(n) }

// Reader reads nodes for one goroutine. Each row of a node is worked out once, if all are read in step.
type Reader struct{ opened map[*Node]Rows }

// NewReader returns one that has no node open.
func NewReader() *Reader { return &Reader{map[*Node]Rows{}} }

// Rows opens a node.
func (r *Reader) Rows(n *Node) Rows {
	if r.opened[n] == nil {
		rows, latest, row := n.open(r), -1, []float32(nil)
		r.opened[n] = func(y int) []float32 {
			if y != latest {
				latest, row = y, rows(y)
			}
			return row
		}
	}
	return r.opened[n]
}

func (r *Reader) all(nodes []*Node) (all []Rows) {
	for _, n := range nodes {
		all = append(all, r.Rows(n))
	}
	return all
}

// NewPlan takes the cells along the longer side of its rows' grid: at least the evaluator's, or 0 for just those.
func (e *Evaluator) NewPlan(ctx context.Context, side int) *Plan {
	return &Plan{
		Evaluator: e, ctx: ctx, out: e.withSide(cmp.Or(side, gridmath.Side(e.Map))), fit: e.fitInUse(),
		prints: &fingerprints{Evaluator: e, known: map[string]fingerprint{}}, nodes: map[any]*Node{},
		budget: e.newBudget(),
	}
}

// NewRow returns one of the plan's width.
func (p *Plan) NewRow() []float32 { return make([]float32, p.out.Width) }

// once makes the node of a key the first time that it is asked for.
func (p *Plan) once(key any, prepare func() *Node) *Node {
	if p.nodes[key] == nil {
		if p.ctx.Err() != nil {
			return p.constant(0)
		}
		p.nodes[key] = prepare()
	}
	return p.nodes[key]
}

func nodeOf(open func() Rows) *Node { return &Node{func(*Reader) Rows { return open() }} }

func (p *Plan) stretch(s sheet, f filter) *Node { return nodeOf(p.out.stretched(s, f)) }

func (p *Plan) constant(value float32) *Node {
	row := p.NewRow()
	rowmath.Fill(row, value)
	return &Node{func(*Reader) Rows { return func(int) []float32 { return row } }}
}

// Derive returns a node whose rows are filled in from those of others.
func (p *Plan) Derive(fill func(out []float32, in [][]float32), inputs ...*Node) *Node {
	return &Node{func(r *Reader) Rows {
		out, in, sources := p.NewRow(), make([][]float32, len(inputs)), r.all(inputs)
		return func(y int) []float32 {
			for i, source := range sources {
				in[i] = source(y)
			}
			fill(out, in)
			return out
		}
	}}
}

// Mask returns a named mask or an object, from 0 to 1.
func (p *Plan) Mask(name string) *Node {
	return p.once(measure{of: name}, func() *Node {
		if p.budget.admits(name) {
			return p.prepare(measure{of: name})
		}
		return p.baked(name, func() packed { return p.pack(p.Masks(name)[name]) })
	})
}

// Measure returns one that gives way.
func (p *Plan) Measure(of string) *Node { return p.node(measure{of: of}) }

func (p *Plan) node(m measure) *Node {
	return p.once(m, func() *Node { return p.matched(m, p.prepare(m)) })
}

// prepare is to a plan what workOut is to a pass.
func (p *Plan) prepare(m measure) *Node {
	switch m.of {
	case ofHeight:
		return p.stretch(sheetOf(p.Map), sloping)
	case ofSlope:
		return p.Derive(func(out []float32, in [][]float32) {
			measureSlopeRow(&gradients{out, in[0], in[1]}, 0, len(out))
		}, p.gradientNodes(m.radius)...)
	case ofAspect:
		return p.Derive(func(out []float32, in [][]float32) {
			measureAspectRow(&gradients{out, in[0], in[1]}, 0, len(out))
		}, p.gradientNodes(m.radius)...)
	case ofCurvature:
		return p.measured(m, smooth, func() grid.Map {
			small := p.reducedFor(m.radius, curvatureCells)
			return gridmath.With(small.Map, small.bends(m.radius))
		})
	case ofOcclusion:
		return p.measured(m, smooth, func() grid.Map {
			radius := min(m.radius, p.side())
			small := p.reducedFor(radius, horizonCells)
			return gridmath.With(small.Map, small.hiddenSky(radius))
		})
	case ofNoise:
		return nodeOf(p.out.noise(m.pattern))
	case ofImage:
		return p.image(m)
	}
	switch {
	case fittedOf(m.of) != nil:
		return p.prepareFitted(m.of)
	case LayerOf(m.of) != nil:
		return p.layerNode(m)
	}
	if named, found := p.Library.NamedMask(m.of); found {
		return p.named(named)
	}
	if object, found := p.Library.ShownObject(m.of); found {
		return p.objects(object)
	}
	return p.constant(0)
}

// measured is a measure that is kept with the terrain.
func (p *Plan) measured(what any, f filter, work func() grid.Map) *Node {
	return p.stretch(sheetOf(cachedMap(p.Evaluator, what, work)), f)
}

// gradientNodes are the rise to the east and to the south at a radius.
func (p *Plan) gradientNodes(radius float64) []*Node {
	type gradient struct {
		radius float64
		way    int
	}
	var both [2]grid.Map
	nodes := make([]*Node, len(both))
	for way := range nodes {
		key := gradient{radius, way}
		nodes[way] = p.once(key, func() *Node {
			return p.measured(key, smooth, func() grid.Map {
				if both[way].Values == nil {
					small, east, south := p.reducedGradient(radius)
					both = [2]grid.Map{gridmath.With(small.Map, east), gridmath.With(small.Map, south)}
				}
				return both[way]
			})
		})
	}
	return nodes
}

func (p *Plan) layerNode(m measure) *Node {
	f := LayerOf(m.of)
	layer := p.layer(f)
	switch {
	case layer == nil:
		return p.constant(0)
	case f != field.Flow:
		return p.stretch(sheetOf(gridmath.With(p.Map, layer)), straight)
	}
	return p.measured(m, straight, func() grid.Map {
		small := p.gridFor(m.radius, gradientCells)
		return gridmath.With(small.Map, small.meanFlow(p.shrink(layer, small).Values, m.radius))
	})
}

// named combines a mask's rules and its paint as its rows are read. Only a feather needs all of them beforehand.
func (p *Plan) named(m Named) *Node {
	feather := m.Values["feather"]
	if feather == 0 {
		return p.painted(m.Name, p.combined(m))
	}
	return p.baked(m.Name, func() packed {
		const enough = 12 // cells along the feather
		cells := p.onCells()
		sharp := cells.painted(m.Name, cells.combined(m))
		small := p.gridFor(feather, enough)
		white := p.shrinkSheet(sheet{p.Width, p.Height, sharp.Open}, small).Values
		small.blurMetres(white, feather)
		return small.pack(white)
	})
}

// onCells is the plan on the evaluator's own grid.
func (p *Plan) onCells() *Plan {
	if p.out.Width == p.Width && p.out.Height == p.Height {
		return p
	}
	if p.cells == nil {
		p.cells = p.NewPlan(p.ctx, 0)
	}
	return p.cells
}

// combined is a mask before its paint.
func (p *Plan) combined(m Named) *Node {
	isInverted := (m.Values["invert"] == 1) != (m.StartsWhite && len(m.Rules) == 0)
	terms := make([]term, len(m.Rules))
	measures := make([]*Node, len(terms))
	shadings := make([]func(*Reader) shader, len(terms))
	for i, rule := range m.Rules {
		if terms[i] = p.termOf(rule); i == 0 {
			terms[i] = terms[i].asFirst()
		}
		all := []float32{0}
		if f := LayerOf(rule.Of); f != nil && p.layer(f) != nil {
			all = p.layer(f)
		}
		measures[i], shadings[i] = p.node(terms[i].measure), p.shading(terms[i], all)
	}
	return &Node{func(r *Reader) Rows {
		white, values, shaders := p.NewRow(), r.all(measures), make([]shader, len(terms))
		for i, open := range shadings {
			shaders[i] = open(r)
		}
		return func(y int) []float32 {
			if len(terms) == 0 { // or else the first replaces it
				clear(white)
			}
			for i, t := range terms {
				if t.combine != Multiply || !rowmath.IsZero(white) {
					t.combineWith(white, shaders[i](values[i](y), y))
				}
			}
			if isInverted {
				invert(white)
			}
			return white
		}
	}}
}
