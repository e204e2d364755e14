//go:build (linux || windows) && cgo

package gpu

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/go-gl/gl/v4.3-core/gl"

	"github.com/gully/gully/internal/memory"
)

const (
	// defaultBatch is some 2 GFLOP or 200 MB of traffic with the heaviest stencil: about 10 ms by the ratings of an
	// integrated GPU.
	defaultBatch = 4 << 20
	// commandsPerBatch is the number of commands that fill a batch, however small they are.
	commandsPerBatch = 256
	// wordsPerWeight are moved in about the time of a stencil on one cell.
	wordsPerWeight = 4
	// farthestByte is the most of a block that is used, as drivers work out its addresses in 32 bits.
	farthestByte = 1 << 32
)

type device struct {
	context   *Context
	limits    Limits
	alignment int // of a storage block in its buffer, in words
	counts    Counts
	sizes     map[Buffer]int64 // in bytes
	held      int64            // their sum
	queued    int              // the weight of the work that is not yet submitted
	fence     uintptr          // marks the end of the last batch that was submitted
	err       error
	binder
}

func openDevice(choice string, most Limits) (Device, error) {
	adapter, err := findAdapter(choice)
	if err != nil {
		return nil, err
	}
	context, err := openContext(adapter.platform)
	if err != nil {
		return nil, err
	}
	bytes := adapter.bytes
	// A driver that does not report its memory mostly uses main memory. Half of that is left for what is read back.
	if bytes == 0 || adapter.Kind == Software {
		bytes = (memory.Available() + 1) / 2
	}
	blocks := min(getInteger(gl.MAX_COMPUTE_SHADER_STORAGE_BLOCKS), getInteger(gl.MAX_SHADER_STORAGE_BUFFER_BINDINGS))
	d := &device{
		context:   context,
		sizes:     map[Buffer]int64{},
		alignment: max(int(getInteger(gl.SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT))/4, 1),
		limits: Limits{
			Bytes:      tighterLimit(bytes, most.Bytes),
			BlockBytes: tighterLimit(getInteger(gl.MAX_SHADER_STORAGE_BLOCK_SIZE), most.BlockBytes),
			Blocks:     tighterLimit(int(blocks), most.Blocks),
			Batch:      tighterLimit(defaultBatch, most.Batch),
		},
	}
	d.binder = binder{
		programs: map[*Kernel][]*program{},
		blocks:   make([]Span, d.limits.Blocks),
		layout:   Layout{PieceWords: int(min(d.limits.BlockBytes, farthestByte)/4) / d.alignment * d.alignment},
	}
	return d, nil
}

// tighterLimit takes 0 for no limit.
func tighterLimit[T int | int64](a, b T) T {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

func (d *device) Name() string   { return d.context.name }
func (d *device) Close()         { d.context.Close() }
func (d *device) Limits() Limits { return d.limits }
func (d *device) Counts() Counts { return d.counts }
func (d *device) Err() error     { return d.err }

func (d *device) check() {
	if d.err == nil {
		d.err = d.context.Check()
	}
}

func (d *device) NewBuffer(words int) Buffer {
	bytes := 4 * int64(words)
	switch {
	case d.err != nil:
	case words > math.MaxInt32:
		d.err = fmt.Errorf("a buffer of %s is %w for a shader to index", memory.FormatBytes(bytes), ErrTooLarge)
	case d.limits.Bytes > 0 && d.held+bytes > d.limits.Bytes: // a driver may swap, or be killed, and not refuse
		d.err = fmt.Errorf("%s is out of memory", d.Name())
	}
	if d.err != nil {
		return 0
	}
	var handle uint32
	gl.GenBuffers(1, &handle)
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, handle)
	gl.BufferData(gl.COPY_WRITE_BUFFER, int(bytes), nil, gl.DYNAMIC_COPY)
	d.check()
	d.transferInParts(words, func(at, count int) {
		gl.ClearBufferSubData(gl.COPY_WRITE_BUFFER, gl.R32I, 4*at, 4*count, gl.RED_INTEGER, gl.INT, nil)
	})
	d.sizes[Buffer(handle)] = bytes
	d.held += bytes
	d.counts.MostBytes = max(d.counts.MostBytes, d.held)
	return Buffer(handle)
}

func (d *device) Free(buffers ...Buffer) {
	for _, buffer := range buffers {
		handle := uint32(buffer)
		gl.DeleteBuffers(1, &handle)
		d.held -= d.sizes[buffer]
		delete(d.sizes, buffer)
	}
	clear(d.blocks) // a new buffer may get the name of a freed one
}

func (d *device) Write(dst Buffer, words []int32) { d.WriteAt(dst, 0, words) }

func (d *device) WriteAt(dst Buffer, first int, words []int32) {
	d.counts.Written += 4 * int64(len(words))
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, uint32(dst))
	d.transferInParts(len(words), func(at, count int) {
		gl.BufferSubData(gl.COPY_WRITE_BUFFER, 4*(first+at), 4*count, unsafe.Pointer(&words[at]))
	})
}

func (d *device) Read(src Buffer, words []int32) {
	d.counts.Read += 4 * int64(len(words))
	gl.BindBuffer(gl.COPY_READ_BUFFER, uint32(src))
	d.transferInParts(len(words), func(at, count int) {
		gl.GetBufferSubData(gl.COPY_READ_BUFFER, 4*at, 4*count, unsafe.Pointer(&words[at]))
	})
	d.noteWait()
}

func (d *device) Copy(dst, src Buffer, words int) {
	gl.BindBuffer(gl.COPY_READ_BUFFER, uint32(src))
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, uint32(dst))
	d.transferInParts(words, func(at, count int) {
		gl.CopyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, 4*at, 4*at, 4*count)
	})
}

// transferInParts queues a transfer in parts that each fit in a batch.
func (d *device) transferInParts(words int, transfer func(at, count int)) {
	most := d.limits.Batch * wordsPerWeight
	for at := 0; at < words; at += most {
		if count := min(words-at, most); d.reserve(count / wordsPerWeight) {
			transfer(at, count)
		}
	}
}

// reserve makes room in the batch for a command, and reports whether the device can take it.
func (d *device) reserve(weight int) bool {
	if d.err != nil {
		return false
	}
	weight = max(weight, d.limits.Batch/commandsPerBatch)
	if d.queued+weight > d.limits.Batch {
		d.Flush()
	}
	d.queued += weight
	d.counts.HeaviestBatch = max(d.counts.HeaviestBatch, d.queued)
	return d.err == nil
}

// Flush keeps the device within two batches of the program, which bounds the wait for a pause.
func (d *device) Flush() {
	if d.queued == 0 || d.err != nil {
		return
	}
	previous := d.fence
	d.fence = gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
	d.queued = 0
	d.counts.Submissions++
	gl.Flush()
	if previous != 0 {
		gl.ClientWaitSync(previous, 0, gl.TIMEOUT_IGNORED) // a reset ends the wait
		gl.DeleteSync(previous)
	}
	d.check()
}

func (d *device) Finish() {
	gl.Finish()
	d.noteWait()
}

func (d *device) noteWait() {
	d.counts.Waits++
	d.queued = 0
	d.check()
}
