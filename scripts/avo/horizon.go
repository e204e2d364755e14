package main

func horizons() {
	function("raiseAVX2", "func(highest, near, far *byte, n int, perMetre float32)")
	arrays, next := arraysAt("highest", "near", "far")
	perMetre := floatArgument("perMetre")
	repeat(lanes, func() {
		store(arrays[0], greatestInt(mul(sub(load(arrays[2]), arrays[1]), perMetre), arrays[0]))
		next()
	})
	finish()

	function("admitAVX2", "func(light, horizon *byte, n int, share float32)")
	arrays, next = arraysAt("light", "horizon")
	share := floatArgument("share")
	repeat(lanes, func() {
		tangent := load(arrays[1])
		store(arrays[0], add(divide(share, add(mul(tangent, tangent), float(1))), arrays[0]))
		next()
	})
	finish()
}
