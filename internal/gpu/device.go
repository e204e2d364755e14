//go:build linux && cgo

package gpu

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v4.3-core/gl"
)

const (
	groupSize = 64

	// A batch is submitted once it holds this many invocations, which any GPU finishes far sooner
	// than a driver's watchdog fires. A dispatch counts as at least minDispatch.
	batchInvocations = 4 << 20
	minDispatch      = 16 << 10
)

type device struct {
	*Context
	programs map[*Kernel]*program
	maxBytes int64
	queued   int
	fence    uintptr // the end of the batch before the one being queued
	err      error
}

// program is a compiled kernel with the uniform values that it holds.
type program struct {
	handle    uint32
	locations []int32
	kinds     []reflect.Kind
	words     []uint32
}

// Open returns the best compute device, hardware before software.
func Open() (Device, error) {
	context, err := NewContext()
	if err != nil {
		return nil, err
	}
	d := &device{Context: context, programs: map[*Kernel]*program{}}
	gl.GetInteger64v(gl.MAX_SHADER_STORAGE_BLOCK_SIZE, &d.maxBytes)
	return d, nil
}

func (d *device) Err() error { return d.err }

func (d *device) check() {
	if d.err == nil {
		d.err = d.Check()
	}
}

func (d *device) NewBuffer(words int) Buffer {
	if d.err == nil && int64(words)*4 > d.maxBytes {
		d.err = fmt.Errorf("the terrain needs a buffer of %d MB and %s allows %d MB", words>>18, d.name, d.maxBytes>>20)
	}
	if d.err != nil {
		return 0
	}
	var handle uint32
	gl.GenBuffers(1, &handle)
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, handle)
	gl.BufferData(gl.COPY_WRITE_BUFFER, words*4, nil, gl.DYNAMIC_COPY)
	gl.ClearBufferData(gl.COPY_WRITE_BUFFER, gl.R32I, gl.RED_INTEGER, gl.INT, nil)
	d.check()
	return Buffer(handle)
}

func (d *device) Free(buffers ...Buffer) {
	for _, buffer := range buffers {
		handle := uint32(buffer)
		gl.DeleteBuffers(1, &handle)
	}
}

func (d *device) Write(dst Buffer, words []int32) {
	if d.err == nil && len(words) > 0 {
		gl.BindBuffer(gl.COPY_WRITE_BUFFER, uint32(dst))
		gl.BufferSubData(gl.COPY_WRITE_BUFFER, 0, len(words)*4, unsafe.Pointer(&words[0]))
	}
}

func (d *device) Read(src Buffer, words []int32) {
	if d.err == nil {
		gl.BindBuffer(gl.COPY_READ_BUFFER, uint32(src))
		gl.GetBufferSubData(gl.COPY_READ_BUFFER, 0, len(words)*4, unsafe.Pointer(&words[0]))
		d.check()
	}
}

func (d *device) Copy(dst, src Buffer, words int) {
	if d.err == nil {
		gl.BindBuffer(gl.COPY_READ_BUFFER, uint32(src))
		gl.BindBuffer(gl.COPY_WRITE_BUFFER, uint32(dst))
		gl.CopyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, 0, 0, words*4)
	}
}

func (d *device) Dispatch(kernel *Kernel, columns, rows int, uniforms any, buffers ...Buffer) {
	values := reflect.ValueOf(uniforms)
	p := d.programs[kernel]
	if p == nil && d.err == nil {
		p, d.err = compile(kernel, values.Type().Elem())
		d.programs[kernel] = p
	}
	if d.err != nil {
		return
	}
	gl.UseProgram(p.handle)
	gl.Uniform1i(0, int32(columns))
	p.set(unsafe.Slice((*uint32)(values.UnsafePointer()), len(p.words)))
	for binding, buffer := range buffers {
		gl.BindBufferBase(gl.SHADER_STORAGE_BUFFER, uint32(binding), uint32(buffer))
	}
	gl.DispatchCompute(uint32((columns+groupSize-1)/groupSize), uint32(rows), 1)
	gl.MemoryBarrier(gl.SHADER_STORAGE_BARRIER_BIT | gl.BUFFER_UPDATE_BARRIER_BIT)
	if d.queued += max(columns*rows, minDispatch); d.queued >= batchInvocations {
		d.submit()
	}
}

// submit sends the queued batch and waits for the one before it, so that the device always
// has work but is never more than two batches behind.
func (d *device) submit() {
	previous := d.fence
	d.fence, d.queued = gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), 0
	gl.Flush()
	if previous != 0 {
		gl.ClientWaitSync(previous, 0, gl.TIMEOUT_IGNORED)
		gl.DeleteSync(previous)
	}
	d.check()
}

func (d *device) Finish() {
	gl.Finish()
	d.check()
}

func compile(kernel *Kernel, uniforms reflect.Type) (*program, error) {
	types := map[reflect.Kind]string{reflect.Int32: "int", reflect.Uint32: "uint", reflect.Float32: "float"}
	var source strings.Builder
	fmt.Fprintf(&source, "layout(local_size_x = %d) in;\nlayout(location = 0) uniform int dispatchColumns;\n", groupSize)
	for field := range uniforms.Fields() {
		fmt.Fprintf(&source, "uniform %s %s;\n", types[field.Type.Kind()], field.Name)
	}
	source.WriteString(kernel.Source)
	source.WriteString("\nvoid main() { ivec2 at = ivec2(gl_GlobalInvocationID.xy); if (at.x < dispatchColumns) invocation(at.x, at.y); }")
	handle, err := Link(kernel.Name, map[uint32]string{gl.COMPUTE_SHADER: source.String()})
	if err != nil {
		return nil, err
	}
	p := &program{handle: handle, words: make([]uint32, uniforms.NumField())}
	for field := range uniforms.Fields() {
		p.locations = append(p.locations, gl.GetUniformLocation(handle, gl.Str(field.Name+"\x00")))
		p.kinds = append(p.kinds, field.Type.Kind())
	}
	return p, nil
}

// set sends the uniforms that changed. OpenGL starts them all at zero.
func (p *program) set(words []uint32) {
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
