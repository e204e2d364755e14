package surface

import (
	"context"
	"math"
	"runtime"
	"sync"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/water"
	"github.com/gully/gully/sim"
)

// Texture is the terrain without light or shadow, for another renderer to light.
type Texture struct {
	Notes []string // what the materials need, and the snapshot lacks

	terrain *Terrain
	palette *Palette
	stack   *sim.Stack
	waters  func() waters // which only colours need
}

type waters struct {
	top     grid.Map
	pools   *water.Map // nil if all is dry
	streams []uint8    // nil if there are none
}

// NewTexture takes one of [Palettes] or [OwnPalette], and a snapshot that should have the [LayersFor] it.
// If the terrain wraps, so does the texture.
func NewTexture(ctx context.Context, snapshot *sim.Snapshot, palette string, wraps bool) (*Texture, error) {
	var span grid.Range
	span.Low, span.High = snapshot.Range()
	u := &Texture{terrain: New(snapshot, span, nil), palette: PaletteOf(snapshot.Recipe(), palette)}
	options := sim.StackOptions{Palette: u.palette.Stack, Wraps: wraps}
	var err error
	if u.stack, err = snapshot.Stack(ctx, options); err != nil {
		return nil, err
	}
	u.Notes = u.stack.Notes
	u.waters = sync.OnceValue(func() (w waters) {
		workers := pool.New(runtime.GOMAXPROCS(0))
		defer workers.Close()
		w.top, w.pools = u.terrain.Resample(ctx, u.terrain.Side(), workers)
		if u.palette.Plain == nil {
			w.streams, _ = snapshot.Streams(options) // which Stack has accepted
		}
		return w
	})
	return u, nil
}

// TextureBytes is about the most memory that a [Texture] takes, beside its snapshot's. recipe may be nil.
// hasColours says whether those will be read. painted names the recipe's materials and masks that have strokes.
func TextureBytes(
	recipe *sim.Recipe, palette string, painted []string, width, height int, wraps, hasColours bool,
) int64 {
	const perWetCell = 22 // its top, its shores and its streams
	stack := stackOf(recipe, palette)
	if stack != recipe {
		painted = nil
	}
	bytes := stack.StackBytes(width, height, wraps, painted...)
	if hasColours {
		bytes += perWetCell * int64(width) * int64(height)
	}
	return bytes
}

// Weights returns a function that gives row y, with a value for each of the [Materials] in each cell. They add up to 1.
// The row is valid until its next call. Each goroutine needs its own.
func (u *Texture) Weights() func(y int) []float32 { return u.stack.Weights() }

// Colours is like Weights, with red, green and blue in sRGB from 0 to 1 for each cell. They show the water too.
func (u *Texture) Colours() func(y int) []float32 {
	p, w, width := u.palette, u.waters(), u.stack.Width
	ground, waterOf := u.stack.Colours(), p.WaterRows(width, u.terrain.Land(), w.pools, w.streams)
	floats := func() []float32 { return make([]float32, width) }
	t := &texturing{
		out: make([]float32, 3*width), east: floats(), south: floats(), altitudes: floats(),
		plain: p.Plain, screen: screenValues(),
	}
	return func(y int) []float32 {
		t.heights, t.waters = gridmath.Row(w.top, y), waterOf(y)
		if p.Plain != nil {
			for x, height := range t.heights {
				t.altitudes[x] = float32((float64(height) - u.stack.Low) / (u.stack.High - u.stack.Low))
			}
			paintPlainRow(t, 0, width)
			return t.out
		}
		t.red, t.green, t.blue, _ = ground(y)
		gridmath.Slopes(t.east, t.south, w.top, y)
		paintLandscapeRow(t, 0, width)
		return t.out
	}
}

// texturing is one row of a texture.
type texturing struct {
	out, heights []float32
	waters       Waters
	screen       *screenTable

	red, green, blue, east, south []float32 // of a landscape
	altitudes                     []float32 // for a plain palette
	plain                         *colour.Ramp
}

//gully:kernel
func paintLandscape(t *texturing, x int) {
	albedo := colour.New(t.red[x], t.green[x], t.blue[x])
	seen := albedo.Mix(t.waters.River, t.waters.RiverShare(x, t.east[x], t.south[x]))
	if cover := t.waters.Cover; len(cover) > 0 {
		if kernel.Clustered(cover[x] > 0) {
			seen = seen.Mix(t.waters.Colour(x, t.heights[x], 0, albedo), cover[x])
		}
	}
	t.set(x, seen)
}

//gully:kernel
func paintPlain(t *texturing, x int) {
	seen := t.plain.At(t.altitudes[x])
	if cover := t.waters.Cover; len(cover) > 0 {
		seen = seen.Mix(t.waters.PlainColour(x, t.heights[x]), cover[x])
	}
	t.set(x, seen)
}

func (t *texturing) set(x int, seen colour.RGB) {
	t.out[3*x], t.out[3*x+1], t.out[3*x+2] = t.screen.of(seen.R), t.screen.of(seen.G), t.screen.of(seen.B)
}

// screenTable has screen values by the square root of their light, which keeps the darkest apart.
type screenTable [4096]float32

var screenValues = sync.OnceValue(func() *screenTable {
	var t screenTable
	for i := range t {
		t[i] = float32(math.Round(255*math.Pow(float64(i)/float64(len(t)-1), 2/colour.Gamma)) / 255)
	}
	return &t
})

func (t *screenTable) of(light float32) float32 {
	return t[int(float32(portable.Sqrt(portable.Saturate(light))*float32(len(t)-1))+0.5)]
}
