package kernel

import (
	"bytes"
	"cmp"
	"image"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/gully/gully/internal/gpu"
)

const (
	// alignment is the most that an element needs, in bytes.
	alignment = 8
	// margin is the bytes around each run of arrays, in which a stray store shows.
	margin = 64
	// pageSize is the bytes that a sample leaves out at a time if they are all 0, as most of a large scratch array is.
	pageSize = 1024
)

// Sample is a copy of one call of a kernel. It has no pointers of the program's, so it can be sent to the same program
// on another 64-bit processor.
type Sample struct {
	Kernel   string
	Area     image.Rectangle
	OnDevice bool     // whether it was made to an emulator
	Numbers  []byte   // of the struct, in the order of its fields
	Extents  []Extent // likewise, one for each slice and pointer
	// Pages are the memory of the slices, which overlap there as they did in the program. One of zeros is empty.
	Pages [][]byte
}

// Extent is that many elements, from a byte of a sample's memory on. A pointer has one, or none if it is nil. First is 0
// for a slice whose elements the kernel has no use for. Its Go may still read them, and finds zeros.
type Extent struct{ First, Count int }

// form is how a sample holds the values of a type.
type form int

const (
	omitted   form = iota // no kernel can use it
	numbers               // it has no pointers
	parts                 // a struct or an array of other forms
	elements              // a slice of numbers
	cells                 // an Array
	toNumbers             // a pointer
	toParts               // likewise
)

// formOf takes the types of the pointers that have led here, as a pointer back to one would never end.
func formOf(typ reflect.Type, within []reflect.Type) form {
	switch kind := typ.Kind(); {
	case isNumbers(typ):
		return numbers
	case kind == reflect.Struct && typ.PkgPath() == ownPath && strings.HasPrefix(typ.Name(), "Array["):
		return cells
	case kind == reflect.Struct || kind == reflect.Array:
		return parts
	case kind == reflect.Slice && isNumbers(typ.Elem()):
		return elements
	case kind == reflect.Pointer && isNumbers(typ.Elem()):
		return toNumbers
	case kind == reflect.Pointer && !slices.Contains(within, typ):
		return toParts
	}
	return omitted
}

func isNumbers(typ reflect.Type) bool {
	switch typ.Kind() {
	case reflect.Array:
		return isNumbers(typ.Elem())
	case reflect.Struct:
		for field := range typ.Fields() {
			if !isNumbers(field.Type) {
				return false
			}
		}
		return true
	}
	return typ.Kind() <= reflect.Complex128
}

// item is something in a struct that a sample holds.
type item struct {
	form   form
	offset uintptr
	typ    reflect.Type // of the value, or of what it points to
	inner  []item       // of what toParts points to
}

func itemsOf(typ reflect.Type, offset uintptr, within []reflect.Type) (items []item) {
	switch f := formOf(typ, within); {
	case f == numbers:
		return []item{{f, offset, typ, nil}}
	case f == elements || f == toNumbers:
		return []item{{f, offset, typ.Elem(), nil}}
	case f == cells:
		return []item{{f, offset, typ.Field(0).Type.Elem(), nil}}
	case f == toParts:
		return []item{{f, offset, typ.Elem(), itemsOf(typ.Elem(), 0, append(slices.Clip(within), typ))}}
	case f == parts && typ.Kind() == reflect.Array:
		for i := range uintptr(typ.Len()) {
			items = append(items, itemsOf(typ.Elem(), offset+i*typ.Elem().Size(), within)...)
		}
	case f == parts:
		for field := range typ.Fields() {
			items = append(items, itemsOf(field.Type, offset+field.Offset, within)...)
		}
	}
	return items
}

// sampler fills in a sample.
type sampler struct {
	*Sample
	onDevice func(gpu.Span) []byte
	used     []uintptr // where the kernel's arrays are in its struct
	pieces   []piece
}

// piece is a copy of an extent's memory, and where the original is.
type piece struct {
	extent  int
	address uintptr
	bytes   []byte
}

func (d *Description) sample(args unsafe.Pointer, area image.Rectangle, onDevice func(gpu.Span) []byte) *Sample {
	d.findRoutes()
	for {
		s := &sampler{Sample: &Sample{Kernel: d.Name, Area: area, OnDevice: onDevice != nil}, onDevice: onDevice}
		before := uintptr(args)
		for _, array := range d.arrays {
			s.used = append(s.used, uintptr(array.follow(args)))
		}
		s.copyItems(d.items, args)
		if uintptr(args) == before { // or else the stack has moved, with any arrays that are on it
			s.joinPieces()
			return s.Sample
		}
	}
}

