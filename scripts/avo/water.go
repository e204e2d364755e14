package main

const (
	film    = 1e-6
	trickle = 1e-12
)

func water() {
	drag()
	discharge()
	moveLoad()
	moveWater()
	exchangeLoad()
	fastest()
	limitBanks()
	limitBed()
}

func depthFactors(perShelter, depth op) (carrying, cover op) {
	ratio := least(mul(depth, perShelter), float(32))
	square := mul(ratio, ratio)
	return least(ratio, float(1)), add(mul(square, square), float(1))
}

// unlessDry goes on to the next vector, after dry, if both cells of every face are dry. Nothing crosses such a face.
func unlessDry(deeper op, dry func()) {
	asm.VPTEST(deeper, deeper)
	asm.JNZ(label("wet"))
	dry()
	asm.JMP(label("next"))
	asm.Label("wet")
}

// drag is the first half of the faces' kernel, which as one loop would wait on its own roots and quotients.
// It leaves the drag in descent, and the depth in moved.
func drag() {
	function("dragAVX2", "func(r, f *byte, n int)")
	r, f, none := record{"rules", argument("r")}, newSlices("faceInputs", "f"), zero()
	quantum, friction := r.all("quantum"), r.all("friction")
	perShelter, undercut := r.all("perShelter"), r.all("undercut")
	heightA, heightB, depthA := f.at("heightA"), f.at("heightB"), f.at("depthA")
	depthB, olds := f.at("depthB"), f.at("old")
	slid, drags, depths := f.at("faceRow+faceRow_slid"), f.at("faceRow+faceRow_descent"), f.at("faceRow+faceRow_moved")
	f.each(func() {
		a, b := load(depthA), load(depthB)
		deeper := greatest(a, b)
		unlessDry(deeper, func() { store(slid, none) })
		units := toFloat(subInt(load(heightA), heightB))
		step := mul(units, quantum)
		depth := greatest(greatest(add(a, least(step, none)), sub(b, greatest(step, none))), float(film))
		store(depths, depth)
		root := rcbrt(depth)
		old := load(olds)
		cross := mul(add(add(add(load(f.at("cross0")), f.at("cross1")), f.at("cross2")), f.at("cross3")), float(0.25))
		strength := squareRoot(add(squaredLength(old, cross), float(trickle*trickle)))
		carrying, cover := depthFactors(perShelter, deeper)
		store(slid, toInt(mul(units, least(divide(mul(mul(strength, undercut), carrying), cover), float(0.125)))))
		cube := mul(mul(root, root), root)
		store(drags, mul(mul(friction, strength), mul(mul(cube, cube), root)))
	})
	finish()
}

func discharge() {
	function("dischargeAVX2", "func(r, f *byte, n int)")
	r, f, none := record{"rules", argument("r")}, newSlices("faceInputs", "f"), zero()
	quantum, push, deepest := r.all("quantum"), r.all("push"), r.all("deepest")
	calm, maxSpeed, perCell := r.all("calm"), r.all("maxSpeed"), r.all("perCell")
	heightA, heightB, depthA := f.at("heightA"), f.at("heightB"), f.at("depthA")
	depthB, olds := f.at("depthB"), f.at("old")
	loadA, loadB := f.at("loadA"), f.at("loadB")
	discharges, descent := f.at("faceRow+faceRow_discharge"), f.at("faceRow+faceRow_descent")
	moved := f.at("faceRow+faceRow_moved")
	f.each(func() {
		a := load(depthA)
		unlessDry(or(a, depthB), func() {
			store(discharges, none)
			store(descent, none)
			store(moved, none)
		})
		depth := load(moved)
		wave := squareRoot(mul(depth, float(9.81)))
		step := mul(toFloat(subInt(load(heightA), heightB)), quantum)
		fall, drag := add(step, sub(a, depthB)), load(descent)
		pushed := add(add(mul(mul(push, least(depth, deepest)), fall), olds), mul(drag, olds))
		q := divide(pushed, add(add(add(drag, drag), float(1)), mul(wave, calm)))

		forwards := greater(pushed, none) // sooner known than q, and the same unless q is to be 0
		downhill := greatest(choose(forwards, least(fall, step), sub(none, greatest(fall, step))), none)
		donor, carried := choose(forwards, a, load(depthB)), toFloat(choose(forwards, loadA, load(loadB)))
		limit := mul(least(donor, depth), least(mul(wave, float(3)), maxSpeed))
		q = between(q, sub(none, limit), limit)
		q = and(q, greater(and(q, bits(1<<31-1)), float(trickle)))
		store(discharges, q)
		store(descent, mul(q, downhill))
		store(moved, toInt(mul(carried, divide(mul(q, perCell), add(donor, float(film))))))
	})
	finish()
}

// around returns the west, east, north and south faces of a cellRow.
func around(c slices, name string) [4]memory {
	along := c.at("along+faceRow_" + name)
	return [4]memory{along, along.Offset(4), c.at("north+faceRow_" + name), c.at("south+faceRow_" + name)}
}

