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
	gl.Uniform1i(columnsLocation, int32(columns))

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
			gl.Uniform2i(cornerLocation, int32(x), int32(y))
			gl.DispatchCompute(uint32(width), uint32(height), 1)
		}
	}
	gl.MemoryBarrier(gl.SHADER_STORAGE_BARRIER_BIT | gl.BUFFER_UPDATE_BARRIER_BIT)
}
