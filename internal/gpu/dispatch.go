//go:build (linux || windows) && cgo

package gpu

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v4.3-core/gl"

	"github.com/gully/gully/internal/memory"
)

const maxGroups = 65535 // along an axis: all that OpenGL promises

// variant is a kernel with some of its buffers split.
type variant struct {
	kernel *Kernel
	splits string // "" if none is
}

// program is a compiled variant, with the uniform values that it holds.
type program struct {
	handle    uint32
	elements  map[int]int64 // the bytes of an element of each storage block, by its binding
	locations []int32       // of each uniform
	kinds     []reflect.Kind
	words     []uint32
}

func (d *device) Dispatch(kernel *Kernel, columns, rows int, uniforms any, buffers ...Buffer) {
	d.counts.Dispatches++
	if d.err != nil || columns <= 0 {
		return
	}
	if call, ok := uniforms.(*Call); ok {
		d.err = d.use(kernel, call)
	} else {
		clear(d.blocks)
		d.current = nil
		values := reflect.ValueOf(uniforms)
		var p *program
		if p, d.err = d.bind(kernel, values.Type().Elem(), buffers); d.err == nil {
			gl.UseProgram(p.handle)
			p.setUniforms(unsafe.Slice((*uint32)(values.UnsafePointer()), len(p.words)))
		}
	}
	if d.err != nil {
		return
	}
	gl.Uniform1i(0, int32(columns))

	weight := max(kernel.Weight, 1)
	groups := max(d.limits.Batch/weight/groupSize, 1) // in a band
	across := min((columns+groupSize-1)/groupSize, groups, maxGroups)
	down := min(groups/across, maxGroups)
	for y := 0; y < rows; y += down {
		for x := 0; x < columns; x += across * groupSize {
			width, height := min(across, (columns-x+groupSize-1)/groupSize), min(down, rows-y)
			if !d.reserve(width * groupSize * height * weight) {
				return
			}
			gl.Uniform2i(1, int32(x), int32(y))
			gl.DispatchCompute(uint32(width), uint32(height), 1)
		}
	}
	gl.MemoryBarrier(gl.SHADER_STORAGE_BARRIER_BIT | gl.BUFFER_UPDATE_BARRIER_BIT)
}

// bind binds the buffers, and returns the variant of the kernel that can reach all of each.
func (d *device) bind(kernel *Kernel, uniforms reflect.Type, buffers []Buffer) (*program, error) {
	whole, err := d.program(kernel, uniforms, nil)
	if err != nil {
		return nil, err
	}
	var splits []split
	spare := len(buffers) // the first binding that is free for a piece
	for binding := range whole.elements {
		spare = max(spare, binding+1)
	}
	for binding, buffer := range buffers {
		size := d.sizes[buffer]
		element := whole.elements[binding]
		if element == 0 { // the kernel has no such block
			continue
		}
		if size <= d.limits.BlockBytes {
			gl.BindBufferBase(gl.SHADER_STORAGE_BUFFER, uint32(binding), uint32(buffer))
			continue
		}
		s := split{bindings: []int{binding}, length: d.limits.BlockBytes / (element * 4 * int64(d.alignment)) * 4 * int64(d.alignment)}
		piece := s.length * element
		for ; int64(len(s.bindings))*piece < size; spare++ {
			if spare >= d.limits.Blocks {
				return nil, fmt.Errorf("the buffers of the %s shader are %w "+
					"for the %d storage blocks of %s that %s has",
					kernel.Name, ErrTooLarge, d.limits.Blocks, memory.FormatBytes(d.limits.BlockBytes), d.Name())
			}
			s.bindings = append(s.bindings, spare)
		}
		for i, binding := range s.bindings {
			at := int64(i) * piece
			length := min(piece, size-at)
			gl.BindBufferRange(gl.SHADER_STORAGE_BUFFER, uint32(binding), uint32(buffer), int(at), int(length))
		}
		splits = append(splits, s)
	}
	if splits == nil {
		return whole, nil
	}
	p, err := d.program(kernel, uniforms, splits)
	if err != nil {
		return nil, fmt.Errorf("a buffer is %w for one storage block, and with several %w", ErrTooLarge, err)
	}
	return p, nil
}

// program compiles a variant on its first use.
func (d *device) program(kernel *Kernel, uniforms reflect.Type, splits []split) (*program, error) {
	key := variant{kernel: kernel}
	if splits != nil {
		key.splits = fmt.Sprint(splits)
	}
	if p := d.programs[key]; p != nil {
		return p, nil
	}
	types := map[reflect.Kind]string{reflect.Int32: "int", reflect.Uint32: "uint", reflect.Float32: "float"}
	var source strings.Builder
	fmt.Fprintf(&source, "layout(local_size_x = %d) in;\n", groupSize)
	source.WriteString("layout(location = 0) uniform int dispatchColumns;\n")
	source.WriteString("layout(location = 1) uniform ivec2 bandCorner;\n")
	isEmbedded := func(field reflect.StructField) bool { return field.Anonymous }
	fields := slices.DeleteFunc(reflect.VisibleFields(uniforms), isEmbedded)
	for _, field := range fields {
		fmt.Fprintf(&source, "uniform %s %s;\n", types[field.Type.Kind()], field.Name)
	}
	body, err := splitSource(kernel.Source, splits)
	if err != nil {
		return nil, err
	}
	source.WriteString(body)
	source.WriteString("\nvoid main() { ivec2 at = bandCorner + ivec2(gl_GlobalInvocationID.xy); " +
		"if (at.x < dispatchColumns) invocation(at.x, at.y); }")
	handle, err := Link(kernel.Name, map[uint32]string{gl.COMPUTE_SHADER: source.String()})
	if err != nil {
		return nil, err
	}
	p := &program{handle: handle, elements: elementSizes(handle), words: make([]uint32, len(fields))}
	for _, field := range fields {
		p.locations = append(p.locations, gl.GetUniformLocation(handle, gl.Str(field.Name+"\x00")))
		p.kinds = append(p.kinds, field.Type.Kind())
	}
	d.programs[key] = p
	return p, nil
}

func elementSizes(program uint32) map[int]int64 {
	property := func(kind uint32, index int32, name uint32) (value int32) {
		gl.GetProgramResourceiv(program, kind, uint32(index), 1, &name, 1, nil, &value)
		return value
	}
	sizes := map[int]int64{}
	var variables int32
	gl.GetProgramInterfaceiv(program, gl.BUFFER_VARIABLE, gl.ACTIVE_RESOURCES, &variables)
	for i := range variables {
		variable := func(name uint32) int32 { return property(gl.BUFFER_VARIABLE, i, name) }
		binding := property(gl.SHADER_STORAGE_BLOCK, variable(gl.BLOCK_INDEX), gl.BUFFER_BINDING)
		// A field of a struct has the second stride, and a plain array may have only the first.
		sizes[int(binding)] = int64(max(variable(gl.ARRAY_STRIDE), variable(gl.TOP_LEVEL_ARRAY_STRIDE), 4))
	}
	return sizes
}

// setUniforms sends the uniforms that changed. OpenGL starts them all at zero.
func (p *program) setUniforms(words []uint32) {
	for i, word := range words {
		if word == p.words[i] {
			continue
		}
		p.words[i] = word
		switch p.kinds[i] {
		case reflect.Float32:
			gl.Uniform1f(p.locations[i], *(*float32)(unsafe.Pointer(&word)))
		case reflect.Uint32:
			gl.Uniform1ui(p.locations[i], word)
		default:
			gl.Uniform1i(p.locations[i], int32(word))
		}
	}
}
