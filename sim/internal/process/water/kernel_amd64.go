package water

//go:generate go run -C ../../../../scripts/avo . water ../../sim/internal/process/water/kernel_amd64.s

//go:noescape
func facesAVX2(r *rules, f *faceRun, n int)

//go:noescape
func cellsAVX2(r *rules, c *cellRun, n int)
