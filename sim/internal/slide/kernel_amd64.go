package slide

//go:generate go run -C ../../../scripts/avo . slide ../../sim/internal/slide/kernel_amd64.s

//go:noescape
func talusAVX2(r *rules, f *window, n int)

//go:noescape
func creepAVX2(r *rules, f *window, n int)

//go:noescape
func rockTalusAVX2(r *rules, f *window, s *segment, n int)

//go:noescape
func rockCreepAVX2(r *rules, f *window, s *segment, n int)

//go:noescape
func looseAVX2(r *rules, f *window, s *segment, n int)

//go:noescape
func loadRowAVX2(rock *hardRock, cells *row, slices *int32, first, n int)

//go:noescape
func integrateAVX2(rock *hardRock, cells *row, slices *int32, n int)

//go:noescape
func findSteepAVX2(r *rules, f *window, s *segment, n int)

//go:noescape
func hardenAVX2(f *window, s *segment, n int)

//go:noescape
func fadeBedsAVX2(f *window, s *segment, n int)

//go:noescape
func applyAVX2(r *rules, next, heights, west, north, south *int32, n int, sums *laneSums, coast bool)

//go:noescape
func steepestAVX2(f *window, most *[2][lanes]float32, n int)
