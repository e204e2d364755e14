//go:build !amd64 && !arm64

package droplets

const noVectors = "this processor has no vector kernels"

func findVector(*dropSet, *column[int32], int)                 { panic(noVectors) }
func pressVector(*stamp, []int32, int, *int32, *int32, uint64) { panic(noVectors) }
func layVector(*batchChanges, *int32, int)                     { panic(noVectors) }
func wetVector(*int32, *int32, int, int32)                     { panic(noVectors) }
