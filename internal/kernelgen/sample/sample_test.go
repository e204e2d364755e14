package sample

import (
	"image"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/simd"
)

const stride, cells = 128, 1024

func filled[T any](next func() T) []T {
	all := make([]T, cells)
	for i := range all {
		all[i] = next()
	}
	return all
}

func newPlanes(seed uint64) *Planes {
	r := rand.New(rand.NewPCG(seed, 1))
	whole := func() int32 { return r.Int32N(1<<21) - 1<<20 }
	float := func() float32 { return float32(r.IntN(4001)-2000) / 77 }
	level := func() uint8 { return uint8(r.Uint32()) }
	p := &Planes{
		constants: &constants{0.37, int32(seed), seed%2 == 0, level(), [16]float32(filled(float))},
		stride:    stride, heights: kernel.InMemory(filled(whole)), depths: filled(float),
		levels: filled(level), outLevels: filled(level), out: filled(whole), outSums: filled(whole), outFloats: filled(float),
		pixels:   filled(func() pixel { return pixel{level(), level(), level(), level()} }),
		pairs:    filled(func() [2]float32 { return [2]float32{float(), float()} }),
		offsets:  filled(func() int32 { return r.Int32N(2*stride) - stride }),
		outSides: new([2][4096]int32), outTable: table{levels: [131]uint8(filled(level))}, outOther: &table{},
	}
	p.gaps = make([]uint8, cells)
	for i := cells - 2; i >= 0; i-- {
		if r.IntN(24) > 0 {
			p.gaps[i] = p.gaps[i+1] + 1
		}
	}
	if seed%3 == 0 {
		p.absent = filled(float)
	}
	return p
}

func compare[R comparable](t *testing.T, device gpu.Device, k *kernel.Kernel[Planes, R]) {
	for seed := range uint64(12) {
		area := image.Rect(1+int(seed), 1, 60+3*int(seed), 5)
		if any(k) == lookUpsKernel {
			area.Max.X -= area.Dx() % 16
		}
		run := func(row func(p *Planes, from, to, y int) R) (p *Planes, total R) {
			p = newPlanes(seed)
			for y := area.Min.Y; y < area.Max.Y; y++ {
				total = k.Merge(total, row(p, area.Min.X, area.Max.X, y))
			}
			return p, total
		}
		want, wantTotal := run(k.Plain)
		if simd.On() && k.Vector != nil {
			got, total := run(func(p *Planes, from, to, y int) R {
				total, done := k.Vector(p, from, to, y)
				if !done {
					t.Fatalf("%s declined a row", k.Name)
				}
				return total
			})
			if total != wantTotal || !reflect.DeepEqual(got, want) {
				t.Errorf("%s differs in %s, with seed %d", k.Name, simd.Name(), seed)
			}
		}
		if device != nil {
			got := newPlanes(seed)
			if total := k.Measure(device, got, area); total != wantTotal || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s differs on the device, with seed %d: %v", k.Name, seed, device.Err())
			}
		}
	}
}

func TestEveryFormGivesTheSameBits(t *testing.T) {
	runtime.LockOSThread()
	device, err := gpu.Open()
	if err == nil {
		defer device.Close()
	} else {
		t.Log(err)
	}
	compare(t, device, stencilKernel)
	compare(t, device, arithmeticKernel)
	compare(t, device, gathersKernel)
	compare(t, device, stretchesKernel)
	compare(t, device, lookUpsKernel)
	compare(t, device, scattersKernel)
	compare(t, device, columnsKernel)
	compare(t, device, loopsKernel)
	compare(t, device, branchesKernel)
	compare(t, device, skipsKernel)
}

func TestARowBeyondItsArrayIsDeclinedUntouched(t *testing.T) {
	if !simd.On() {
		t.Skip("there are no vector instructions")
	}
	for _, row := range [][3]int{{0, 64, 0}, {1, 64, 7}, {100, 129, 6}, {-1 << 31, -1<<31 + 64, 1}} {
		p := newPlanes(1)
		if _, done := stencilKernel.Vector(p, row[0], row[1], row[2]); done || !reflect.DeepEqual(p, newPlanes(1)) {
			t.Errorf("ran %v", row)
		}
	}
	if _, done := lookUpsKernel.Vector(newPlanes(1), 0, 40, 1); done {
		t.Error("ran a row that is no whole number of vectors")
	}
	if _, done := stencilKernel.Vector(newPlanes(1), 100, 128, 6); !done {
		t.Error("declined a row that ends with its array")
	}
}
