package mask

import (
	"cmp"
	"math"

	"github.com/gully/gully/sim/internal/param"
)

// sway is how far a rule's limits move, in the rule's own unit, where each of four things is at its fullest.
// White spreads where that is positive. They all come to 0 on the whole, so the rule keeps its share of the map.
type sway struct{ patches, fray, gullies, shade float32 }

func swayOf(rule Rule) sway {
	v := rule.Values
	return sway{float32(v["patches"]), float32(v["fray"]), float32(v["gullies"]), float32(v["shade"])}
}

// swayParams takes the unit and the range of the rule's limits.
func swayParams(limit param.Param) []param.Param {
	slider := cmp.Or(limit.SliderMax, limit.Max) / 2
	if limit.SliderMax > 1000 {
		slider = 500
	}
	declare := func(key, label string, least float64, help string) param.Param {
		return param.Param{Key: key, Label: label, Unit: limit.Unit, Help: help, Optional: true, Auto: "not at all",
			Min: least * 2 * limit.Max, Max: 2 * limit.Max, SliderMin: least * slider, SliderMax: slider}
	}
	return []param.Param{
		declare("patches", "Patches", 0, "How far broad noise moves the limits, which makes an edge wander."),
		declare("fray", "Fray", 0, "How far fine noise and crags move the limits, which breaks an edge up."),
		declare("gullies", "Gullies", -1,
			"How much further the white reaches in gullies, and less far on ridges. Below 0 it is the other way round."),
		declare("shade", "Shade", -1,
			"How much further the white reaches on slopes that face north, and less far on those that face south."),
	}
}

// shader returns a term's shades for row y of its measure. They are the caller's until the next call.
type shader func(values []float32, y int) []float32

// shading prepares a term. all is its measure over the whole map, if that is a layer.
func (p *Plan) shading(t term, all []float32) func(*Reader) shader {
	var spread spread
	if t.isWhole {
		spread = p.spreadOf(t.measure, all)
	}
	var amounts []float32
	var movers []*Node
	moveBy := func(amount float32, mover func() *Node) {
		if amount != 0 && t.ramps != nil {
			amounts, movers = append(amounts, amount), append(movers, mover())
		}
	}
	moveBy(t.sway.patches, p.Patches)
	moveBy(t.sway.fray, p.fray)
	moveBy(t.sway.gullies, func() *Node { return p.Measure(ofHollows) })
	moveBy(t.sway.shade, p.shadiness)
	// Noise that is too fine for the grid is left out, and widens the fade as it would blur the edge in a photograph.
	// So the rule has the same share at any size. A smooth step has a variance of a twentieth of its width squared.
	fray := float64(t.sway.fray)
	widening := float64(20 * fray * fray * p.lostFray())

	return func(r *Reader) shader {
		shades, angles, moves := p.NewRow(), p.NewRow(), r.all(movers)
		return func(values []float32, y int) []float32 {
			if t.isWhole {
				spread.shade(shades, values)
				return shades
			}
			d := darkening{shades: shades, values: values}
			if t.measure.of == ofAspect {
				d.prior, d.values = shades, t.face(shades, angles, values)
			}
			for _, ramp := range t.ramps {
				width := ramp.white - ramp.black
				way := math.Copysign(1, cmp.Or(width, ramp.way))
				for i, move := range moves {
					d.moves[i], d.amounts[i] = move(y), float32(way)*amounts[i]
				}
				wider := math.Copysign(math.Sqrt(float64(width*width)+widening), way)
				if math.Abs(wider) < 1e-30 {
					ramp.darkenSharply(&d)
				} else {
					d.limit, d.perWidth = float32(ramp.black-float64((wider-width)/2)), float32(1/wider)
					darkenSmoothlyRow(&d, 0, len(shades))
				}
				d.prior = shades
			}
			return shades
		}
	}
}

// shadiness is from -1 on a cliff that faces south to 1 on one that faces north.
func (p *Plan) shadiness() *Node {
	return p.once("shadiness", func() *Node {
		_, south := p.rise()
		return p.Derive(func(out []float32, in [][]float32) {
			faceNorthRow(&northFacing{out, in[0], in[1]}, 0, len(out))
		}, south, p.tangent())
	})
}

type northFacing struct{ out, south, tangents []float32 }

//gully:kernel
func faceNorth(n *northFacing, x int) { n.out[x] = n.south[x] / (n.tangents[x] + 0.5) }
