package droplets

//go:generate go run -C ../../../../scripts/avo . droplets ../../sim/internal/process/droplets/kernel_amd64.s

// digAVX2 is the last loop of brush.dig, for n rows. It also writes the cells up to brushStride, unchanged.
//
//go:noescape
func digAVX2(heights, weights *int32, n, stride, side int, depth int32)
