package terrain

import (
	"image"
	"math"
)

var (
	seaKernel  = NewKernel("sea", glsl("sea.glsl"))
	lockKernel = NewKernel("lock", glsl("lock.glsl"))
)

// EnforceSea is for a process that changes cells without looking at them. It exports what was
// laid in the sea, and makes up for what was taken from it or from below its level.
func (t *Terrain) EnforceSea() {
	if !t.HasSea() {
		return
	}
	if t.Device != nil {
		t.Dispatch(seaKernel, t.Columns, t.Rows, t.Uniforms(), t.Buffers.Bedrock)
		return
	}
	t.Lost += t.SumRows(func(row int) int64 { return t.enforceSea(row, t.Columns) })
}

func (t *Terrain) enforceSea(row, cells int) (lost int64) {
	heights, bedrock := t.Heights[row:][:cells], t.Bedrock[row:][:cells]
	sea := t.Sea
	done := t.VectorCells(cells)
	if done > 0 {
		lost = enforceSeaAVX2(&heights[0], &bedrock[0], done, sea)
	}
	for x := done; x < len(heights); x++ {
		proper := max(heights[x], sea+1)
		if bedrock[x] == Held {
			proper = sea
		}
		lost += int64(heights[x] - proper)
		heights[x] = proper
	}
	return lost
}

// EnforceLock is for a process that changes cells without looking at them. It exports what was laid
// above the lock's ceiling, and makes up for what was taken from below its floor.
func (t *Terrain) EnforceLock() {
	switch {
	case !t.HasLock():
	case t.Device != nil:
		t.Dispatch(lockKernel, t.Columns, t.Rows, t.Uniforms(), t.Buffers.Bedrock)
	default:
		t.Lost += t.SumRows(func(row int) int64 { return t.enforceLock(row, t.Columns) })
	}
}

func (t *Terrain) enforceLock(row, cells int) (lost int64) {
	done := t.VectorCells(cells)
	if m := t.Masks; done > 0 {
		lost = enforceLockAVX2(&t.Heights[row], &t.Bedrock[row], &m.lockHeights[row],
			&m.leeway[row], done, math.Float32bits(t.perQuantum))
	}
	for cell := row + done; cell < row+cells; cell++ {
		height := t.Heights[cell]
		if floor, ceiling := t.Bounds(cell); (height < floor || height > ceiling) && t.Bedrock[cell] != Held {
			proper := min(max(height, floor), ceiling)
			t.Heights[cell] = proper
			lost += int64(height - proper)
		}
	}
	return lost
}

// EnforceArea is EnforceSea, EnforceLock and RefreshRim on the CPU, for an area of the live cells and the rim that
// copies it. It returns what the caller must add to Lost, so threads may do different areas at once.
func (t *Terrain) EnforceArea(area image.Rectangle) (lost int64) {
	sea := t.HasSea()
	lock := t.HasLock()
	for y := area.Min.Y; y < area.Max.Y && (sea || lock); y++ {
		if sea {
			lost += t.enforceSea(t.Index(area.Min.X, y), area.Dx())
		}
		if lock {
			lost += t.enforceLock(t.Index(area.Min.X, y), area.Dx())
		}
	}
	t.refreshRimOf(area)
	return lost
}
