package slide

//go:generate go run -C ../../../scripts/avo . slide ../../sim/internal/slide/kernel_amd64.s

//go:noescape
func talusAVX2(r *rules, moved, heights *int32, n, across, along int)

//go:noescape
func creepAVX2(r *rules, moved, heights *int32, n, across, along int)

//go:noescape
func settleAVX2(r *rules, next, heights, east, north, south *int32, n int, sums *laneSums)

//go:noescape
func profileAVX2(rock *hardRock, first, n int)

//go:noescape
func resistAVX2(r *rules, rock *hardRock, moved *int32, first, n, across, along int)
