// Package stack lays materials over one another, and gives each cell their weights and their colour.
//
// A material hides a share of what lies below it: its mask times its opacity. The first covers all the ground. Its
// weight is that share of what the later ones leave, so the weights add up to 1. The colour is the materials' own,
// mixed by their weights in linear light, and then varied by noise that has a mean of 0.
//
// Paint shows, however low its material lies: a share of a painted cell has the stack only up to that material.
package stack

import (
	"slices"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/param"
)

// Material is one that is shown.
type Material struct {
	Mask    string       // its name in the plan's library
	Values  param.Values // of Params
	Colours []uint32     // as 0xRRGGBB; at least one
}

// Stack is some materials on a terrain. Any goroutine may read it.
type Stack struct {
	newRow func() []float32
	layers []layer
	relief relief
}

// layer is a material with the maps that it needs.
type layer struct {
	cover *mask.Node // nil for the first
	// uncovering is the share of a cell on which nothing lies over it. It is nil for the last, and without any paint.
	uncovering *mask.Node
	opacity    float32
	ramp       ramp
	reliefs
}

// New does the heavy work, with the plan's pool. There must be a material. sun is a unit step towards it, or 0 if the
// ground is not to be lit.
func New(p *mask.Plan, materials []Material, sun mask.Step) *Stack {
	s := &Stack{newRow: p.NewRow, relief: newRelief(p, sun)}
	for i, m := range materials {
		l := layer{opacity: float32(m.Values["opacity"]), ramp: newRamp(p, m)}
		l.reliefs = reliefsOf(m.Values, l.ramp.headroom)
		if i > 0 {
			l.cover = p.Mask(m.Mask)
		}
		if i+1 < len(materials) {
			l.uncovering = p.Uncovering(m.Mask)
		}
		s.layers = append(s.layers, l)
	}
	return s
}

// Weights returns a function that gives row y of each material, or nil for one that does not show in that row. They are
// valid until its next call. Each goroutine needs its own.
func (s *Stack) Weights() func(y int) [][]float32 { return s.weights(mask.NewReader()) }

func (s *Stack) weights(r *mask.Reader) func(y int) [][]float32 {
	rows, shown := make([][]float32, len(s.layers)), make([][]float32, len(s.layers))
	covers := make([]mask.Rows, len(s.layers))
	shares := make([][]float32, len(s.layers))
	for i, l := range s.layers {
		if l.uncovering != nil {
			shares[i] = s.newRow()
		}
		if rows[i] = s.newRow(); l.cover != nil {
			covers[i] = r.Rows(l.cover)
		}
	}
	return func(y int) [][]float32 {
		clear(shown)
		left := rows[0] // what the materials so far have not hidden
		rowmath.Fill(left, 1)
		uncovered := 0 // materials still to come that paint has kept a share for
		for i, l := range s.layers {
			if l.uncovering != nil {
				uncoverRow(&laying{taken: shares[i], left: left, shares: r.Rows(l.uncovering)(y)}, 0, len(left))
				uncovered++
			}
		}
		for i, l := range slices.Backward(s.layers[1:]) {
			if l.uncovering != nil {
				rowmath.AddScaled(left, left, shares[i+1], 1)
				uncovered--
			}
			cover, weight := covers[i+1](y), rows[i+1]
			if rowmath.IsZero(cover) {
				continue
			}
			layRow(&laying{weight, left, cover, l.opacity}, 0, len(left))
			shown[i+1] = weight
			if uncovered == 0 && rowmath.IsZero(left) {
				return shown
			}
		}
		if shares[0] != nil {
			rowmath.AddScaled(left, left, shares[0], 1)
		}
		shown[0] = left
		return shown
	}
}

// laying gives a material its part of what the others have left of a row.
type laying struct {
	taken, left, shares []float32
	opacity             float32
}

//gully:kernel
func lay(l *laying, x int) { l.take(x, float32(portable.Clamp(l.shares[x]*l.opacity, 0, 1)*l.left[x])) }

// uncover takes shares of the whole cell. Rounding may take their sum past 1.
//
//gully:kernel
func uncover(l *laying, x int) { l.take(x, portable.Least(l.shares[x], l.left[x])) }

func (l *laying) take(x int, share float32) { l.taken[x], l.left[x] = share, l.left[x]-share }
