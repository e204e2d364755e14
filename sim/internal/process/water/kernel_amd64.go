package water

//go:generate go run -C ../../../../scripts/avo . water ../../sim/internal/process/water/kernel_amd64.s

//go:noescape
func dragAVX2(r *rules, f *faceInputs, n int)

//go:noescape
func dischargeAVX2(r *rules, f *faceInputs, n int)

//go:noescape
func moveLoadAVX2(r *rules, c *cellRow, halves *[2][lanes]int32, n int)

//go:noescape
func moveWaterAVX2(r *rules, c *cellRow, n int)

//go:noescape
func exchangeAVX2(r *rules, c *cellRow, n int)

//go:noescape
func fastestAVX2(c *cellRow, most *[lanes]float32, n int)

//go:noescape
func limitBanksAVX2(rock *hardRock, slid *int32, first, across, n int)

//go:noescape
func limitBedAVX2(r *rules, rock *hardRock, c *cellRow, oldHeights *int32, first, n int)
