package terrain

//go:generate go run -C ../../../scripts/avo . terrain ../../sim/internal/terrain/kernel_amd64.s

//go:noescape
func tallyAVX2(sums *census, heights, before *int32, wear, deposit *float32, n int, quantum uint32)

//go:noescape
func countAVX2(sums *census, heights, bedrock, before *int32, n int, risen int32)

//go:noescape
func shiftAVX2(sums *shifted, heights, bedrock, before *int32, metres *float32, n int, perQuantum uint32, floor int32)

//go:noescape
func layAVX2(l *laying, heights, bedrock *int32, worn, metres, sediment, wear *float32, n int)

//go:noescape
func sampleAVX2(h *Inheritance, out, north, south *float32, n int, x int32, v uint32)

//go:noescape
func holdSeaAVX2(heights, bedrock *int32, n int, sea int32) int64

//go:noescape
func holdLockAVX2(heights, bedrock, anchor *int32, leeway *float32, n int, perQuantum uint32) int64

//go:noescape
func wearRockAVX2(bedrock, heights *int32, n int)

//go:noescape
func drainRunoffAVX2(flow *float32, runoff *int32, n int, unit uint32)

//go:noescape
func restrainAVX2(moved, heights, anchor *int32, leeway *float32, levels *Levels, n, across int, perQuantum uint32)