func loadAll(faces [4]memory) (west, east, north, south op) {
	return load(faces[0]), load(faces[1]), load(faces[2]), load(faces[3])
}

func outwards(none, west, east, north, south op) op {
	return sub(add(sub(greatest(none, east), least(none, west)), greatest(none, south)), least(none, north))
}

func moveLoad() {
	function("moveLoadAVX2", "func(r, c, halves *byte, n int)")
	r, c, low, high := record{"rules", argument("r")}, newSlices("cellRow", "c"), zero(), zero()
	shore := addInt(r.all("sea"), bits(1))
	heights, loads := c.at("height"), c.at("load")
	moved, slids := around(c, "moved"), around(c, "slid")
	gain := func(faces [4]memory) op {
		return subInt(addInt(subInt(load(faces[0]), faces[1]), faces[2]), faces[3])
	}
	c.each(func() {
		carried, slid, height := addInt(gain(moved), loads), gain(slids), load(heights)
		inSea := greaterInt(shore, height)
		skipIfClear(inSea, "land")
		lostToSea := and(addInt(carried, slid), inSea)
		asm.VPADDD(and(lostToSea, bits(0xffff)), low, low)
		asm.VPADDD(shiftSigned(lostToSea, 16), high, high)
		asm.VPANDN(carried, inSea, carried)
		asm.VPANDN(slid, inSea, slid)
		asm.Label("land")
		store(heights, addInt(height, slid))
		store(loads, carried)
	})
	halves := pointee("halves")
	store(halves, low)
	store(halves.Offset(4*lanes), high)
	finish()
}

func moveWater() {
	function("moveWaterAVX2", "func(r, c *byte, n int)")
	r, c, none := record{"rules", argument("r")}, newSlices("cellRow", "c"), zero()
	sea, perCell, gain, flowUnit := r.all("sea"), r.all("perCell"), r.all("gain"), r.all("flowUnit")
	heights, depths, flow, outflow := c.at("height"), c.at("depth"), c.at("flow"), c.at("outflow")
	discharges := around(c, "discharge")
	c.each(func() {
		west, east, north, south := loadAll(discharges)
		depth := add(add(mul(perCell, sub(add(sub(west, east), north), south)), gain), depths)
		store(depths, and(and(depth, greater(depth, float(trickle))), greaterInt(load(heights), sea)))
		alongX, alongY := add(west, east), add(north, south)
		store(flow, add(mul(squareRoot(add(squaredLength(alongX, alongY), float(trickle*trickle))), flowUnit), flow))
		store(outflow, add(outwards(none, west, east, north, south), float(trickle)))
	})
	finish()
}

func exchangeLoad() {
	function("exchangeAVX2", "func(r, c *byte, n int)")
	r, c, none := record{"rules", argument("r")}, newSlices("cellRow", "c"), zero()
	shore := addInt(r.all("sea"), bits(1))
	dither, loadPerDepth := r.all("dither"), r.all("loadPerDepth")
	maxLoad, perShelter := r.all("maxLoad"), r.all("perShelter")
	heights, bedrock, loads := c.at("height"), c.at("bedrock"), c.at("load")
	depths, outflow := c.at("depth"), c.at("outflow")
	descents := around(c, "descent")
	c.each(func() {
		depth := load(depths)
		most := least(mul(depth, loadPerDepth), maxLoad)
		carrying, cover := depthFactors(perShelter, depth)
		exposed := divide(r.all("erosion"), cover)
		descent := outwards(none, descents[0], descents[1], descents[2], descents[3])
		deepestCut := divide(mul(descent, r.all("cut")), outflow)
		carried := toFloat(loads)
		spare := sub(least(mul(mul(descent, r.all("capacity")), carrying), most), carried)
		laid := sub(least(mul(spare, r.all("deposition")), sub(most, carried)), dither)
		height := load(heights)
		dug := add(least(least(loosen(r, mul(spare, exposed), toFloat(subInt(height, bedrock))), spare), deepestCut),
			dither)
		wanted := toInt(choose(greater(spare, none), dug, laid))
		taken := leastInt(greatestInt(wanted, subInt(none, loads)), greatestInt(subInt(height, shore), none))
		store(heights, subInt(height, taken))
		store(loads, addInt(taken, loads))
	})
	finish()
}

func fastest() {
	function("fastestAVX2", "func(c, most *byte, n int)")
	c, none, most := newSlices("cellRow", "c"), zero(), zero()
	depths, discharges := c.at("depth"), around(c, "discharge")
	c.each(func() {
		depth := load(depths)
		outward := greatest(greatest(greatest(sub(none, discharges[0]), discharges[1]),
			greatest(sub(none, discharges[2]), discharges[3])), none)
		wave, speed := mul(depth, float(9.81)), divide(outward, add(depth, float(film)))
		current := least(least(mul(speed, speed), mul(wave, float(3*3))), float(4*4))
		asm.VMAXPS(greatest(mul(wave, float(1/(0.6*0.6))), mul(current, float(1/(0.2*0.2)))), most, most)
	})
	store(pointee("most"), most)
	finish()
}
