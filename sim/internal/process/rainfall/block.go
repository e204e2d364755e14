package rainfall

const (
	// vectorDrops is the most that a kernel takes at once.
	vectorDrops = 8
	// blockDrops is enough to make up for starting a kernel. It is no power of two, or a drop's fields would all fall
	// into the same sets of the cache.
	blockDrops = 66 * vectorDrops
)

// block holds drops field by field, as vectors want them.
type block struct {
	x, y        [blockDrops]int32
	vx, vy      [blockDrops]float32
	water, load [blockDrops]int32
	cell        [blockDrops]int32 // under the drop
	// These are the changes that a step leaves for the ground. They stay in their place when a drop is given another.
	behind, taken [blockDrops]int32
}

// These go field by field. A drop that was passed as a value would be copied whole just after its fields were stored,
// which stalls the processor.

func (k *block) get(i int, d *drop) {
	d.x, d.y = k.x[i], k.y[i]
	d.vx, d.vy = k.vx[i], k.vy[i]
	d.water, d.load = k.water[i], k.load[i]
}

func (k *block) put(i int, d *drop, cell int32) {
	k.x[i], k.y[i] = d.x, d.y
	k.vx[i], k.vy[i] = d.vx, d.vy
	k.water[i], k.load[i] = d.water, d.load
	k.cell[i] = cell
}

func (k *block) take(i int, from *block, j int) {
	k.x[i], k.y[i] = from.x[j], from.y[j]
	k.vx[i], k.vy[i] = from.vx[j], from.vy[j]
	k.water[i], k.load[i] = from.water[j], from.load[j]
	k.cell[i] = from.cell[j]
}

// pad fills the last vector of that many drops with some that have ended, and returns how many there then are.
func (k *block) pad(drops int) int {
	for ; drops%vectorDrops != 0; drops++ {
		k.put(drops, &drop{x: k.x[0], y: k.y[0], water: ended}, k.cell[0])
	}
	return drops
}
