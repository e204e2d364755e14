package pyramid

//go:generate go run -C ../../../scripts/avo . pyramid ../../sim/internal/pyramid/kernel_amd64.s

//go:noescape
func addRowAVX2(sums, row *float32, n int, weight uint32)

//go:noescape
func addHeightsAVX2(sums *float32, row *int32, n int, weight uint32)

//go:noescape
func slopesAVX2(sum *int64, out, heights *float32, n, stride int, perQuantum uint32)

//go:noescape
func locateAVX2(p *places, across *int32, meanderX, meanderY *segmentValues,
	n int, down, stride, origin int32, meander uint32)

//go:noescape
func linearAVX2(out *segmentValues, p *places, values *float32, n, stride int)

//go:noescape
func creasedAVX2(out *samples, p *places, values *float32, n, stride int)

//go:noescape
func blendAVX2(b *blending, p *segment, n int)