func (s *sampler) copyItems(items []item, base unsafe.Pointer) {
	for _, i := range items {
		at, size := unsafe.Add(base, i.offset), int(i.typ.Size())
		switch {
		case i.form == numbers:
			s.Numbers = append(s.Numbers, unsafe.Slice((*byte)(at), size)...)
		case i.form == cells && (*Array[byte])(at).Span.Buffer != 0 && s.onDevice != nil:
			memory := s.onDevice((*Array[byte])(at).Span)
			s.copySlice(at, unsafe.SliceData(memory), len(memory)/size, size)
		case i.form == cells || i.form == elements:
			header := *(*[]byte)(at) // its length counts elements
			s.copySlice(at, unsafe.SliceData(header), len(header), size)
		case *(*unsafe.Pointer)(at) == nil:
			s.Extents = append(s.Extents, Extent{})
		case i.form == toNumbers:
			s.copyElements(*(**byte)(at), 1, size)
		default:
			s.Extents = append(s.Extents, Extent{Count: 1})
			s.copyItems(i.inner, *(*unsafe.Pointer)(at))
		}
	}
}

func (s *sampler) copySlice(at unsafe.Pointer, first *byte, count, size int) {
	if slices.Contains(s.used, uintptr(at)) {
		s.copyElements(first, count, size)
	} else {
		s.Extents = append(s.Extents, Extent{Count: count})
	}
}

func (s *sampler) copyElements(first *byte, count, size int) {
	if count > 0 {
		copied := make([]byte, count*size)
		copy(copied, unsafe.Slice(first, len(copied)))
		s.pieces = append(s.pieces, piece{len(s.Extents), uintptr(unsafe.Pointer(first)), copied})
	}
	s.Extents = append(s.Extents, Extent{Count: count})
}

func (s *sampler) joinPieces() {
	slices.SortFunc(s.pieces, func(a, b piece) int { return cmp.Compare(a.address, b.address) })
	var end uintptr // of the run of pieces that overlap
	length := 0
	for _, p := range s.pieces {
		if p.address >= end {
			length = (length+margin)/alignment*alignment + int(p.address%alignment)
			end = p.address
		}
		first := length - int(end-p.address)
		s.Extents[p.extent].First = first
		length = max(length, first+len(p.bytes))
		end = max(end, p.address+uintptr(len(p.bytes)))
	}
	s.Pages = make([][]byte, (length+margin)/pageSize+1)
	for _, p := range s.pieces {
		for at, rest := s.Extents[p.extent].First, p.bytes; len(rest) > 0; {
			page, part := &s.Pages[at/pageSize], rest[:min(len(rest), pageSize-at%pageSize)]
			if *page == nil && !bytes.Equal(part, zeros(pageSize)[:len(part)]) {
				*page = make([]byte, pageSize)
			}
			if *page != nil {
				copy((*page)[at%pageSize:], part)
			}
			at += len(part)
			rest = rest[len(part):]
		}
	}
}

// memory joins the pages.
func (s *Sample) memory() []byte {
	memory := make([]byte, len(s.Pages)*pageSize)
	for i, page := range s.Pages {
		copy(memory[i*pageSize:], page)
	}
	return memory
}

// restoreItems undoes copyItems, and takes what it has used off the sample.
func (s *Sample) restoreItems(items []item, base unsafe.Pointer, memory []byte) {
	for _, i := range items {
		at := unsafe.Add(base, i.offset)
		if i.form == numbers {
			s.Numbers = s.Numbers[copy(unsafe.Slice((*byte)(at), i.typ.Size()), s.Numbers):]
			continue
		}
		extent := s.Extents[0]
		s.Extents = s.Extents[1:]
		switch {
		case extent.Count == 0:
		case i.form == toParts:
			inner := reflect.New(i.typ).UnsafePointer()
			*(*unsafe.Pointer)(at) = inner
			s.restoreItems(i.inner, inner, memory)
		case i.form == toNumbers:
			*(**byte)(at) = &memory[extent.First]
		case extent.First == 0:
			*(*[]byte)(at) = zeros(extent.Count * int(i.typ.Size()))[:extent.Count:extent.Count]
		default:
			*(*[]byte)(at) = unsafe.Slice(&memory[extent.First], extent.Count)
		}
	}
}

var sharedZeros atomic.Pointer[[]byte]

// zeros returns at least that many bytes, which must not be written.
func zeros(count int) []byte {
	if known := sharedZeros.Load(); known != nil && len(*known) >= count {
		return *known
	}
	more := make([]byte, 2*count+margin)
	sharedZeros.Store(&more)
	return more
}
