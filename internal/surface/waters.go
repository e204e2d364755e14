package surface

import (
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/water"
)

var foam = colour.Hex(0xe2e7ee)

// Waters is the water on one row of a picture, as kernels read it.
type Waters struct {
	Cover []float32 // the share of each texel that pools hide; empty if all is dry
	River colour.RGB

	depths  []float32
	streams []uint8 // as sim.Snapshot.Streams has them; empty if there are none
	look    water.Look
	sea     float32 // as Land has it, but finite
	ramp    *colour.Ramp
	foam    colour.RGB
}

// WaterRows returns a function that gives row y of a picture of some width, which is valid until its next call. Each
// goroutine needs its own. pools and streams may be nil.
func (p *Palette) WaterRows(width int, land Land, pools *water.Map, streams []uint8) func(y int) Waters {
	w := Waters{River: p.River, sea: max(land.Sea, -math.MaxFloat32), ramp: p.Water, foam: foam}
	if pools != nil {
		w.Cover, w.look = make([]float32, width), pools.Look
	}
	return func(y int) Waters {
		if pools != nil {
			pools.CoverRow(w.Cover, y)
			w.depths = gridmath.Row(pools.Depths, y)
		}
		if len(streams) > 0 {
			w.streams = streams[y*width:][:width]
		}
		return w
	}
}

// RiverShare is how much of a texel with those slopes a river hides.
func (w *Waters) RiverShare(x int, east, south float32) float32 {
	if len(w.streams) == 0 {
		return 0
	}
	if kernel.Clustered(w.streams[x] > 0) {
		return water.RiverShare(w.streams[x], east, south)
	}
	return 0
}

// PlainColour is that of a pool with its surface at a height, under a plain palette. It darkens with the depth.
func (w *Waters) PlainColour(x int, height float32) colour.RGB {
	return w.ramp.At(w.look.Deepness(w.depths[x], height > w.sea) * 1.1)
}

// Colour is that in a landscape. The colour of the bed shows through the sea's shallows, and a share of foam lines its
// shore. noise breaks that up.
func (w *Waters) Colour(x int, height, noise float32, bed colour.RGB) colour.RGB {
	deep := w.look.Deepness(w.depths[x], height > w.sea)
	if kernel.Clustered(height > w.sea) {
		return w.River.Mix(w.ramp.At(0.55+float32(0.45*deep)), portable.Ease(0.25+float32(1.5*deep)))
	}
	body := w.ramp.At(deep * 1.1)
	shallow, surf := 1-float32(deep*7), 1.1+float32(1.3*noise)-float32(deep*18)
	if kernel.Clustered(portable.Greatest(shallow, surf) > 0) {
		body = body.Mix(bed.Times(colour.New(0.6, 0.85, 0.8)), 0.5*portable.Ease(shallow))
		body = body.Mix(w.foam, 0.55*w.look.Foam*portable.Ease(surf))
	}
	return body.Scaled(1 + float32(0.08*noise))
}
