package terrain

//go:generate go run -C ../../../scripts/avo . terrain ../../sim/internal/terrain/transfer_amd64.s

//go:noescape
func restrainAVX2(moved, heights, anchor *int32, leeway *float32, levels *Levels, n, across int, perQuantum uint32)
