package terrain

//go:generate go run -C ../../../scripts/avo . terrain ../../sim/internal/terrain/kernel_amd64.s

//go:noescape
func accountAVX2(sums *cellStats, heights, accounted *int32, wear, deposit *float32, n int, quantum uint32)

//go:noescape
func measureAVX2(sums *cellStats, heights, bedrock, accounted *int32, n int, risen int32)

//go:noescape
func sampleAVX2(h *CoarseGrid, out, north, south *float32, n int, x int32, v uint32)

//go:noescape
func enforceSeaAVX2(heights, bedrock *int32, n int, sea int32) int64

//go:noescape
func enforceLockAVX2(heights, bedrock, lockHeights *int32, leeway *float32, n int, perQuantum uint32) int64

//go:noescape
func lowerBedrockAVX2(bedrock, heights *int32, n int)

//go:noescape
func drainRunoffAVX2(flow *float32, runoff *int32, n int, unit uint32)

//go:noescape
func restrainAVX2(moved, heights, lockHeights *int32, leeway *float32, levels *Levels, n, across int, perQuantum uint32)
