package flow

import "math/bits"

// Amounts are quantities that water carries, which add up where streams meet. The last is not carried.
type Amounts [4]float32

// Passed holds what each cell of a batch hands on, for each of the Amounts that is carried.
type Passed [3][BatchSize]float32

// receiver returns the cell that a step from the ith leads to, which must be one of its ways.
func (n *Network) receiver(b *Batch, i, k int) int32 {
	if i >= b.inner {
		return b.receivers[k*BatchSize+i]
	}
	return b.Cells[i] + n.offsets[k]
}

// PassAmounts adds each cell's amounts, by its shares, to those of its receivers. It follows Split, in the same visit.
func (n *Network) PassAmounts(b *Batch, passed *Passed, to []Amounts) {
	first := 0
	if n.scattersByHand() && b.inner > 0 {
		passAllAmounts(&to[0], b, passed)
		first = b.inner
	}
	for i := first; i < len(b.Cells); i++ {
		for ways := n.ways[b.Cells[i]]; ways != 0; ways &= ways - 1 {
			k := bits.TrailingZeros8(ways) & 7
			sum, share := &to[n.receiver(b, i, k)], b.shares[k*BatchSize+i]
			sum[0] += float32(share * passed[0][i])
			sum[1] += float32(share * passed[1][i])
			sum[2] += float32(share * passed[2][i])
		}
	}
}

// PassLoads adds each cell's load, which must not be negative, to its receivers' in whole units. The first receiver
// gets the remainder. A cell without receivers must have no load.
func (n *Network) PassLoads(b *Batch, loads *[BatchSize]int64, to []int64) {
	first := 0
	if n.scattersByHand() && b.inner > 0 {
		passAllLoads(&to[0], b, &loads[0], &n.offsets)
		first = b.inner
	}
	for i := first; i < len(b.Cells); i++ {
		ways := n.ways[b.Cells[i]]
		if ways == 0 {
			continue
		}
		left := loads[i]
		for others := ways & (ways - 1); others != 0; others &= others - 1 {
			k := bits.TrailingZeros8(others) & 7
			// Past 2^49 units the product wraps, which only leaves more to the first.
			part := int64(uint64(loads[i]) * uint64(b.keptShare(i, k)) >> shareBits)
			to[n.receiver(b, i, k)] += part
			left -= part
		}
		to[n.receiver(b, i, bits.TrailingZeros8(ways)&7)] += left
	}
}
