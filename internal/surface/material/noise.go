package material

import (
	"math"
	"sync"

	"github.com/gully/gully/internal/surface/f32"
)

// noise is a square of value noise that repeats. Its mean is 0, and its standard deviation about 0.4.
type noise struct {
	side   int // a power of two
	values []float32
}

// newNoise adds up octaves from the longest wave, in samples, down to one sample. Each has gain times the strength of
// the one before.
func newNoise(side, longest int, gain float32, seed uint32) *noise {
	n := &noise{side, make([]float32, side*side)}
	strength := float32(1)
	power := float32(0)
	row := make([]float32, side)
	for wave := longest; wave >= 1; wave /= 2 {
		lattice := noise{side / wave, make([]float32, side*side/(wave*wave))}
		for i := range lattice.values {
			lattice.values[i] = hash(uint32(i) + (seed+uint32(wave))<<20)
		}
		// Each octave is shifted, so that their lattices do not line up.
		shift := 0.37 * float64(wave%7)
		for y := range side {
			lattice.row(row, shift, 1/float64(wave), 2*shift+float64(y)/float64(wave))
			for x, value := range row {
				n.values[y*side+x] += strength * value
			}
		}
		power += strength * strength
		strength *= gain
	}
	for i := range n.values {
		n.values[i] /= f32.Sqrt(power)
	}
	return n
}

// creased folds the noise at 0, which turns its swells into sharp ribs.
func (n *noise) creased() *noise {
	for i, value := range n.values {
		n.values[i] = 0.55 - 1.5*max(value, -value)
	}
	return n
}

// hash gives a value from -1 to 1.
func hash(n uint32) float32 {
	for range 3 {
		n = (n ^ n>>15) * 0x9e3779b1
	}
	return float32(int32(n)) / math.MaxInt32
}

// row samples along a line, from x in steps. No coordinate may be negative.
func (n *noise) row(out []float32, x, step, y float64) {
	mask := n.side - 1
	down := float32(y - math.Floor(y))
	upper, lower := n.values[(int(y)&mask)*n.side:][:n.side], n.values[(int(y+1)&mask)*n.side:][:n.side]
	at, stride := uint64(x*(1<<32)), uint64(step*(1<<32))
	for i := range out {
		left, right := int(at>>32)&mask, int(at>>32+1)&mask
		across := float32(uint32(at)>>8) * (1.0 / (1 << 24))
		a, b := upper[left]+(lower[left]-upper[left])*down, upper[right]+(lower[right]-upper[right])*down
		out[i] = a + (b-a)*across
		at += stride
	}
}

// at samples one point, which must be within a million samples of the origin.
func (n *noise) at(x, y float32) float32 {
	mask := n.side - 1
	fx, fy := int(x*256), int(y*256)
	left, right := fx>>8&mask, (fx>>8+1)&mask
	upper, lower := (fy>>8&mask)*n.side, ((fy>>8+1)&mask)*n.side
	across, down := float32(fx&255)*(1.0/256), float32(fy&255)*(1.0/256)
	a, b := n.values[upper+left], n.values[lower+left]
	a, b = a+(n.values[upper+right]-a)*across, b+(n.values[lower+right]-b)*across
	return a + (b-a)*down
}

// onFace projects the noise from two sides, so that it is not stretched down a cliff. eastward is the weight of the
// projection from the east.
func (n *noise) onFace(x, y, z, eastward float32) float32 {
	return n.at(y+0.2*z, z+0.15*y)*eastward + n.at(x+97-0.2*z, z-0.15*x)*(1-eastward)
}

// mapRow samples row y of a map whose longer side has that many texels and samples. A shift of 1 is half a sample.
func (n *noise) mapRow(out []float32, y, side int, samples, shiftX, shiftY float64) {
	step := samples / float64(side)
	n.row(out, (step+1+shiftX)/2, step, float64(y)*step+(step+1+shiftY)/2)
}

// Patches sets the broad noise of row y of a map with that longer side.
func Patches(out []float32, y, side int) { patches().mapRow(out, y, side, patchSamples, 0, 0) }

// Ripples sets the noise of the water in the same way.
func Ripples(out []float32, y, side int) { mottles().mapRow(out, y, side, 2*mottleSamples, 0, 0) }

// The noise is tied to the map, so that it stays in place at any resolution.
var (
	patches  = sync.OnceValue(func() *noise { return newNoise(256, 32, 0.75, 100) })
	mottles  = sync.OnceValue(func() *noise { return newNoise(256, 8, 0.85, 200) })
	speckles = sync.OnceValue(func() *noise { return newNoise(256, 2, 1.2, 300) })
	crags    = sync.OnceValue(func() *noise { return newNoise(512, 64, 0.76, 500).creased() })
	beds     = sync.OnceValue(func() *noise { return newNoise(256, 16, 1, 400) })
)

// Samples along the map's longer side.
const (
	patchSamples   = 256
	mottleSamples  = 900
	cragSamples    = 2000
	speckleSamples = 2600
)
