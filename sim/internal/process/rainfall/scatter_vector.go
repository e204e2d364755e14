//go:build amd64 || arm64

package rainfall

//go:noescape
func countQuarters(crowds *uint8, cells *int32, quarter int)

//go:noescape
func erodeQuarters(heights, cells *int32, quarter int, taken *int32, crowds *uint8)
