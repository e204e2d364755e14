package terrain

import (
	"image"

	"github.com/gully/gully/internal/kernel"
)

// EnforceSea is for a process that changes cells without looking at them. It exports what was
// laid in the sea, and makes up for what was taken from it or from below its level.
func (t *Terrain) EnforceSea() {
	if t.HasSea() {
		ground := t.Ground()
		RunLosing(t, enforceSeaKernel, &ground, t.Live())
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

// EnforceLock is for a process that changes cells without looking at them. It exports what was laid
// above the lock's ceiling, and makes up for what was taken from below its floor.
func (t *Terrain) EnforceLock() {
	if t.HasLock() {
		ground := t.Ground()
		RunLosing(t, enforceLockKernel, &ground, t.Live())
	}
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

// EnforceArea is EnforceSea, EnforceLock and RefreshRim on the CPU, for an area of the live cells and the rim that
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
