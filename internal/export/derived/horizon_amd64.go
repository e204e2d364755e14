package derived

//go:generate go run -C ../../../scripts/avo . export ../../internal/export/derived/horizon_amd64.s

//go:noescape
func raiseAVX2(highest *int32, near, far *float32, n int, perMetre float32)

//go:noescape
func admitAVX2(light *float32, horizon *int32, n int, share float32)
