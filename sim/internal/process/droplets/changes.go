package droplets

import "github.com/gully/gully/sim/internal/terrain"

// digs are discs that fit on the map, each with the cell at its centre.
type digs struct {
	count         int
	cells, depths []int32
}

func (d *digs) add(cell, depth int32) {
	d.cells[d.count], d.depths[d.count] = cell, depth
	d.count++
}

// deposits are amounts for four live cells, each with the north-west one.
type deposits struct {
	count        int
	cells        []int32
	north, south [][2]int32 // west and east
}

// changes are what a list of drops does to the ground in a round. They are sums of whole units, so their order does not
// matter.
type changes struct {
	narrow, wide digs
	deposits     deposits
	special      []change // at an edge of the map, or beside a lock
}

// reset empties the lists, and makes room for that many drops.
func (c *changes) reset(drops int) {
	// The assembly writes whole registers.
	if room := drops + lanes; room > len(c.deposits.cells) {
		room += room / 2
		lists := []*[]int32{&c.narrow.cells, &c.narrow.depths, &c.wide.cells, &c.wide.depths, &c.deposits.cells}
		for _, list := range lists {
			*list = make([]int32, room)
		}
		c.deposits.north, c.deposits.south = make([][2]int32, room), make([][2]int32, room)
	}
	c.narrow.count, c.wide.count, c.deposits.count = 0, 0, 0
	c.special = c.special[:0]
}

func (w *worker) discOf(d *change) *disc {
	if d.dug < 0 {
		return wideDisc
	}
	return w.disc
}

// add puts a change on the lists that suit it.
func (c *changes) add(w *worker, d *change) {
	if d.dug == 0 && d.laid == 0 {
		return
	}
	g, r := &w.terrain.State, w.rules
	x, y := int(d.fromX>>cellBits), int(d.fromY>>cellBits)
	cell := r.cellAt(d.fromX, d.fromY)
	switch {
	case x == 0 || y == 0 || x == g.Columns-1 || y == g.Rows-1,
		d.dug != 0 && (!w.discOf(d).fits(&g.Grid, x, y) || r.besideLock(g, cell)):
		c.special = append(c.special, *d)
		return
	case d.dug > 0:
		c.narrow.add(cell, d.dug)
	case d.dug < 0:
		c.wide.add(cell, d.dug)
	}
	if d.laid != 0 {
		l := &c.deposits
		n := l.count
		column, u := corner(d.fromX)
		row, v := corner(d.fromY)
		north, south := split(d.laid, v)
		l.north[n][0], l.north[n][1] = split(north, u)
		l.south[n][0], l.south[n][1] = split(south, u)
		l.cells[n] = int32(g.Index(int(column), int(row)))
		l.count = n + 1
	}
}

// apply is where the drops' work reaches the heights.
func (c *changes) apply(w *worker) {
	g := w.terrain
	w.disc.dig(g, c.narrow.cells[:c.narrow.count], c.narrow.depths)
	wideDisc.dig(g, c.wide.cells[:c.wide.count], c.wide.depths)
	c.deposits.apply(g)
	for i := range c.special {
		d := &c.special[i]
		switch x, y := int(d.fromX>>cellBits), int(d.fromY>>cellBits); {
		case d.dug == 0:
		case w.rules.besideLock(&g.State, w.rules.cellAt(d.fromX, d.fromY)):
			w.discOf(d).digFree(&g.State, &w.masks, x, y, d.dug)
		default:
			w.discOf(d).digFolded(&g.State, x, y, d.dug)
		}
		if d.laid != 0 {
			layFolded(&g.State, d)
		}
	}
}

func (l *deposits) apply(g *terrain.Terrain) {
	if g.AVX2 && l.count > 0 {
		layAVX2(&g.Heights[0], &l.cells[0], &l.north[0], &l.south[0], l.count, g.Stride)
		return
	}
	for i, cell := range l.cells[:l.count] {
		north, south := g.Heights[cell:][:2], g.Heights[int(cell)+g.Stride:][:2]
		north[0], north[1] = north[0]+l.north[i][0], north[1]+l.north[i][1]
		south[0], south[1] = south[0]+l.south[i][0], south[1]+l.south[i][1]
	}
}

// layFolded shares what a drop laid down among the four corners. Beyond the edge, the live cell that stands for one
// gets its part.
func layFolded(g *terrain.State, d *change) {
	column, u := corner(d.fromX)
	row, v := corner(d.fromY)
	north, south := split(d.laid, v)
	for j, amount := range [2]int32{north, south} {
		west, east := split(amount, u)
		g.Heights[g.Index(g.Fold(int(column), int(row)+j))] += west
		g.Heights[g.Index(g.Fold(int(column)+1, int(row)+j))] += east
	}
}
