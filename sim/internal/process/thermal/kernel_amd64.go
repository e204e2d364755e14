package thermal

//go:generate go run -C ../../../../scripts/avo . thermal ../../sim/internal/process/thermal/kernel_amd64.s

//go:noescape
func facesAVX2(r *rules, moved, heights *int32, n, across, along int)

//go:noescape
func settleAVX2(next, heights, east, north, south *int32, n int) (changed int32)
