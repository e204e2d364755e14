package flow

import "github.com/gully/gully/internal/portable"

// A share is kept as a fraction of wholeShare, rounded down so that a cell's shares never add up to more.
const (
	shareBits  = 15
	wholeShare = 1 << shareBits
)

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
func (b *Batch) isotropy(focus float32) float32 {
	return float32((mostFocus-portable.Clamp(focus, leastFocus, mostFocus))*b.gain) + 1
}

// sum8 adds in pairs, which results depend on.
func sum8(v *[8]float32) float32 {
	return ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]))
}

// Split shares each cell's water among its receivers by slope, and sets Nearness and Slope from its level. After a
// Route, it must be the first thing done with a batch.
func (b *Batch) Split() { splitRow(b, 0, len(b.Lanes)) }

//gully:kernel
func split(b *Batch, i int) {
	cell := b.Lanes[i]
	level, ways, around := b.level[cell], int32(b.ways[cell]), b.levelsAround(i)
	var weights, near, slopes, squares [8]float32
	for k := range 8 {
		slope := float32(float32(level-around[k]) * perDistance[k])
		if ways&(1<<k) != 0 {
			weights[k] = portable.Greatest(slope, 0.5) // the way over a flat counts too
			slopes[k] = float32(weights[k] * slope)
		}
		near[k], squares[k] = float32(weights[k]*perDistance[k]), float32(weights[k]*weights[k])
	}
	sum := portable.Greatest(sum8(&weights), 1e-6)
	factor := b.isotropy(sum8(&squares) / sum / sum)
	b.Nearness[i], b.Slope[i] = sum8(&near)/sum*factor, sum8(&slopes)/sum*factor
	for pair := range 4 {
		low, high := weights[2*pair]/sum, weights[2*pair+1]/sum
		b.shares[2*pair*BatchSize+i], b.shares[(2*pair+1)*BatchSize+i] = low, high
		b.kept[pair][b.place+i] = uint32(int32(low*wholeShare) | int32(high*wholeShare)<<16)
	}
}

// keptShare is that of a step from the ith cell, in fractions of wholeShare.
func (b *Batch) keptShare(i, k int) int32 {
	return int32(b.kept[k/2][b.place+i] >> (k % 2 * 16) & 0xffff)
}

// Share is the part of the ith cell's water that takes a step, and perStep 1 over that step's length.
// Kernels may call it.
func (b *Batch) Share(i, k int) (share, perStep float32) {
	return float32(b.keptShare(i, k)) * (1.0 / wholeShare), perDistance[k]
}

// MeasureSlopes sets Nearness, and Slope from each cell's ground to its receivers' present levels.
func (b *Batch) MeasureSlopes() { measureSlopeRow(b, 0, len(b.Lanes)) }

//gully:kernel
func measureSlope(b *Batch, i int) {
	height, around := b.heights[b.Lanes[i]], b.levelsAround(i)
	var near, slopes, squares [8]float32
	for k := range 8 {
		share := float32(b.keptShare(i, k))
		near[k], squares[k] = float32(share*perDistance[k]), float32(share*share)
		slopes[k] = float32(near[k] * float32(height-around[k]))
	}
	focus := sum8(&squares) * (1.0 / wholeShare / wholeShare)
	factor := b.isotropy(focus)
	b.focus[i] = focus
	b.Nearness[i], b.Slope[i] = sum8(&near)*(1.0/wholeShare)*factor, sum8(&slopes)*(1.0/wholeShare)*factor
}

// PerWidth is a cell's side over the width of the strip that it drains. It follows MeasureSlopes, in the same visit.
// Kernels may call it.
func (b *Batch) PerWidth(i int) float32 {
	const askew, along = 0.293, 0.343 // the focus on a plane that falls 22.5° off the grid, and along it
	return portable.Sqrt(portable.Clamp(b.focus[i], askew, along) / along)
}
