package local

//go:generate go run -C ../../../../../scripts/avo . local ../../sim/internal/process/rivers/local/kernel_amd64.s

// avx2Kernels round n up to whole vectors.
var avx2Kernels = [...]kernel{
	sharpenAVX2, raiseWaterAVX2, lowerWaterAVX2, findReceiversAVX2, gatherAVX2, prepareAVX2, cutAVX2,
}

func sharpenAVX2(w *window, r *rules, side, first, n int)
func raiseWaterAVX2(w *window, r *rules, side, first, n int)
func lowerWaterAVX2(w *window, r *rules, side, first, n int)
func findReceiversAVX2(w *window, r *rules, side, first, n int)
func gatherAVX2(w *window, r *rules, side, first, n int)
func prepareAVX2(w *window, r *rules, side, first, n int)
func cutAVX2(w *window, r *rules, side, first, n int)

//go:noescape
func hardenAVX2(w *window, s *strata, first, n int)
