package rowmath

import "github.com/gully/gully/internal/portable"

// cubic is the Catmull-Rom curve from b to c. It works with the differences from b, which leaves a plain exactly flat.
func cubic(a, b, c, d, share float32) float32 {
	a, c, d = a-b, c-b, d-b
	third := d - a - float32(3*c)
	second := a + a + float32(4*c) - d
	return b + float32((float32((float32(third*share)+second)*share)+(c-a))*(share*0.5))
}

// Mix sets a row a share of the way from a to b.
func Mix(row, a, b []float32, share float32) {
	mixRow(&operands{row: row, a: a, b: b, factor: share}, 0, len(row))
}

//gully:kernel
func mix(o *operands, x int) { o.row[x] = portable.Mix(o.a[x], o.b[x], o.factor) }

type curveRows struct {
	row, a, b, c, d []float32
	share           float32
}

// MixSmoothly sets a row a share of the way from b to c, on a curve that comes from a and goes on to d.
func MixSmoothly(row, a, b, c, d []float32, share float32) {
	mixSmoothlyRow(&curveRows{row, a, b, c, d, share}, 0, len(row))
}

//gully:kernel
func mixSmoothly(r *curveRows, x int) { r.row[x] = cubic(r.a[x], r.b[x], r.c[x], r.d[x], r.share) }

// Table is values at whole places, from 0. It has at least two.
type Table []float32

// At interpolates at a place, which is kept from 0 to the last entry but one.
func (t Table) At(place float32) float32 {
	place = portable.Clamp(place, 0, float32(len(t)-2))
	at := int(place)
	pair := [2]float32(t[at:])
	return portable.Mix(pair[0], pair[1], place-float32(at))
}

type lookingUp struct {
	row, places []float32
	table       Table
}

// LookUp sets a row to a table's values at some places.
func LookUp(row []float32, table Table, places []float32) {
	lookUpRow(&lookingUp{row, places, table}, 0, len(row))
}

//gully:kernel
func lookUp(l *lookingUp, x int) { l.row[x] = l.table.At(l.places[x]) }

// LookUpSmoothly is LookUp on a cubic curve. Place 0 is the table's second entry, and it keeps three to spare.
func LookUpSmoothly(row, table, places []float32) {
	lookUpSmoothlyRow(&lookingUp{row, places, table}, 0, len(row))
}

//gully:kernel
func lookUpSmoothly(l *lookingUp, x int) {
	place := portable.Clamp(l.places[x], 0, float32(len(l.table)-4))
	at := int(place)
	four := [4]float32(l.table[at:])
	l.row[x] = cubic(four[0], four[1], four[2], four[3], place-float32(at))
}

// TileSide is the samples along the side of a Tile.
const TileSide = 512

// Tile is a square that repeats. Each row ends with its first sample again, and the first row follows the last.
type Tile [(TileSide + 1) * (TileSide + 1)]float32

// At interpolates at a place.
func (t *Tile) At(x, y float32) float32 {
	const farthest = 1e9 // keeps a place within an int32
	x, y = portable.Clamp(x, -farthest, farthest), portable.Clamp(y, -farthest, farthest)
	column, line := portable.Floor(x), portable.Floor(y)
	at := int(line)&(TileSide-1)*(TileSide+1) + int(column)&(TileSide-1)
	upper, lower := [2]float32(t[at:]), [2]float32(t[at+TileSide+1:])
	return portable.Mix(portable.Mix(upper[0], upper[1], x-column), portable.Mix(lower[0], lower[1], x-column), y-line)
}
