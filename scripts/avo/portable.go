package main

// rsqrt is portable.Rsqrt.
func rsqrt(x op) op {
	half := mul(x, float(0.5))
	y := subInt(load(bits(0x5f375a86)), shiftRight(x, 1))
	threeHalves := load(float(1.5))
	for range 2 {
		y = mul(y, sub(threeHalves, mul(mul(half, y), y)))
	}
	return y
}

// recip is portable.Recip.
func recip(x op) op {
	y, two := subInt(load(bits(0x7ef311c7)), x), load(float(2))
	for range 3 {
		y = mul(y, sub(two, mul(x, y)))
	}
	return y
}

// rcbrt is portable.Rcbrt.
func rcbrt(x op) op {
	third := mul(x, float(1.0/3))
	y := subInt(load(bits(0x54a21d2a)), toInt(mul(toFloat(x), float(1.0/3))))
	for range 2 {
		y = mul(y, sub(load(float(4.0/3)), mul(mul(mul(third, y), y), y)))
	}
	return y
}

// log2 is portable.Log2.
func log2(x op) op {
	t := sub(or(and(x, bits(0x7fffff)), float(1)), float(1))
	correction := add(mul(t, add(mul(t, float(0.0803073)), float(-0.23669342))), float(0.43807325))
	whole := toFloat(subInt(shiftRight(x, 23), bits(127)))
	return add(add(whole, t), mul(mul(t, sub(load(float(1)), t)), correction))
}

// exp2 is portable.Exp2.
func exp2(x op) op {
	whole := roundDown(x)
	t := sub(x, whole)
	correction := add(mul(t, add(mul(t, float(0.0136862)), float(0.0654446))), float(0.3069967))
	return addInt(sub(add(t, float(1)), mul(mul(t, sub(load(float(1)), t)), correction)), shiftLeft(toInt(whole), 23))
}
