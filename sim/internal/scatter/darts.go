package scatter

import (
	"cmp"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
)

// Darts are thrown in rounds, on cells that are too small for two sites. In each round, every cell that still has room
// throws one at a random time. A dart stays unless a site or an earlier dart is within the spacing. Its place and its
// time come from the cell's position in the world, and a round's effects reach four cells, so a box with a margin of
// four cells for each round gets the very sites that the whole plane has there.

const (
	near       = 2        // cells that a spacing spans
	roundReach = 2 * near // cells: from a dart to the one that it beats, and on to what that would have covered
	parts      = 8        // along a cell's side. Each part is a bit, which is set while it has room
	standing   = -1       // the time of a site
	never      = math.MaxFloat32
)

// darts has the constants of one tier of a pattern.
type darts struct {
	spacing float64
	cell    layout.Point
	period  image.Point // in cells; 0 unless the pattern repeats
	key     uint64
	rounds  int
	ranks   [2]float32    // between which those of its sites lie
	around  []image.Point // the cells that may have a site within the spacing, nearest first
	// leaves has, for a site in each part of a cell, the parts of the cells around that it leaves room in.
	leaves [parts * parts][]uint64
}

func newDarts(spacing float64, period layout.Point, key uint64, rounds int) *darts {
	side := spacing / math.Sqrt2
	d := &darts{spacing: spacing, cell: layout.Point{East: side, South: side}, key: mix(key), rounds: rounds}
	if period.East > 0 {
		// With under four cells they may be narrower than half the spacing, but then all of them are near.
		d.period = image.Pt(int(math.Ceil(period.East/side)), int(math.Ceil(period.South/side)))
		d.cell = layout.Point{East: period.East / float64(d.period.X), South: period.South / float64(d.period.Y)}
	}
	for y := -near; y <= near; y++ {
		for x := -near; x <= near; x++ {
			if offset := image.Pt(x, y); d.fold(offset) != (image.Point{}) {
				d.around = append(d.around, offset)
			}
		}
	}
	slices.SortStableFunc(d.around, func(a, b image.Point) int { return cmp.Compare(a.X*a.X+a.Y*a.Y, b.X*b.X+b.Y*b.Y) })
	for from := range d.leaves {
		for _, offset := range d.around {
			d.leaves[from] = append(d.leaves[from], d.roomLeft(from, offset))
		}
	}
	return d
}

// roomLeft has the parts of a cell whose middles are beyond the spacing from that of a part of another.
func (d *darts) roomLeft(from int, offset image.Point) (room uint64) {
	for to := range parts * parts {
		east := float64(offset.X*parts+to%parts-from%parts) * d.cell.East / parts
		south := float64(offset.Y*parts+to/parts-from/parts) * d.cell.South / parts
		if float64(east*east)+float64(south*south) >= d.spacing*d.spacing {
			room |= 1 << to
		}
	}
	return room
}

// fold takes a cell of a pattern that repeats to the one on the map.
func (d *darts) fold(cell image.Point) image.Point {
	if on := (image.Rectangle{Max: d.period}); !on.Empty() && !cell.In(on) {
		return cell.Mod(on)
	}
	return cell
}

// cellsFor returns the cells whose sites and darts decide those in a box.
func (d *darts) cellsFor(box layout.Box) image.Rectangle {
	first, _ := d.cellOf(box.Min)
	last, _ := d.cellOf(box.Max)
	return image.Rectangle{first, last.Add(image.Pt(1, 1))}.Inset(-roundReach * d.rounds)
}

// reach returns the box in which fill needs the sites of the tiers before.
func (d *darts) reach(box layout.Box) layout.Box {
	corner := func(cell image.Point) layout.Point {
		return layout.Point{East: float64(cell.X) * d.cell.East, South: float64(cell.Y) * d.cell.South}
	}
	cells := d.cellsFor(box)
	return layout.Box{Min: corner(cells.Min), Max: corner(cells.Max)}
}

func (d *darts) cellOf(at layout.Point) (cell image.Point, part int) {
	x := int(math.Floor(at.East / d.cell.East * parts))
	y := int(math.Floor(at.South / d.cell.South * parts))
	return image.Pt((x-x&(parts-1))/parts, (y-y&(parts-1))/parts), y&(parts-1)*parts + x&(parts-1)
}

// board is the cells that one thread works on.
type board struct {
	cells  image.Rectangle
	throws []throw
	room   []uint64
	steps  []int // from a cell to each of darts.around
	live   []liveCell
	stay   []int32
}

// throw is the site or the latest dart of a cell.
type throw struct {
	Site
	time float32
	part uint8
}

type liveCell struct {
	index int32
	x, y  int16 // from the board's corner
}

func (b *board) index(cell image.Point) int {
	return (cell.Y-b.cells.Min.Y)*b.cells.Dx() + cell.X - b.cells.Min.X
}

