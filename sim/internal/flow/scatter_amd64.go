package flow

import (
	"github.com/gully/gully/internal/simd"
)

// scattersByHand reports whether the assembly takes the cells within the edges. It goes through all eight steps without
// a branch, which pays only where a cell has several ways.
func (n *Network) scattersByHand() bool { return n.multiple && simd.On() }

// enqueueAll is the loop of enqueueReceivers. It returns how many cells it has put from next on.
//
//go:noescape
func enqueueAll(next, cells *int32, count int, ways, waiting *uint8, stride int) (added int)

// passAllAmounts is the loop of PassAmounts.
//
//go:noescape
func passAllAmounts(to *Amounts, b *Batch, passed *Passed)

// passAllLoads is the loop of PassLoads.
//
//go:noescape
func passAllLoads(to *int64, b *Batch, loads *int64, offsets *[8]int32)
