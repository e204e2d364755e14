// This is copied beside some random kernels. It prints a digest of what each gives in plain Go, and fails if another form
// gives anything else. With an argument, that is its shader.
package main

import (
	"fmt"
	"hash/fnv"
	"image"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/simd"
)

type pixel struct{ red, green, blue, alpha uint8 }

type planes struct {
	stride int
	rate   float32
	count  int32
	level  uint8
	flag   bool
	ramp   [16]float32

	floats, absent, outFloats      []float32
	ints, outInts, scattered, sums []int32
	digests                        []uint32
	bytes, outBytes                []uint8
	pixels                         []pixel
	pairs                          [][2]float32
}

type totals struct {
	sum  kernel.Sum
	most kernel.Max
}

var table = [8]float32{1, -2, 0.5, 3, 0, 7.25, -0.125, 100}

const zero = float32(0)

func negativeZero() float32 { return math.Float32frombits(1 << 31) }

func tame(x float32) float32 {
	if portable.Abs(x) < 1e-3 {
		return float32(x * 0)
	}
	return portable.Clamp(x, -1e4, 1e4)
}

func apart(x float32) float32 {
	if x < 0 {
		return tame(x) - 0.5
	}
	return tame(x) + 0.5
}

func sumOf(four [4]float32) float32      { return four[0] - four[1] + four[2]/3 - four[3]/5 }
func difference(pair [2]float32) float32 { return pair[0] - pair[1] }

func either(first bool, a, b float32) (chosen float32) {
	chosen = b
	if first {
		return a
	}
	return
}

func trade(a, b *float32, really bool) {
	if really {
		*a, *b = *b, *a
	}
}

func fold(digest uint32, f float32, i int32, b bool) uint32 {
	if b {
		digest++
	}
	return (digest*31+math.Float32bits(f))*31 + uint32(i)
}

func filled[T any](next func() T) []T {
	all := make([]T, 640)
	for i := range all {
		all[i] = next()
	}
	return all
}

func newPlanes(seed int) *planes {
	r := rand.New(rand.NewPCG(uint64(seed), 1))
	whole := func() int32 { return int32(r.Uint32()) >> r.IntN(32) }
	float := func() float32 { return float32(r.IntN(41)-20) / [...]float32{1, 4, 7}[r.IntN(3)] }
	level := func() uint8 { return uint8(r.Uint32()) }
	p := &planes{
		stride: 128, rate: float(), count: whole(), level: level(), flag: seed%2 == 0, ramp: [16]float32(filled(float)),
		floats: filled(float), outFloats: filled(float), ints: filled(whole), outInts: filled(whole),
		scattered: filled(whole), sums: filled(whole), digests: make([]uint32, 640), bytes: filled(level), outBytes: filled(level),
		pixels: filled(func() pixel { return pixel{level(), level(), level(), level()} }),
		pairs:  filled(func() [2]float32 { return [2]float32{float(), float()} }),
	}
	if seed/2%2 == 0 {
		p.absent = filled(float)
	}
	return p
}

// outcome is in text, which tells the two zeros apart.
func outcome(seed int, run func(p *planes, area image.Rectangle) totals) string {
	p := newPlanes(seed)
	total := run(p, image.Rect(seed, 1, 64+6*seed, 4))
	return fmt.Sprint(total, p.outFloats, p.outInts, p.scattered, p.sums[:16], p.digests, p.outBytes)
}

func expect(got, want, what string) {
	wanted := strings.Split(want, " ")
	for i, number := range strings.Split(got, " ")[2:] {
		if number != wanted[i+2] {
			log.Fatalf("%s gave %s as its number %d, want %s", what, number, i, wanted[i+2])
		}
	}
	if got != want {
		log.Fatalf("%s gave other totals", what)
	}
}

func main() {
	var device gpu.Device
	if len(os.Args) > 1 {
		var err error
		if device, err = gpu.Open(); err != nil {
			log.Fatal(err)
		}
		defer device.Close()
	}
	for _, registered := range kernel.All() {
		k := registered.(*kernel.Kernel[planes, totals])
		byRows := func(row func(p *planes, from, to, y int) totals) func(*planes, image.Rectangle) totals {
			return func(p *planes, area image.Rectangle) (total totals) {
				for y := area.Min.Y; y < area.Max.Y; y++ {
					total = k.Merge(total, row(p, area.Min.X, area.Max.X, y))
				}
				return total
			}
		}
		vectors := byRows(func(p *planes, from, to, y int) totals {
			total, done := k.Vector(p, from, to, y)
			if !done {
				log.Fatalf("%s declined a row", k.Name)
			}
			return total
		})
		shader := func(p *planes, area image.Rectangle) totals { return k.Measure(device, p, area) }
		digest := fnv.New64a()
		for seed := range 8 {
			want := outcome(seed, byRows(k.Plain))
			fmt.Fprint(digest, want)
			if simd.On() {
				expect(outcome(seed, vectors), want, k.Name+" in "+simd.Name())
			}
			if device != nil {
				expect(outcome(seed, shader), want, fmt.Sprintf("%s as a shader (error: %v)", k.Name, device.Err()))
			}
		}
		fmt.Println(k.Name, digest.Sum64())
	}
}
