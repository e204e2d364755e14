package rowmath

import "github.com/gully/gully/internal/portable"

func linear(a, b, share float32) float32 { return a + float32((b-a)*share) }

// cubic is the Catmull-Rom curve from b to c. It works with the differences from b, which leaves a plain exactly flat.
func cubic(a, b, c, d, share float32) float32 {
	a, c, d = a-b, c-b, d-b
	third := d - a - float32(3*c)
	second := a + a + float32(4*c) - d
	return b + float32((float32((float32(third*share)+second)*share)+(c-a))*(share*0.5))
}

// Mix sets a row a share of the way from a to b.
func Mix(row, a, b []float32, share float32) {
	n := vectored(row, a, b)
	if n > 0 {
		mixAVX2(&row[0], &a[0], &b[0], n, share)
	}
	for i := n; i < len(row); i++ {
		row[i] = linear(a[i], b[i], share)
	}
}

// MixSmoothly sets a row a share of the way from b to c, on a curve that comes from a and goes on to d.
func MixSmoothly(row, a, b, c, d []float32, share float32) {
	n := vectored(row, a, b, c, d)
	if n > 0 {
		mixSmoothlyAVX2(&row[0], &a[0], &b[0], &c[0], &d[0], n, share)
	}
	for i := n; i < len(row); i++ {
		row[i] = cubic(a[i], b[i], c[i], d[i], share)
	}
}

// LookUp interpolates a table at some places. They are kept from 0 to the last entry but one.
func LookUp(row, table, places []float32) {
	n := vectored(row, places)
	last := float32(len(table[2:]))
	if n > 0 {
		lookUpAVX2(&row[0], &table[0], &places[0], n, last)
	}
	for i := n; i < len(row); i++ {
		place := portable.Clamp(places[i], 0, last)
		at := int(place)
		row[i] = linear(table[at], table[at+1], place-float32(at))
	}
}

// LookUpSmoothly is LookUp on a cubic curve. Place 0 is the table's second entry, and it keeps three to spare.
func LookUpSmoothly(row, table, places []float32) {
	n := vectored(row, places)
	last := float32(len(table[4:]))
	if n > 0 {
		lookUpSmoothlyAVX2(&row[0], &table[0], &places[0], n, last)
	}
	for i := n; i < len(row); i++ {
		place := portable.Clamp(places[i], 0, last)
		at := int(place)
		row[i] = cubic(table[at], table[at+1], table[at+2], table[at+3], place-float32(at))
	}
}

// TileSide is the samples along the side of a Tile.
const TileSide = 512

// Tile is a square that repeats. Each row ends with its first sample again, and the first row follows the last.
type Tile [(TileSide + 1) * (TileSide + 1)]float32

// farthest keeps a place within an int32.
const farthest = 1e9

// Sample interpolates a tile at the places (x, y).
func Sample(row []float32, tile *Tile, x, y []float32) {
	n := vectored(row, x, y)
	if n > 0 {
		sampleAVX2(&row[0], &tile[0], &x[0], &y[0], n)
	}
	for i := n; i < len(row); i++ {
		east, south := portable.Clamp(x[i], -farthest, farthest), portable.Clamp(y[i], -farthest, farthest)
		column, line := floor(east), floor(south)
		upper := tile[int(line)&(TileSide-1)*(TileSide+1)+int(column)&(TileSide-1):]
		lower := upper[TileSide+1:]
		row[i] = linear(linear(upper[0], upper[1], east-column), linear(lower[0], lower[1], east-column), south-line)
	}
}
