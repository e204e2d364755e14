package droplets

//go:generate go run -C ../../../../scripts/avo . droplets ../../sim/internal/process/droplets/kernel_amd64.s

// The kernels that take a batch work on n drops, rounded up to whole registers.

// placeAVX2 sets each drop's cell, spot and corner.
//
//go:noescape
func placeAVX2(r *rules, drops *batch, scratch *scratch, n int, within *window)

// crowdAVX2 counts a drop on each spot.
//
//go:noescape
func crowdAVX2(spots *int32, n int, crowds *uint8)

// senseAVX2 reads the ground under the drops, and turns them.
//
//go:noescape
func senseAVX2(r *rules, drops *batch, scratch *scratch, n int, heights, bedrock *int32, crowds *uint8)

// moveAVX2 finds where the drops go. Meanwhile it fetches the bedrock and runoff of the next batch into the cache.
//
//go:noescape
func moveAVX2(r *rules, drops *batch, scratch *scratch, n int, next *batch, bedrock, runoff *int32)

// exchangeAVX2 finds what the drops would take or lay without masks, and fetches the next batch's heights.
//
//go:noescape
func exchangeAVX2(r *rules, drops *batch, scratch *scratch, n int, next *batch, heights *int32)

// resistAVX2 is the first half of terrain.Allow.
//
//go:noescape
func resistAVX2(r *rules, drops *batch, scratch *scratch, n int, m *masks)

// lockAVX2 is the second half of terrain.Allow, and limitDeposit. It marks as scalar the drops that dig beside the lock
// or are at an edge.
//
//go:noescape
func lockAVX2(r *rules, drops *batch, scratch *scratch, n int, m *masks, heights *int32)

// commitAVX2 takes the step for all but the scalar drops, and adds their runoff. It marks those that go beyond from and
// to.
//
//go:noescape
func commitAVX2(r *rules, drops *batch, scratch *scratch, n int, runoff *int32, from, to int32)

// stopAVX2 is rules.stop without a lock. It marks as scalar the drops in the sea, and those with more load than they
// may lay down.
//
//go:noescape
func stopAVX2(r *rules, drops *batch, scratch *scratch, n int, bedrock *int32, crowds *uint8)

// listAVX2 is changes.add for all but the border drops.
//
//go:noescape
func listAVX2(r *rules, drops *batch, scratch *scratch, n int, discs *digs, corners *deposits, packing *uint8)

// layAVX2 is the loop of deposits.apply.
//
//go:noescape
func layAVX2(heights, cells *int32, north, south *[2]int32, n, stride int)

// digAVX2 is the loop of disc.dig. It also writes the cells up to the end of a register, unchanged.
//
//go:noescape
func digAVX2(heights, cells, depths *int32, n int, weights *int32, stride, reach int)

// discWeightAVX2 is the loop of rules.discWeight, for a disc of n rows with its north-west corner at first. sign is 1
// to dig, and -1 to lay.
//
//go:noescape
func discWeightAVX2(m *masks, heights, weights *int32, first, stride, n int, sign int32) (total, most int32)

// digFreeAVX2 is the loop of disc.digFree, for such a disc.
//
//go:noescape
func digFreeAVX2(m *masks, heights, weights *int32, first, stride, n int, depth int32)
