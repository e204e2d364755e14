package kernel

import (
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gully/gully/internal/gpu"
)

var ownPath = reflect.TypeFor[None]().PkgPath()

// route leads to something in a kernel's struct, whose fields may belong to any package.
type route struct {
	offsets []uintptr // a pointer is followed after each but the last
	typ     reflect.Type
	hasSpan bool // it is the At of an Array
}

func findRoute(typ reflect.Type, path string) route {
	r := route{offsets: []uintptr{0}, typ: typ}
	followPointers := func() {
		for ; r.typ.Kind() == reflect.Pointer; r.typ = r.typ.Elem() {
			r.offsets = append(r.offsets, 0)
		}
	}
	for name := range strings.SplitSeq(path, ".") {
		last := &r.offsets[len(r.offsets)-1]
		r.hasSpan = name == "At" && r.typ.PkgPath() == ownPath
		if index, err := strconv.Atoi(name); err == nil {
			r.typ = r.typ.Elem()
			*last += uintptr(index) * r.typ.Size()
		} else if field, found := r.typ.FieldByName(name); found {
			r.typ = field.Type
			*last += field.Offset
		} else {
			panic(typ.String() + " has no " + path + "; run go generate")
		}
		followPointers()
	}
	return r
}

func (r route) follow(args unsafe.Pointer) unsafe.Pointer {
	last := len(r.offsets) - 1
	for _, offset := range r.offsets[:last] {
		args = *(*unsafe.Pointer)(unsafe.Add(args, offset))
	}
	return unsafe.Add(args, r.offsets[last])
}

// span is where an array is on a device. It has no buffer if the array is in main memory.
func (r route) span(args unsafe.Pointer) gpu.Span {
	if !r.hasSpan {
		return gpu.Span{}
	}
	return (*Array[byte])(r.follow(args)).Span
}

// bytes is the memory of a slice or of a fixed array.
func (r route) bytes(args unsafe.Pointer) []byte {
	if r.typ.Kind() == reflect.Array {
		return unsafe.Slice((*byte)(r.follow(args)), r.typ.Size())
	}
	header := *(*[]byte)(r.follow(args)) // its length counts elements
	return unsafe.Slice(unsafe.SliceData(header), len(header)*int(r.typ.Elem().Size()))
}

// word is a number's bits, or a slice's length.
func (r route) word(args unsafe.Pointer) int32 {
	switch span := r.span(args); {
	case span.Buffer != 0:
		return int32(4 * span.Words / int(r.typ.Elem().Size()))
	case r.typ.Kind() == reflect.Slice:
		return int32(len(*(*[]byte)(r.follow(args))))
	case r.typ.Kind() == reflect.Int:
		return int32(*(*int)(r.follow(args)))
	case r.typ.Size() == 1:
		return int32(*(*byte)(r.follow(args)))
	}
	return *(*int32)(r.follow(args))
}

func (d *Description) findRoutes() {
	d.routed.Do(func() {
		d.items = itemsOf(d.arguments, 0, nil)
		for _, path := range d.Uniforms {
			d.uniforms = append(d.uniforms, findRoute(d.arguments, path))
		}
		for _, a := range d.Arrays {
			d.arrays = append(d.arrays, findRoute(d.arguments, a.Path))
		}
	})
}
