package relief

import (
	"math"
	"sync"
)

// tile is a square of noise that repeats. Its mean is 0, and its standard deviation about 0.4.
type tile struct {
	side   int // a power of two
	values []float32
}

// newTile adds up octaves from the longest wave, in samples, down to one sample. Each has gain times the strength of the one before.
func newTile(side, longest int, gain float32, seed uint32) *tile {
	t, strength, power := &tile{side, make([]float32, side*side)}, float32(1), float32(0)
	for wave := longest; wave >= 1; wave, strength = wave/2, strength*gain {
		lattice := tile{side / wave, make([]float32, side*side/(wave*wave))}
		for i := range lattice.values {
			lattice.values[i] = scatter(uint32(i) + (seed+uint32(wave))<<20)
		}
		// Each octave is shifted, so that their lattices do not line up.
		shift, row := 0.37*float64(wave%7), make([]float32, side)
		for y := range side {
			lattice.row(row, shift, 1/float64(wave), 2*shift+float64(y)/float64(wave))
			for x, value := range row {
				t.values[y*side+x] += strength * value
			}
		}
		power += strength * strength
	}
	for i := range t.values {
		t.values[i] /= sqrt(power)
	}
	return t
}

// creased folds the noise at 0, which turns its swells into sharp ribs.
func (t *tile) creased() *tile {
	for i, value := range t.values {
		t.values[i] = 0.55 - 1.5*max(value, -value)
	}
	return t
}

// scatter hashes a number to one from -1 to 1.
func scatter(n uint32) float32 {
	for range 3 {
		n = (n ^ n>>15) * 0x9e3779b1
	}
	return float32(int32(n)) / math.MaxInt32
}

// row samples the tile along a line, from x in steps. No coordinate may be negative.
func (t *tile) row(out []float32, x, step, y float64) {
	mask, down := t.side-1, float32(y-math.Floor(y))
	upper, lower := t.values[(int(y)&mask)*t.side:][:t.side], t.values[(int(y+1)&mask)*t.side:][:t.side]
	at, stride := uint64(x*(1<<32)), uint64(step*(1<<32))
	for i := range out {
		left, right, across := int(at>>32)&mask, int(at>>32+1)&mask, float32(uint32(at)>>8)*(1.0/(1<<24))
		a, b := upper[left]+(lower[left]-upper[left])*down, upper[right]+(lower[right]-upper[right])*down
		out[i] = a + (b-a)*across
		at += stride
	}
}

// at samples the tile at one point, which is within a million samples of its corner.
func (t *tile) at(x, y float32) float32 {
	fx, fy, mask := int(x*256), int(y*256), t.side-1
	left, right, upper, lower := fx>>8&mask, (fx>>8+1)&mask, (fy>>8&mask)*t.side, ((fy>>8+1)&mask)*t.side
	across, down := float32(fx&255)*(1.0/256), float32(fy&255)*(1.0/256)
	a, b := t.values[upper+left], t.values[lower+left]
	a, b = a+(t.values[upper+right]-a)*across, b+(t.values[lower+right]-b)*across
	return a + (b-a)*down
}

// onFace samples the tile from the two sides, so that it is not drawn out down a cliff. eastward is the weight of the view from the east.
func (t *tile) onFace(x, y, z, eastward float32) float32 {
	return t.at(y+0.2*z, z+0.15*y)*eastward + t.at(x+97-0.2*z, z-0.15*x)*(1-eastward)
}

// mapRow samples the tile for row y of a map that has side texels where the tile has samples.
// shift moves the row by up to half a sample.
func (t *tile) mapRow(out []float32, y, side int, samples float64, shift vector) {
	step := samples / float64(side)
	t.row(out, (step+1+shift.x)/2, step, float64(y)*step+(step+1+shift.y)/2)
}

// The noise belongs to the map, so that it stays in place at any resolution.
var (
	patches  = sync.OnceValue(func() *tile { return newTile(256, 32, 0.75, 100) })
	mottles  = sync.OnceValue(func() *tile { return newTile(256, 8, 0.85, 200) })
	speckles = sync.OnceValue(func() *tile { return newTile(256, 2, 1.2, 300) })
	crags    = sync.OnceValue(func() *tile { return newTile(512, 64, 0.76, 500).creased() })
	beds     = sync.OnceValue(func() *tile { return newTile(256, 16, 1, 400) })
)

// Samples along the map's longer side.
const (
	patchSamples   = 256
	mottleSamples  = 900
	cragSamples    = 2000
	speckleSamples = 2600
)
