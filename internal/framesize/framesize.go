// Package framesize works out how many texels and how much memory a picture takes. The renderer follows it, and a
// command asks it beforehand, so as not to erode a terrain that it cannot draw.
package framesize

import (
	"fmt"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/sim"
)

// maxTexels is along a side of the lit map, unless the frame is larger.
const maxTexels = 4100

// Frame is all that the size of a picture depends on.
type Frame struct {
	Snapshot       *sim.Snapshot
	Width, Height  int // in pixels
	Zoom           float64
	TopDown, Draft bool
}

func Check(width, height int) error {
	if min(width, height) < 1 || max(width, height) > grid.MaxSide {
		return fmt.Errorf("a picture cannot be %dx%d; use 1 to %d pixels on each side", width, height, grid.MaxSide)
	}
	return nil
}

func (f Frame) ground() grid.Map { return grid.Map(f.Snapshot.Heightmap()) }

// Scale is the pixels that the map's longer side takes up, seen from above.
func (f Frame) Scale() float64 {
	x, y := gridmath.Proportions(f.ground())
	return f.Zoom * min(float64(f.Width)/x, float64(f.Height)/y)
}

// Texels chooses the longer side of the lit map: the cells, halved or doubled to suit the frame.
func (f Frame) Texels(draftLimit int) int {
	cells := gridmath.Side(f.ground())
	wanted := f.Scale()
	limit := max(maxTexels, f.Width, f.Height)
	if !f.TopDown {
		wanted *= 1.5 // the foreground is nearer than the centre
	}
	if f.Draft {
		wanted *= 0.7
		limit = min(cells, draftLimit)
	}
	side := 8 * cells
	for side > limit || float64((side+1)/2) >= wanted-0.5 && side > 2*grid.MinSide {
		side = (side + 1) / 2
	}
	return side
}

// IsSupersampled reports whether the frame is drawn at twice its size, which smooths the ridge lines.
func (f Frame) IsSupersampled() bool { return !f.TopDown && !f.Draft && max(f.Width, f.Height) <= 4096 }

// Bytes is roughly the most memory that the frame takes, with that many texels along the lit map.
// What a driver keeps for a 3D view is counted, as that is main memory on all but discrete GPUs.
func (f Frame) Bytes(side int) int64 {
	const (
		perPixel, perFramebufferPixel = 4, 8
		perTexel, perWetTexel         = 14, 12
		perSite                       = 70
		driver                        = 64 << 20
	)
	area := func(side int) int64 {
		width, height := gridmath.SizeAt(f.ground(), side)
		return int64(width) * int64(height)
	}
	pixels, texels := int64(f.Width)*int64(f.Height), area(side)
	sites := area(min(gridmath.Side(f.ground()), side, surface.MaxSites))
	need := perPixel*pixels + perTexel*texels + perSite*sites
	if water := f.Snapshot.Layer(field.Water.Name); water != nil {
		need += perWetTexel*texels + 4*int64(len(water))
	}
	if !f.TopDown {
		need += driver + perFramebufferPixel*pixels + 4*texels
	}
	if f.IsSupersampled() {
		need += 4 * perFramebufferPixel * pixels
	}
	return need
}

// CheckMemory refuses a frame that would not fit. held is the bytes of earlier frames, which it can use again.
func (f Frame) CheckMemory(need, held int64) error {
	if available, fits := memory.Fits(need - held); !fits {
		return fmt.Errorf("a picture of %dx%d pixels needs about %s of memory, and %s is available; "+
			"ask for a smaller one, or %s",
			f.Width, f.Height, memory.FormatBytes(need), memory.FormatBytes(available+held), memory.Remedy())
	}
	return nil
}
