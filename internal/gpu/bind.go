//go:build (linux || windows) && cgo

package gpu

import (
	"fmt"
	"slices"

	"github.com/go-gl/gl/v4.3-core/gl"

	"github.com/gully/gully/internal/memory"
)

// use binds a call's buffers, and sets up the program that can reach all of each.
func (d *device) use(kernel *Kernel, call *Call) error {
	layout := &Layout{Uniforms: len(call.Uniforms), PieceWords: int(min(d.limits.BlockBytes, 1<<32) / d.alignment * d.alignment / 4)}
	words := slices.Clone(call.Uniforms)
	var buffers []Buffer
	for _, span := range call.Arrays {
		if span.Buffer != 0 && !slices.Contains(buffers, span.Buffer) {
			buffers = append(buffers, span.Buffer)
		}
		layout.Buffers = append(layout.Buffers, slices.Index(buffers, span.Buffer))
		words = append(words, int32(span.First))
	}
	block := 0
	for _, buffer := range buffers {
		first, piece := block, 4*int64(layout.PieceWords)
		for at := int64(0); at == 0 || at < d.sizes[buffer]; at += piece {
			if block == d.limits.Blocks {
				return fmt.Errorf("the buffers of the %s shader are %w for the %d storage blocks of %s that %s has",
					kernel.Name, ErrTooLarge, d.limits.Blocks, memory.FormatBytes(d.limits.BlockBytes), d.Name())
			}
			length := min(piece, d.sizes[buffer]-at)
			gl.BindBufferRange(gl.SHADER_STORAGE_BUFFER, uint32(block), uint32(buffer), int(at), int(length))
			block++
		}
		layout.Pieces = append(layout.Pieces, block-first)
	}
	key := variant{kernel, fmt.Sprint(layout.Buffers, layout.Pieces)}
	if d.programs[key] == nil {
		handle, err := Link(kernel.Name, map[uint32]string{gl.COMPUTE_SHADER: layout.Source(kernel)})
		if err != nil {
			return err
		}
		d.programs[key] = &program{handle: handle}
	}
	gl.UseProgram(d.programs[key].handle)
	words = append(words, 0, 0, 0)
	gl.Uniform4iv(2, int32(len(words)/4), &words[0])
	return nil
}
