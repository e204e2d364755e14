package pyramid

//go:generate go run -C ../../../scripts/avo . pyramid ../../sim/internal/pyramid/kernel_amd64.s

//go:noescape
func addRowAVX2(sums, row *float32, n int, weight uint32)

//go:noescape
func addHeightsAVX2(sums *float32, row *int32, n int, weight uint32)

//go:noescape
func steepenAVX2(sum *int64, out, ground *float32, n, stride int, perQuantum uint32)

//go:noescape
func locateAVX2(p *places, across *int32, bendX, bendY *run, n int, down, stride, origin int32, meander uint32)

//go:noescape
func linearAVX2(out *run, p *places, values *float32, n, stride int)

//go:noescape
func creasedAVX2(out *samples, p *places, values *float32, n, stride int)

//go:noescape
func blendAVX2(b *blending, p *strip, n int)
