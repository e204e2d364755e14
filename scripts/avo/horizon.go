package main

func horizons() {
	function("raiseAVX2", "func(highest, near, far *byte, n int, perMetre float32)")
	s := newSweep()
	highest, near, far, perMetre := s.array("highest"), s.array("near"), s.array("far"), floatArgument("perMetre")
	s.each(func() { store(highest, greatestInt(mul(sub(load(far), near), perMetre), highest)) })
	finish()

	function("admitAVX2", "func(light, horizon *byte, n int, share float32)")
	s = newSweep()
	light, horizon, share := s.array("light"), s.array("horizon"), floatArgument("share")
	s.each(func() { store(light, add(divide(share, add(squared(load(horizon)), float(1))), light)) })
	finish()
}
