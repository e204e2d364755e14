package rainfall

const (
	// sortRounds is the rounds between sorts. Most drops are still near their tile by then.
	sortRounds = 64
	// A tile is 64 cells wide and 8 long.
	widthBits, lengthBits = cellBits + 6, cellBits + 3
)

// sorter is the memory that sort keeps.
type sorter struct {
	spare  []block
	starts []int32
}

// sort orders the drops by tile, so that those that follow each other read the same cache lines and pages.
func (b *band) sort(r *rules) {
	across := (r.spanX-1)>>widthBits + 1
	tiles := int(across * ((b.own.to-b.own.from)>>lengthBits + 1))
	b.starts = append(b.starts[:0], make([]int32, tiles)...)
	if cap(b.spare) < len(b.blocks) {
		b.spare = make([]block, cap(b.blocks))
	}
	blocks := b.blocks
	spare := b.spare[:len(b.blocks)]
	starts := b.starts
	for n := range uint(b.count) {
		k, lane := &blocks[n/lanes], n%lanes
		tile := (k.y[lane]-b.own.from)>>lengthBits*across + k.x[lane]>>widthBits
		k.behind[lane] = tile
		k.taken[lane] = starts[tile] // both are free until the step
		starts[tile]++
	}
	var start int32
	for tile, count := range starts {
		starts[tile] = start
		start += count
	}
	for n := range uint(b.count) {
		k, lane := &blocks[n/lanes], n%lanes
		at := uint(starts[k.behind[lane]] + k.taken[lane])
		to, i := &spare[at/lanes], at%lanes
		to.x[i], to.y[i], to.vx[i], to.vy[i] = k.x[lane], k.y[lane], k.vx[lane], k.vy[lane]
		to.water[i], to.load[i], to.cell[i] = k.water[lane], k.load[lane], k.cell[lane]
	}
	b.blocks, b.spare = spare, blocks
}