func (b *board) reset(cells image.Rectangle, around []image.Point) {
	count := cells.Dx() * cells.Dy()
	b.cells = cells
	b.throws = slices.Grow(b.throws[:0], count)[:count]
	b.room = slices.Grow(b.room[:0], count)[:count]
	for i := range b.throws {
		b.throws[i].time = never
		b.room[i] = math.MaxUint64
	}
	b.steps = b.steps[:0]
	for _, offset := range around {
		b.steps = append(b.steps, offset.Y*cells.Dx()+offset.X)
	}
}

// fill returns the sites in a box: those of the tiers before, which it overwrites, and the tier's own in their gaps.
func (d *darts) fill(box layout.Box, before []Site, b *board) []Site {
	cells := d.cellsFor(box)
	b.reset(cells.Inset(-near), d.around)
	for _, site := range before {
		if cell, part := d.cellOf(site.Point); cell.In(cells) {
			i := b.index(cell)
			b.throws[i] = throw{Site: site, part: uint8(part)}
			d.stand(b, i)
		}
	}
	b.live = b.live[:0]
	for y := 2 * near; y < b.cells.Dy()-2*near; y++ {
		for x := 2 * near; x < b.cells.Dx()-2*near; x++ {
			b.live = append(b.live, liveCell{int32(y*b.cells.Dx() + x), int16(x), int16(y)})
		}
	}
	for round := range d.rounds {
		d.throwAll(b, round)
		d.judgeAll(b)
	}
	sites := before[:0]
	for i := range b.throws {
		t := &b.throws[i]
		if t.time == standing && t.East >= box.Min.East && t.East < box.Max.East &&
			t.South >= box.Min.South && t.South < box.Max.South {
			sites = append(sites, t.Site)
		}
	}
	return sites
}

// stand makes a site of a cell's dart.
func (d *darts) stand(b *board, i int) {
	b.throws[i].time = standing
	b.room[i] = 0
	for n, room := range d.leaves[b.throws[i].part] {
		b.room[i+b.steps[n]] &= room
	}
}

// throwAll gives each cell with room a dart. One with less room throws later, or sites would gather along cells' edges.
func (d *darts) throwAll(b *board, round int) {
	key := mix(d.key + uint64(round))
	live := b.live[:0]
	for _, c := range b.live {
		room, t := b.room[c.index], &b.throws[c.index]
		if room == 0 {
			if t.time != standing {
				t.time = never
			}
			continue
		}
		live = append(live, c)
		cell := b.cells.Min.Add(image.Pt(int(c.x), int(c.y)))
		folded := d.fold(cell)
		chance := mix(key ^ uint64(uint32(folded.X))<<32 ^ uint64(uint32(folded.Y)))
		count := bits.OnesCount64(room)
		part := nthBit(room, int(chance&0xffff)*count>>16)
		const grain = 1 << 12 // places along the side of a part
		east := (cell.X*parts+part%parts)*grain + int(chance>>16%grain)
		south := (cell.Y*parts+part/parts)*grain + int(chance>>28%grain)
		t.East = float64((float64(east) + 0.5) * (d.cell.East / (parts * grain)))
		t.South = float64((float64(south) + 0.5) * (d.cell.South / (parts * grain)))
		t.time = (24 - portable.Log2(float32(chance>>40+1))) / float32(count)
		t.part = uint8(part)
		t.Hash = uint32(chance >> 8)
	}
	b.live = live
}

// judgeAll lets the darts stay that have no site and no earlier dart within the spacing.
func (d *darts) judgeAll(b *board) {
	least := d.spacing * d.spacing
	b.stay = b.stay[:0]
nextDart:
	for _, c := range b.live {
		t := &b.throws[c.index]
		for _, step := range b.steps {
			other := &b.throws[int(c.index)+step]
			if other.time > t.time {
				continue
			}
			east, south := other.East-t.East, other.South-t.South
			if float64(east*east)+float64(south*south) < least {
				if other.time == standing {
					b.room[c.index] &^= 1 << t.part
				}
				continue nextDart
			}
		}
		b.stay = append(b.stay, c.index)
	}
	for _, i := range b.stay {
		t := &b.throws[i]
		chance := mix(uint64(t.Hash))
		t.Hash = uint32(chance)
		t.Rank = d.ranks[0] + float32((d.ranks[1]-d.ranks[0])*(float32(chance>>44)/(1<<20)))
		d.stand(b, int(i))
	}
}

// nthBit returns the place of a set bit, counted from 0.
func nthBit(set uint64, n int) (place int) {
	for width := 32; width > 0; width /= 2 {
		below := bits.OnesCount64(set >> place & (1<<width - 1))
		isAbove := ^((n - below) >> 63) // all ones or 0, as a branch here could not be predicted
		n -= below & isAbove
		place += width & isAbove
	}
	return place
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
