// Package sample has kernels that use every part of the language between them, for its tests.
package sample

import (
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

type pixel struct{ red, green, blue, alpha uint8 }

type constants struct {
	rate   float32
	shift  int32
	tinted bool
	level  uint8
	ramp   [16]float32
}

// Planes is what all the kernels take. Those with "out" in their names are written.
type Planes struct {
	*constants
	stride            int
	heights           kernel.Array[int32]
	depths, absent    []float32
	levels, outLevels []uint8
	pixels            []pixel
	offsets           []int32 // within a stride of 0
	pairs             [][2]float32
	out, outSums      []int32
	gaps              []uint8
	outFloats         []float32
	outSides          *[2][4096]int32
	outTable          table
	outOther          *table
}

// table has fixed arrays, of which some can share a pointer.
type table struct {
	wholes [130]int32
	levels [131]uint8
	floats [133]float32
}

var around = [4][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}

var sines = [8]float32{0, 0.2, 0.4, 0.55, 0.7, 0.83, 0.92, 0.98}

type totals struct {
	moved   kernel.Sum
	deepest kernel.Max
	highest kernel.Max
}

//gully:kernel
func stencil(p *Planes, x, y int) totals {
	cell := y*p.stride + x
	here := p.heights.At[cell]
	kernel.Prefetch(p.heights.At, cell+16*p.stride)
	var moved int32
	for _, way := range &around {
		if fall := here - p.heights.At[cell+way[1]*p.stride+way[0]]; fall > 0 {
			moved += int32(float32(fall) * p.rate)
		}
	}
	donor := cell
	if moved&1 == 0 {
		donor = cell + p.stride
	}
	p.out[cell] = here - moved + p.heights.At[donor]
	return totals{kernel.Sum(moved * 1000), kernel.MaxOfFloat(portable.Abs(p.depths[cell])), kernel.MaxOfInt(here)}
}

func split(n int32) (quotient, rest int32) {
	divisor := n>>9&63 - 70
	return n / divisor, n % divisor
}

//gully:kernel interleave=2
func arithmetic(p *Planes, x, y int) {
	cell := y*p.stride + x
	depth, height := p.depths[cell], p.heights.At[cell]
	random := portable.Hash(uint32(height) + uint32(x))
	quotient, rest := split(int32(random))
	sum := portable.Sqrt(portable.Abs(depth)) + depth/(float32(rest)+0.5) + portable.Floor(-depth)
	sum += portable.Clamp(depth, -3, float32(random)) + portable.Exp2(portable.Log2(float32(random|1))/4)
	switch random & 3 {
	case 0, 1:
		quotient = quotient>>(random>>27) ^ rest<<p.shift
	case 2:
		quotient = int32(max(random, uint32(height))>>(x&31)) &^ rest
	default:
		if random > uint32(height) || depth <= 0 != (height >= 5) {
			quotient--
		}
	}
	p.out[cell] += quotient
	p.outFloats[cell] = sum * sines[random>>8&7]
}

//gully:kernel interleave=3
func gathers(p *Planes, x, y int) {
	cell := y*p.stride + x
	at := int(portable.Hash(uint32(cell)) >> 24)
	four, two, pair := [4]float32(p.depths[at:]), (*[2]int32)(p.heights.At[at+3:]), p.pairs[at]
	sum := four[0] - four[1] + four[2]/2 - four[3] + float32(two[0]-2*two[1]) + pair[1] + p.ramp[at&15]
	colour := p.pixels[at]
	p.outFloats[cell] = sum + p.depths[y] + four[at&3] + float32(colour.blue-p.pixels[cell].alpha)
	p.outLevels[cell] = p.levels[at] + p.levels[cell+1]*p.level + p.levels[y]
	p.outSides[p.shift&1][cell] = int32(math.Float32bits(p.depths[2*x]))
}

// stretches reads up to the very end of its arrays, and has more totals than there are registers for.
//
//gully:kernel interleave=2
func stretches(p *Planes, x, y int) manyTotals {
	at := kernel.Stretched(min(len(p.depths)-60+x*y/4, len(p.depths)-2))
	pair, height := [2]float32(p.depths[at:]), p.heights.At[kernel.Stretched(at+1)]
	p.outFloats[y*p.stride+x] = pair[0] - pair[1]/2
	return manyTotals{
		kernel.Sum(height), kernel.Sum(-height), kernel.Sum(x), kernel.Sum(y), 1, kernel.MaxOfInt(height),
	}
}

type manyTotals struct {
	heights, depths, columns, rows, cells kernel.Sum
	highest                               kernel.Max
}

// lookUps takes its indices from an array, where they are below 0 as often as above.
//
//gully:kernel unchecked whole interleave=2
func lookUps(p *Planes, x, y int) {
	cell := y*p.stride + x
	at := int(p.offsets[cell]) + p.stride
	kernel.Prefetch(p.levels, at+1<<24)
	if len(p.absent) > 0 {
		kernel.Prefetch(p.absent, at)
	}
	four := [4]float32(p.depths[p.stride+at-1:])
	p.outFloats[cell] += four[0] - four[3] + p.depths[p.levels[cell]] + p.pairs[at][1] + p.depths[at&63+x]
	p.out[cell] = p.heights.At[at] - p.heights.At[3*p.stride-at] + int32(p.levels[at])
}

//gully:kernel
func scatters(p *Planes, x, y int) {
	cell := y*p.stride + x
	if height := p.heights.At[cell]; height&1 == 0 {
		kernel.Add(&p.outSums[height>>1&15], height)
		p.out[cell^5] = height
	} else {
		p.outLevels[cell^3] = uint8(height)
	}
}

//gully:kernel interleave=2
func columns(p *Planes, x, y int) {
	height := p.heights.At[y*p.stride+x]
	kernel.Add(&p.outSums[height&15], height)
	if y == 2 {
		p.outTable.floats[x] += float32(height)
		p.outTable.wholes[x] = height + int32(p.outTable.levels[x])
		p.outOther.wholes[x] = p.outTable.wholes[x] * 3
		p.outOther.floats[x+1] = p.outTable.floats[x]
	}
}

//gully:kernel device
func loops(p *Planes, x, y int) {
	cell := y*p.stride + x
	first := p.out[cell]
	for j := range p.heights.At[cell]&7 - 1 {
		for i := range j {
			p.out[cell] += first&15 + i*p.out[cell]&3
		}
		kernel.Add(&p.outSums[j], j)
	}
}

// crowd needs more registers than any processor has.
func crowd(values []float32) (sum float32) {
	var powers [36]float32
	for i := range powers {
		powers[i] = portable.Rsqrt(portable.Abs(values[i%5]) + float32(i+1))
	}
	for i := len(powers) - 1; i >= 0; i-- {
		sum += float32(powers[i] * powers[i*7%len(powers)])
	}
	return sum
}

//gully:kernel single
func branches(p *Planes, x, y int) kernel.Sum {
	cell := y*p.stride + x
	first, second := portable.Recip(float32(x+1)), float32(p.heights.At[cell])
	if kernel.Clustered(x/20%2 == 0) {
		first += crowd(p.depths[cell:])
		if p.tinted {
			p.outFloats[cell] = first
		}
	}
	if len(p.absent) > 0 && p.absent[cell] > 0 {
		second = p.absent[cell+1] + crowd(p.absent[cell:])
	}
	if kernel.Clustered(x > 50) {
		return kernel.Sum(int32(first))
	}
	p.out[cell] = int32(second/16 + first)
	return -1
}

//gully:kernel interleave=2
func skips(p *Planes, x, y int) kernel.Sum {
	cell := y*p.stride + x
	kernel.Skip(p.gaps[cell])
	if p.gaps[cell] > 0 {
		return 0
	}
	p.out[cell] += p.heights.At[cell]
	return kernel.Sum(x)
}
