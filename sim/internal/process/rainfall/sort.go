package rainfall

const (
	// sortRounds is the rounds between sorts. Most drops are still near their tile by then.
	sortRounds = 96
	// A tile is 64 cells wide and 8 long.
	widthBits, lengthBits = cellBits + 6, cellBits + 3
)

// sorter is the memory that sort keeps.
type sorter struct {
	spare  []block
	starts []int32
}

// sort orders the drops by tile, so that those that follow each other read the same cache lines and pages.
func (b *band) sort() {
	across := (b.spanX-1)>>widthBits + 1
	tiles := int(across * ((b.own.to-b.own.from)>>lengthBits + 1))
	b.starts = append(b.starts[:0], make([]int32, tiles)...)
	if cap(b.spare) < len(b.blocks) {
		b.spare = make([]block, cap(b.blocks))
	}
	spare, starts, top := b.spare[:len(b.blocks)], b.starts, b.own.from
	for k, drops := range b.filled(b.count) {
		for i, y := range k.y[:drops] {
			tile := (y-top)>>lengthBits*across + k.x[i]>>widthBits
			k.behind[i], k.taken[i] = tile, starts[tile] // both are free until the step
			starts[tile]++
		}
	}
	var start int32
	for tile, count := range starts {
		starts[tile] = start
		start += count
	}
	for k, drops := range b.filled(b.count) {
		for i, tile := range k.behind[:drops] {
			at := uint(starts[tile] + k.taken[i])
			spare[at/blockDrops].take(int(at%blockDrops), k, i)
		}
	}
	b.blocks, b.spare = spare, b.blocks
}
