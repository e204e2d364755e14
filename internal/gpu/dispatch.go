//go:build (linux || windows) && cgo

package gpu

import "github.com/go-gl/gl/v4.3-core/gl"

const maxGroups = 65535 // along an axis: all that OpenGL promises

// Dispatch cuts the invocations into bands that each fit in a batch.
func (d *device) Dispatch(kernel *Kernel, columns, rows int, call *Call) {
	d.counts.Dispatches++
	if d.err != nil || columns <= 0 || rows <= 0 {
		return
	}
	if d.err = d.use(kernel, call); d.err != nil {
		return
	}
	weight := max(kernel.Weight, 1)
	fit := max(d.limits.Batch/weight, 1) // invocations in a band
	span := min(fit, groupSize)          // columns that a group takes
	across := min((columns+span-1)/span, fit/span, maxGroups)
	down := min(fit/span/across, maxGroups)
	for x := 0; x < columns; x += across * span {
		end := min(x+across*span, columns)
		width := (end - x + span - 1) / span
		gl.Uniform1i(columnsLocation, int32(end))
		for y := 0; y < rows; y += down {
			height := min(down, rows-y)
			if !d.reserve(width * span * height * weight) {
				return
			}
			gl.Uniform2i(cornerLocation, int32(x), int32(y))
			gl.DispatchCompute(uint32(width), uint32(height), 1)
		}
	}
	gl.MemoryBarrier(gl.SHADER_STORAGE_BARRIER_BIT | gl.BUFFER_UPDATE_BARRIER_BIT)
}
