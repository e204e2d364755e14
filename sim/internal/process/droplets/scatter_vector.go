//go:build amd64 || arm64

package droplets

// These scatter, and mostly visit only the drops of a set, which a kernel cannot. They check no bounds.

// findVector is dropSet.findPlainly, but may set bits beyond the size in its last word.
//
//go:noescape
func findVector(s *dropSet, values *column[int32], size int)

// pressVector is stamp.pressPlainly, for a set that is not empty.
//
//go:noescape
func pressVector(s *stamp, heights []int32, offset int, cells, factors *int32, set uint64)

// layVector is batchChanges.layPlainly.
//
//go:noescape
func layVector(b *batchChanges, heights *int32, stride int)

// wetVector is the loop of changes.wet, for at least one cell.
//
//go:noescape
func wetVector(runoffs, cells *int32, count int, water int32)
