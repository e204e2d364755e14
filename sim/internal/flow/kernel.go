package flow

import (
	"math/bits"

	"github.com/gully/gully/internal/portable"
)

// A share is stored as a fraction of wholeShare, rounded down so that a cell's shares never add up to more.
const (
	shareBits  = 15
	wholeShare = 1 << shareBits
)

// Amounts are quantities that water carries, which add up where streams meet.
type Amounts [4]float32

func (n *Network) usesAVX2(b *Batch) bool { return n.terrain.AVX2 && !b.edge }

// On a plane, the sum of the squares of a cell's shares lies between these. It is greatest where the fall is along the
// grid or a diagonal. Beyond them the water spreads from a top or runs in a channel.
const (
	leastFocus = 0.25
	mostFocus  = 0.36
)

// FocusGain is the Network.Gain for a law that cuts by area^exponent.
//
// On a plane a cell drains a strip whose width w goes with 1/√focus, and the mean slope to its receivers goes with 1/w.
// So area^m·slope goes with w^(m-1), which would cut grooves along the grid. The gain undoes that, and is fitted on a
// cone.
func FocusGain(exponent float64) float32 { return float32(1.5 * (1 - exponent)) }

// isotropy is the factor on a cell's Nearness and Slope that makes a plane wear alike in every direction. It is 1 in a
// channel.
func (n *Network) isotropy(focus float32) float32 {
	return float32((mostFocus-portable.Clamp(focus, leastFocus, mostFocus))*n.Gain) + 1
}

// sum8 adds in the order of the vector kernels.
func sum8(v *[8]float32) float32 {
	return ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]))
}

// Split shares each cell's water among its receivers by slope, and sets Nearness and Slope from its level. After a
// Route, it must be the first thing done with a batch.
func (n *Network) Split(b *Batch) {
	if n.usesAVX2(b) {
		splitAVX2(b, &b.Cells[0], len(b.Cells), &n.shares[b.place], &n.Level[0], &n.ways[0], n.terrain.Stride, n.Gain)
		return
	}
	for i, cell := range b.Cells {
		offsets := n.receivers(cell, b.edge, &b.scratch)
		var weights, near, slopes, squares [8]float32
		for ways := n.ways[cell]; ways != 0; ways &= ways - 1 {
			k := bits.TrailingZeros8(ways) & 7
			slope := float32(float32(n.Level[cell]-n.Level[cell+offsets[k]]) * perDistance[k])
			w := portable.Greatest(slope, 0.5) // the way over a flat counts too
			weights[k] = w
			near[k], slopes[k] = float32(w*perDistance[k]), float32(w*slope)
			squares[k] = float32(w * w)
		}
		sum := portable.Greatest(sum8(&weights), 1e-6)
		kept := &n.shares[int(b.place)+i]
		factor := n.isotropy(sum8(&squares) / sum / sum)
		b.Nearness[i], b.Slope[i] = sum8(&near)/sum*factor, sum8(&slopes)/sum*factor
		*kept = [8]uint16{}
		for ways := n.ways[cell]; ways != 0; ways &= ways - 1 {
			k := bits.TrailingZeros8(ways) & 7
			b.shares[i][k] = weights[k] / sum
			kept[k] = uint16(b.shares[i][k] * wholeShare)
		}
	}
}

// PassAmounts adds each cell's amounts, by its shares, to those of its receivers. It follows Split, in the same visit.
func (n *Network) PassAmounts(b *Batch, amounts *[BatchSize]Amounts, to []Amounts) {
	if n.usesAVX2(b) {
		passAmountsAVX2(b, &b.Cells[0], len(b.Cells), &amounts[0], &to[0], n.terrain.Stride)
		return
	}
	for i, cell := range b.Cells {
		offsets := n.receivers(cell, b.edge, &b.scratch)
		for ways := n.ways[cell]; ways != 0; ways &= ways - 1 {
			k := bits.TrailingZeros8(ways) & 7
			from, sum, share := &amounts[i], &to[cell+offsets[k]], b.shares[i][k]
			sum[0] += float32(share * from[0])
			sum[1] += float32(share * from[1])
			sum[2] += float32(share * from[2])
			sum[3] += float32(share * from[3])
		}
	}
}

// MeasureSlopes sets Nearness, and Slope from each cell's ground to its receivers' present levels.
func (n *Network) MeasureSlopes(b *Batch) {
	heights := n.terrain.Heights
	if n.usesAVX2(b) {
		measureSlopesAVX2(b, &b.Cells[0], len(b.Cells), &n.shares[b.place],
			&n.Level[0], &heights[0], n.terrain.Stride, n.Gain)
		return
	}
	for i, cell := range b.Cells {
		offsets := n.receivers(cell, b.edge, &b.scratch)
		var near, slopes, squares [8]float32
		for ways := n.ways[cell]; ways != 0; ways &= ways - 1 {
			k := bits.TrailingZeros8(ways) & 7
			share := float32(n.shares[int(b.place)+i][k])
			near[k], squares[k] = float32(share*perDistance[k]), float32(share*share)
			slopes[k] = float32(near[k] * float32(heights[cell]-n.Level[cell+offsets[k]]))
		}
		b.focus[i] = sum8(&squares) * (1.0 / wholeShare / wholeShare)
		factor := n.isotropy(b.focus[i])
		b.Nearness[i], b.Slope[i] = sum8(&near)*(1.0/wholeShare)*factor, sum8(&slopes)*(1.0/wholeShare)*factor
	}
}

// PerWidth is a cell's side over the width of the strip that it drains. It follows MeasureSlopes, in the same visit.
func (b *Batch) PerWidth(i int) float32 {
	const askew, along = 0.293, 0.343 // the focus on a plane that falls 22.5° off the grid, and along it
	return portable.Sqrt(portable.Clamp(b.focus[i], askew, along) / along)
}

// PassLoads adds each cell's load, which must not be negative, to its receivers' in whole units. The first receiver
// gets the remainder. A cell without receivers must have no load.
func (n *Network) PassLoads(b *Batch, loads *[BatchSize]int64, to []int64) {
	if n.usesAVX2(b) {
		passLoadsAVX2(&b.Cells[0], len(b.Cells), &n.shares[b.place], &loads[0],
			&to[0], &n.ways[0], &n.offsets, n.terrain.Stride)
		return
	}
	for i, cell := range b.Cells {
		offsets := n.receivers(cell, b.edge, &b.scratch)
		left := loads[i]
		for ways := n.ways[cell]; ways != 0; ways &= ways - 1 {
			k := bits.TrailingZeros8(ways) & 7
			// Past 2^49 units the product wraps, which only leaves more to the first.
			part := int64(uint64(loads[i]) * uint64(n.shares[int(b.place)+i][k]) >> shareBits)
			to[cell+offsets[k]] += part
			left -= part
		}
		if ways := n.ways[cell]; ways != 0 {
			to[cell+offsets[bits.TrailingZeros8(ways)&7]] += left
		}
	}
}

// Receivers visits the receivers of a batch's ith cell, each with its share and 1 over its distance.
func (n *Network) Receivers(b *Batch, i int, visit func(receiver int32, share, perDistance float32)) {
	cell := b.Cells[i]
	offsets := n.receivers(cell, b.edge, &b.scratch)
	for ways := n.ways[cell]; ways != 0; ways &= ways - 1 {
		k := bits.TrailingZeros8(ways) & 7
		visit(cell+offsets[k], float32(n.shares[int(b.place)+i][k])*(1.0/wholeShare), perDistance[k])
	}
}
