package terrain

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/portable"
)

// Displace moves what lies on the ground of a terrain in main memory sideways: each live cell gets the layers from so
// many cells to its east and south. The offsets have a value for each live cell.
func (t *Terrain) Displace(east, south []float32) {
	live := layerFrame{t.Index(0, 0), t.Stride, t.Columns, t.Rows, t.Edges == Wrap}
	old := make([]float32, t.Len())
	eachLand := func(set func(cell int, value float32)) {
		t.Pool.Rows(t.Rows, t.Columns, func(_, from, to int) {
			for at := from * t.Columns; at < to*t.Columns; at++ {
				x, y := at%t.Columns, at/t.Columns
				if cell := t.Index(x, y); t.Bedrock[cell] != Held && (east[at] != 0 || south[at] != 0) {
					set(cell, live.at(old, x, y, east[at], south[at]))
				}
			}
		})
	}
	for _, layer := range t.displaced() {
		if copy(old, layer) > 0 {
			eachLand(func(cell int, value float32) { layer[cell] = value })
		}
	}
	for cell, rock := range t.Bedrock {
		if old[cell] = 0; rock != Held {
			old[cell] = float32(t.Heights[cell] - rock)
		}
	}
	eachLand(func(cell int, depth float32) { t.Bedrock[cell] = max(t.Heights[cell]-int32(depth), noSea) })
	t.copyBedrockToRim()
	t.inheritedFlow = t.displacedCoarse(t.inheritedFlow, east, south)
	t.inheritedDeposit = t.displacedCoarse(t.inheritedDeposit, east, south)
}

// displacedCoarse is Displace for a layer of a coarser level, which it leaves as it is.
func (t *Terrain) displacedCoarse(layer, east, south []float32) []float32 {
	if len(layer) == 0 {
		return layer
	}
	coarse := layerFrame{0, int(t.coarseStride), int(t.coarseStride), int(t.coarseRows), false}
	scale := float32(coarse.columns-2) / float32(t.Width)
	under := func(ringed, count, cells, live int) int {
		return min(max((2*ringed-1)*cells/(2*(count-2))+t.inset, 0), live-1)
	}
	moved := make([]float32, len(layer))
	for i := range moved {
		x, y := i%coarse.columns, i/coarse.columns
		at := under(y, coarse.rows, t.Height, t.Rows)*t.Columns + under(x, coarse.columns, t.Width, t.Columns)
		moved[i] = coarse.at(layer, x, y, float32(east[at]*scale), float32(south[at]*scale))
	}
	return moved
}

// layerFrame says where the cells of a layer are stored.
type layerFrame struct {
	first, stride, columns, rows int
	wraps                        bool
}

// at interpolates a layer at some cells east and south of (x, y).
func (f layerFrame) at(layer []float32, x, y int, east, south float32) float32 {
	around := func(at int, offset float32, cells int) (before, after int, share float32) {
		whole := math.Floor(float64(offset))
		at += int(whole)
		share = offset - float32(whole)
		if f.wraps {
			at = (at%cells + cells) % cells
			return at, (at + 1) % cells, share
		}
		return min(max(at, 0), cells-1), min(max(at+1, 0), cells-1), share
	}
	left, right, u := around(x, east, f.columns)
	top, bottom, v := around(y, south, f.rows)
	upper, lower := layer[f.first+top*f.stride:], layer[f.first+bottom*f.stride:]
	return portable.Mix(portable.Mix(upper[left], upper[right], u), portable.Mix(lower[left], lower[right], u), v)
}

// Layers are a copy of all that Displace moves. They never change.
type Layers struct {
	floats                          [][]float32
	sediment                        []int32
	quantum                         float64 // of the sediment
	inheritedFlow, inheritedDeposit []float32
}

func (s *State) displaced() [][]float32 { return [][]float32{s.wear, s.deposit, s.Flow, s.Water} }

// CopyLayers is for a state in main memory.
func (s *State) CopyLayers() *Layers {
	l := &Layers{nil, make([]int32, s.Len()), s.Quantum, s.inheritedFlow, s.inheritedDeposit}
	for _, layer := range s.displaced() {
		l.floats = append(l.floats, slices.Clone(layer))
	}
	for cell, rock := range s.Bedrock {
		if rock != Held {
			l.sediment[cell] = s.Heights[cell] - rock
		}
	}
	return l
}

// SetLayers puts a copy back under the present heights.
func (s *State) SetLayers(l *Layers) {
	for i, layer := range s.displaced() {
		copy(layer, l.floats[i])
	}
	for cell, depth := range l.sediment {
		if s.Bedrock[cell] != Held {
			s.Bedrock[cell] = max(s.Heights[cell]-int32(float64(depth)*l.quantum/s.Quantum), noSea)
		}
	}
	s.copyBedrockToRim()
	s.inheritedFlow, s.inheritedDeposit = l.inheritedFlow, l.inheritedDeposit
}

// Bytes is the memory of a copy, which may be nil.
func (l *Layers) Bytes() int {
	if l == nil {
		return 0
	}
	cells := len(l.sediment)
	for _, layer := range l.floats {
		cells += len(layer)
	}
	return 4 * cells
}
