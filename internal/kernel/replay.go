package kernel

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"reflect"
	"unsafe"

	"github.com/gully/gully/internal/gpu"
)

// Replay is a sampled call, on memory of its own. Run it once, in one of the kernel's forms.
type Replay struct {
	kernel  Any
	args    unsafe.Pointer
	area    image.Rectangle
	memory  []byte
	results any
}

// Replay returns the call as it was before the kernel ran.
func (s *Sample) Replay() *Replay {
	k := Find(s.Kernel)
	d := k.Describe()
	d.findRoutes()
	r := &Replay{kernel: k, args: reflect.New(d.arguments).UnsafePointer(), area: s.Area, memory: s.memory()}
	rest := *s
	rest.restoreItems(d.items, r.args, r.memory)
	r.results = k.runPlain(r.args, image.Rectangle{})
	return r
}

// HasEffect reports whether the call changes an array or has a result.
func (s *Sample) HasEffect() bool {
	r := s.Replay()
	r.RunPlain()
	return r.Compare(s.Replay()) != nil
}

// Arrays says for each array that the kernel uses, by its path, whether it has any elements.
func (r *Replay) Arrays() map[string]bool {
	d := r.kernel.Describe()
	present := map[string]bool{}
	for i, array := range d.arrays {
		present[d.Arrays[i].Path] = len(array.bytes(r.args)) > 0
	}
	return present
}

// RunPlain runs the Go, row by row.
func (r *Replay) RunPlain() { r.results = r.kernel.runPlain(r.args, r.area) }

// RunBackwards runs the Go from the last cell to the first. That differs only if cells depend on one another.
func (r *Replay) RunBackwards() { r.results = r.kernel.runBackwards(r.args, r.area) }

// RunVector runs the assembly, which needs simd.On, and the Go on the rows that it does not take. It counts the others.
func (r *Replay) RunVector() (rows int) {
	r.results, rows = r.kernel.runVector(r.args, r.area)
	return rows
}

// RunOn runs the shader. The device's Err says whether it could.
func (r *Replay) RunOn(device gpu.Device) { r.results = r.kernel.runOn(device, r.args, r.area) }

// Compare says where the arrays or the results first differ from those of another replay of the sample.
func (r *Replay) Compare(want *Replay) error {
	d := r.kernel.Describe()
	for i, array := range d.arrays {
		if d.Arrays[i].Written {
			size := min(int(array.typ.Elem().Size()), 4)
			if err := compareUnits(array.bytes(r.args), array.bytes(want.args), size); err != nil {
				return fmt.Errorf("in %s, %w", d.Arrays[i].Path, err)
			}
		}
	}
	if r.results != want.results {
		return fmt.Errorf("the result is %+v, not %+v", r.results, want.results)
	}
	if !bytes.Equal(r.memory, want.memory) {
		return errors.New("it writes outside its arrays")
	}
	return nil
}

// compareUnits takes them as bytes or as words.
func compareUnits(got, want []byte, size int) error {
	if bytes.Equal(got, want) {
		return nil
	}
	var count, first int
	for at := len(got) - size; at >= 0; at -= size {
		if !bytes.Equal(got[at:at+size], want[at:at+size]) {
			count++
			first = at
		}
	}
	value := func(all []byte) (word uint32) {
		for i := range size {
			word |= uint32(all[first+i]) << (8 * i)
		}
		return word
	}
	return fmt.Errorf("%d of %d values differ: number %d is %#x, not %#x",
		count, len(got)/size, first/size, value(got), value(want))
}

// Digest is a checksum of all that Compare looks at.
func (r *Replay) Digest() uint32 {
	sum := crc32.Update(crc32.ChecksumIEEE(r.memory), crc32.IEEETable, fmt.Append(nil, r.results))
	for _, array := range r.kernel.Describe().arrays {
		if array.typ.Kind() == reflect.Array { // which may be in the struct itself
			sum = crc32.Update(sum, crc32.IEEETable, array.bytes(r.args))
		}
	}
	return sum
}

func (k *Kernel[A, R]) runPlain(args unsafe.Pointer, area image.Rectangle) any {
	var total R
	for y := area.Min.Y; y < area.Max.Y; y++ {
		total = k.Merge(total, k.Plain((*A)(args), area.Min.X, area.Max.X, y))
	}
	return total
}

func (k *Kernel[A, R]) runBackwards(args unsafe.Pointer, area image.Rectangle) any {
	var total R
	for y := area.Max.Y - 1; y >= area.Min.Y; y-- {
		for x := area.Max.X - 1; x >= area.Min.X; x-- {
			total = k.Merge(total, k.Plain((*A)(args), x, x+1, y))
		}
	}
	return total
}

func (k *Kernel[A, R]) runVector(args unsafe.Pointer, area image.Rectangle) (_ any, rows int) {
	var total R
	for y := area.Min.Y; y < area.Max.Y; y++ {
		part, done := k.Vector((*A)(args), area.Min.X, area.Max.X, y)
		if done {
			rows++
		} else {
			part = k.Plain((*A)(args), area.Min.X, area.Max.X, y)
		}
		total = k.Merge(total, part)
	}
	return total, rows
}

func (k *Kernel[A, R]) runOn(device gpu.Device, args unsafe.Pointer, area image.Rectangle) any {
	return k.Measure(device, (*A)(args), area)
}
