//go:build (linux || windows) && cgo

package gpu

import (
	"fmt"
	"slices"

	"github.com/go-gl/gl/v4.3-core/gl"

	"github.com/gully/gully/internal/memory"
)

// binder has what the context holds, so that a dispatch sends only what has changed. It keeps its slices from one
// dispatch to the next.
type binder struct {
	programs map[*Kernel][]*program
	current  *program
	blocks   []Span // what each storage block shows

	// These belong to the latest call.
	layout  Layout
	extents []Span // the part of each buffer that its arrays cover
	words   []int32
}

// program is a kernel for one layout, with the uniforms that it holds.
type program struct {
	handle          uint32
	buffers, pieces []int
	words           []int32
}

// use binds a call's buffers, and sets up the program that can reach all of its arrays.
func (d *device) use(kernel *Kernel, call *Call) error {
	d.layOut(call)
	if err := d.bindBlocks(kernel); err != nil {
		return err
	}
	p, err := d.compile(kernel)
	if err != nil {
		return err
	}
	if p != d.current {
		gl.UseProgram(p.handle)
		d.current = p
	}
	if !slices.Equal(p.words, d.words) {
		p.words = append(p.words[:0], d.words...)
		gl.Uniform4iv(wordsLocation, int32(len(p.words)/4), &p.words[0])
	}
	return nil
}

// layOut gives blocks only to the part of each buffer that the call reaches. So a kernel that reads one of the many
// planes in a large buffer takes no more of them than one plane needs.
func (d *device) layOut(call *Call) {
	l := &d.layout
	l.Uniforms, l.Buffers, l.Pieces = len(call.Uniforms), l.Buffers[:0], l.Pieces[:0]
	d.extents = d.extents[:0]
	for _, array := range call.Arrays {
		l.Buffers = append(l.Buffers, d.cover(array))
	}
	for _, extent := range d.extents {
		l.Pieces = append(l.Pieces, max((extent.Words+l.PieceWords-1)/l.PieceWords, 1))
	}
	d.words = append(d.words[:0], call.Uniforms...)
	for i, array := range call.Arrays {
		if array.Buffer != 0 {
			array.First -= d.extents[l.Buffers[i]].First
		}
		d.words = append(d.words, int32(array.First))
	}
	for len(d.words)%4 != 0 {
		d.words = append(d.words, 0)
	}
}

// cover widens the extent in an array's buffer to take it in, and returns the number of that buffer, or -1 for none.
func (d *device) cover(array Span) int {
	if array.Buffer == 0 {
		return -1
	}
	first, end := array.First-array.First%d.alignment, array.First+array.Words
	n := slices.IndexFunc(d.extents, func(extent Span) bool { return extent.Buffer == array.Buffer })
	if n < 0 {
		d.extents = append(d.extents, Span{array.Buffer, first, end - first})
		return len(d.extents) - 1
	}
	extent := &d.extents[n]
	first, end = min(first, extent.First), max(end, extent.First+extent.Words)
	extent.First, extent.Words = first, end-first
	return n
}

func (d *device) bindBlocks(kernel *Kernel) error {
	block := 0
	for n, extent := range d.extents {
		for piece := range d.layout.Pieces[n] {
			if block == d.limits.Blocks {
				return fmt.Errorf("the buffers of the %s shader are %w for the %d storage blocks of %s that %s has",
					kernel.Name, ErrTooLarge, d.limits.Blocks, memory.FormatBytes(d.limits.BlockBytes), d.Name())
			}
			first := extent.First + piece*d.layout.PieceWords
			shown := Span{extent.Buffer, first, min(d.layout.PieceWords, int(d.sizes[extent.Buffer]/4)-first)}
			if shown != d.blocks[block] {
				gl.BindBufferRange(gl.SHADER_STORAGE_BUFFER, uint32(block), uint32(shown.Buffer), 4*first, 4*shown.Words)
				d.blocks[block] = shown
			}
			block++
		}
	}
	return nil
}

// compile returns the kernel's program for the latest layout, which it builds on its first use.
func (d *device) compile(kernel *Kernel) (*program, error) {
	l := &d.layout
	for _, p := range d.programs[kernel] {
		if slices.Equal(p.buffers, l.Buffers) && slices.Equal(p.pieces, l.Pieces) {
			return p, nil
		}
	}
	handle, err := Link(kernel.Name, map[uint32]string{gl.COMPUTE_SHADER: l.Source(kernel)})
	if err != nil {
		return nil, err
	}
	p := &program{handle: handle, buffers: slices.Clone(l.Buffers), pieces: slices.Clone(l.Pieces)}
	d.programs[kernel] = append(d.programs[kernel], p)
	return p, nil
}
