package terrain

import (
	"image"

	"github.com/gully/gully/internal/kernel"
)

// Enforce is for a process that changes cells without looking at them. It exports what was laid in the sea or above the
// lock's ceiling, and makes up for what was taken from the sea, from below its level or from below the lock's floor.
func (t *Terrain) Enforce() {
	if !t.HasSea() && !t.HasLock() {
		return
	}
	ground := t.Ground()
	if t.HasSea() {
		RunLosing(t, enforceSeaKernel, &ground, t.Live())
	}
	if t.HasLock() {
		RunLosing(t, enforceLockKernel, &ground, t.Live())
	}
}

//gully:kernel
func enforceSea(g *Ground, x, y int) kernel.Sum {
	cell := g.Index(x, y)
	height := g.Heights.At[cell]
	proper := max(height, g.Sea+1)
	if g.Bedrock.At[cell] == Held {
		proper = g.Sea
	}
	g.Heights.At[cell] = proper
	return kernel.Sum(height - proper)
}

//gully:kernel
func enforceLock(g *Ground, x, y int) kernel.Sum {
	cell := g.Index(x, y)
	height := g.Heights.At[cell]
	floor, ceiling := g.Bounds(cell)
	proper := min(max(height, floor), ceiling)
	if kernel.Clustered(proper != height) {
		if g.Bedrock.At[cell] != Held {
			g.Heights.At[cell] = proper
			return kernel.Sum(height - proper)
		}
	}
	return 0
}

// EnforceArea is Enforce and RefreshRim on the CPU, for an area of the live cells and the rim that
// copies it. It returns what the caller must add to Lost, so threads may do different areas at once.
func (t *Terrain) EnforceArea(area image.Rectangle) (lost int64) {
	if sea, lock := t.HasSea(), t.HasLock(); sea || lock {
		ground := t.HostGround()
		for y := area.Min.Y; y < area.Max.Y; y++ {
			if sea {
				lost += int64(enforceSeaRow(&ground, area.Min.X, area.Max.X, y))
			}
			if lock {
				lost += int64(enforceLockRow(&ground, area.Min.X, area.Max.X, y))
			}
		}
	}
	t.refreshRimOf(area)
	return lost
}
