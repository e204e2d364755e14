package landform

import (
	"math"
	"slices"
	"sync"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
)

// Picture is a stamp's heightmap, with smaller copies for where it is shrunk. Any goroutine may use it.
type Picture struct {
	Image    *grid.Map
	prepared func() *prepared
}

type prepared struct {
	span   grid.Range // of the values
	levels []grid.Map // each half the size of the one before
}

// NewPicture takes an image that must not change. The work is left until it is needed.
func NewPicture(image *grid.Map) *Picture {
	return &Picture{image, sync.OnceValue(func() *prepared {
		p := &prepared{span: image.Range(), levels: []grid.Map{withoutTerraces(*image)}}
		for m := p.levels[0]; max(m.Width, m.Height) > 1; p.levels = append(p.levels, m) {
			m = halved(m)
		}
		return p
	})}
}

// across returns the smallest copy with at least that many columns, or else the whole picture.
func (p *prepared) across(columns float64) grid.Map {
	for _, m := range slices.Backward(p.levels) {
		if float64(m.Width) >= columns {
			return m
		}
	}
	return p.levels[0]
}

// ownHeight is the metres from the lowest point to the highest of a stamp of that width. ok is false if the file does
// not say.
func (p *Picture) ownHeight(width float64) (metres float64, ok bool) {
	image, span := p.Image, p.prepared().span
	metres = span.High - span.Low
	switch {
	case image.FullScale > 0 && image.Black != image.White:
		metres *= math.Abs(image.White-image.Black) / image.FullScale
	case image.FullScale > 0, max(-span.Low, span.High) <= 2: // floats from other tools often run from 0 to 1
		return 0, false
	}
	if image.CellSize > 0 {
		metres *= width / (image.CellSize * float64(image.Width))
	}
	return metres, true
}

// halved averages each cell's ground with weights that fall off smoothly.
func halved(m grid.Map) grid.Map {
	halveRows := func(m grid.Map) grid.Map { // and transposes
		half := grid.Map{Width: m.Height, Height: (m.Width + 1) / 2}
		half.Values = make([]float32, half.Width*half.Height)
		const band = 16 // rows at a time, so that the writes share cache lines
		ratio := float64(m.Width) / float64(half.Height)
		for from := 0; from < m.Height; from += band {
			for x := range half.Height {
				place := float64((float64(x)+0.5)*ratio) - 0.5
				first := int(place)
				t := float32(place - float64(first))
				a, b, c, d := max(first-1, 0), first, min(first+1, m.Width-1), min(first+2, m.Width-1)
				for y := from; y < min(from+band, m.Height); y++ {
					row := m.Values[y*m.Width:]
					middle := row[b] + row[c]
					half.Values[x*half.Width+y] = portable.Mix(row[a]+row[b]+middle, middle+(row[c]+row[d]), t) / 4
				}
			}
		}
		return half
	}
	return halveRows(halveRows(m))
}

// withoutTerraces smooths an image of few shades, as far as each cell still rounds to its own.
func withoutTerraces(m grid.Map) grid.Map {
	const fewShades, mostWork, mostPasses = 255, 1 << 25, 24
	passes := min(mostWork/len(m.Values), mostPasses)
	if m.FullScale <= 1 || m.FullScale > fewShades || passes == 0 {
		return m
	}
	shades := m.Values
	m.Values = slices.Clone(shades)
	next := make([]float32, len(shades))
	for range passes {
		for i, shade := range shades {
			var sum float32
			for _, neighbour := range m.Neighbours(i) {
				sum += m.Values[neighbour]
			}
			next[i] = portable.Clamp((sum+m.Values[i])/5, shade-0.5, shade+0.5)
		}
		m.Values, next = next, m.Values
	}
	return m
}

// sample interpolates a map with a cubic, at shares of its width and its length.
func sample(m *grid.Map, east, south float64) float32 {
	x, across := cubic(float64(min(max(east, 0), 1)*float64(m.Width)) - 0.5)
	y, down := cubic(float64(min(max(south, 0), 1)*float64(m.Height)) - 0.5)
	last := m.Width - 1
	a, b, c, d := max(x, 0), min(max(x+1, 0), last), min(x+2, last), min(x+3, last)
	var rows [4]float32
	for n := range rows {
		row := m.Values[min(max(y+n, 0), m.Height-1)*m.Width:]
		rows[n] = across.of(row[a], row[b], row[c], row[d])
	}
	return down.of(rows[0], rows[1], rows[2], rows[3])
}
