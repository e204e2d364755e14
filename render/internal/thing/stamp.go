package thing

import (
	"context"
	"image"
	"math"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/colour"
)

// Canvas is a picture of the lit ground from straight above.
type Canvas struct {
	*image.RGBA
	// Left, Top, Right and Bottom are the map's edges in pixels, which may lie beyond the picture's.
	Left, Top, Right, Bottom float32
	// IsUnderfoot is set if the things will also stand on the picture, which then has only blots of their colour.
	IsUnderfoot bool
	// HasShadows is set if the picture has those of the things already.
	HasShadows bool
}

const (
	bandRows = 48
	// longestShadow is in heights of a thing. Where it would be longer, the ground gets little sun anyway.
	longestShadow = 5
	// A thing darkens the ground within contactReach of its radii, by contactShade of a shadow at its middle.
	contactReach, contactShade = 1.5, 0.75
	// smallestSprite is a radius in pixels. A smaller thing is a blot of its mean colour, which cannot sparkle.
	smallestSprite = 1.4
)

// band is some rows of a canvas, which one thread draws on.
type band struct {
	Canvas
	Light
	area  image.Rectangle
	scale float32   // pixels to a unit
	left  []float32 // the share of each pixel that no shadow covers
}

// Stamp draws things and their shadows on a canvas.
func Stamp(ctx context.Context, c Canvas, groves []*Grove, l Light, workers *pool.Pool) {
	left, right := span(c.Left-0.5, c.Right-0.5, 0, c.Rect.Dx())
	top, bottom := span(c.Top-0.5, c.Bottom-0.5, 0, c.Rect.Dy())
	scratch := make([][]float32, workers.Size())
	workers.Each((bottom-top+bandRows-1)/bandRows, func(part, n int) {
		if ctx.Err() != nil {
			return
		}
		if scratch[part] == nil {
			scratch[part] = make([]float32, bandRows*(right-left))
		}
		area := image.Rect(left, top+n*bandRows, right, min(top+(n+1)*bandRows, bottom))
		b := band{c, l, area, c.scale(), scratch[part]}
		if !c.HasShadows {
			b.shade(groves)
		}
		for _, g := range groves {
			b.each(g, 0, b.crown)
		}
	})
}

func (b *band) shade(groves []*Grove) {
	for i := range b.left {
		b.left[i] = 1
	}
	for _, g := range groves {
		b.each(g, longestShadow, b.shadow)
	}
	b.darken()
}

func (c Canvas) scale() float32 { return max(c.Right-c.Left, c.Bottom-c.Top) }

// Count returns about how many things a canvas shows.
func (c Canvas) Count(groves []*Grove) (count int) {
	b := band{Canvas: c, area: c.Rect, scale: c.scale()}
	for _, g := range groves {
		b.eachRun(g, 0, func(things []Thing) { count += len(things) })
	}
	return count
}

// eachRun visits the things that may reach the band with their crowns, or with shadows of so many heights.
func (b *band) eachRun(g *Grove, heights float32, visit func(things []Thing)) {
	margin := contactReach*g.Girth*g.tallest + 1/b.scale
	east, south := b.sunward()
	east, south = east*heights*g.tallest, south*heights*g.tallest
	x := func(pixel int) float32 { return g.west * (1 - 2*(float32(pixel)-b.Left)/(b.Right-b.Left)) }
	y := func(pixel int) float32 { return g.north * (1 - 2*(float32(pixel)-b.Top)/(b.Bottom-b.Top)) }
	g.each(x(b.area.Min.X)+min(east, 0)-margin, y(b.area.Min.Y)+min(south, 0)-margin,
		x(b.area.Max.X)+max(east, 0)+margin, y(b.area.Max.Y)+max(south, 0)+margin, visit)
}

// each is eachRun one thing at a time, with its place in pixels from the middle of the first.
func (b *band) each(g *Grove, heights float32, draw func(g *Grove, t *Thing, x, y float32)) {
	across, down := (b.Left-b.Right)/(2*g.west), (b.Top-b.Bottom)/(2*g.north)
	b.eachRun(g, heights, func(things []Thing) {
		for i := range things {
			if t := &things[i]; t.Height > 0 {
				draw(g, t, b.Left+(t.X-g.west)*across-0.5, b.Top+(t.Y-g.north)*down-0.5)
			}
		}
	})
}

// sunward is the level way to the sun.
func (l *Light) sunward() (east, south float32) {
	length := max(portable.Sqrt(l.Sun[0]*l.Sun[0]+l.Sun[1]*l.Sun[1]), 1e-6)
	return l.Sun[0] / length, l.Sun[1] / length
}

// sunnyAt takes a place in pixels.
func (b *band) sunnyAt(x, y float32) float32 {
	column := int(portable.Clamp((x+0.5-b.Left)/(b.Right-b.Left)*float32(b.Width), 0, float32(b.Width-1)))
	row := int(portable.Clamp((y+0.5-b.Top)/(b.Bottom-b.Top)*float32(b.Height), 0, float32(b.Height-1)))
	return float32(b.Sunny[row*b.Width+column]) * (1.0 / 255)
}

// box returns the band's pixels between two corners, or within a reach of them.
func (b *band) box(x0, y0, x1, y1, reach float32) (r image.Rectangle) {
	r.Min.X, r.Max.X = span(min(x0, x1)-reach, max(x0, x1)+reach, b.area.Min.X, b.area.Max.X)
	r.Min.Y, r.Max.Y = span(min(y0, y1)-reach, max(y0, y1)+reach, b.area.Min.Y, b.area.Max.Y)
	return r
}

func (b *band) leftOf(y int) []float32 { return b.left[(y-b.area.Min.Y)*b.area.Dx():] }

// shadow adds that of a thing, which is longer down a slope, and the gloom around its foot.
func (b *band) shadow(g *Grove, t *Thing, x, y float32) {
	height := t.Height * b.scale
	radius := height * g.Girth
	b.gloom(x, y, contactReach*radius)
	east, south := b.sunward()
	rise := -(float32(t.slope[0])*east + float32(t.slope[1])*south) * b.Exaggeration / slopeSteps
	climb := b.Sun[2] / max(b.Sun[0]*east+b.Sun[1]*south, 1e-6)
	length := height / max(climb+rise, 1.0/longestShadow)
	foot, head := g.Shape.shadow[0], g.Shape.shadow[1]
	x0, y0 := x-east*length*foot.height, y-south*length*foot.height
	length *= head.height - foot.height
	// A thing that is thinner than a pixel is spread over one, and is fainter.
	widening := max(1/(radius*(foot.radius+head.radius+g.Shape.bulge)), 1)
	wide, narrow, bulge := widening*radius*foot.radius, widening*radius*head.radius, widening*radius*g.Shape.bulge
	blur := max(0.25*radius, 1)
	area := b.box(x0, y0, x0-east*length, y0-south*length, wide+bulge+blur/2)
	if area.Empty() {
		return
	}
	depth := b.sunnyAt(x0, y0) * (length + 1/widening) / ((length + 1) * widening)
	perLength, perBlur := 1/max(length, 1e-6), 1/blur
	for row := area.Min.Y; row < area.Max.Y; row++ {
		left := b.leftOf(row)
		for column := area.Min.X; column < area.Max.X; column++ {
			dx, dy := x0-float32(column), y0-float32(row)
			along, aside := dx*east+dy*south, dx*south-dy*east
			share := portable.Saturate(along * perLength)
			along -= share * length
			inside := wide + (narrow-wide+4*bulge*(1-share))*share - portable.Sqrt(along*along+aside*aside)
			left[column-b.area.Min.X] *= 1 - depth*portable.Saturate(inside*perBlur+0.5)
		}
	}
}

// gloom shades the ground around a place, less and less out to a radius.
func (b *band) gloom(x, y, radius float32) {
	spread := max(radius, 1)
	perSquare := 1 / (spread * spread)
	depth := contactShade * radius * radius * perSquare
	area := b.box(x, y, x, y, spread)
	for row := area.Min.Y; row < area.Max.Y; row++ {
		left := b.leftOf(row)
		for column := area.Min.X; column < area.Max.X; column++ {
			dx, dy := float32(column)-x, float32(row)-y
			near := portable.Saturate(1 - (dx*dx+dy*dy)*perSquare)
			left[column-b.area.Min.X] *= 1 - depth*near*near
		}
	}
}

// darken takes the sun from the pixels that shadows cover, as far as it lights level ground.
func (b *band) darken() {
	var loss [3]float32
	sky, sun := b.Sky, b.Sunlight.Scaled(b.Sun[2])
	for n, lights := range [3][2]float32{{sky.R, sun.R}, {sky.G, sun.G}, {sky.B, sun.B}} {
		loss[n] = 1 - float32(math.Pow(float64(lights[0]/(lights[0]+lights[1])), 1/colour.Gamma))
	}
	for y := b.area.Min.Y; y < b.area.Max.Y; y++ {
		pixels := b.Pix[b.PixOffset(b.area.Min.X, y):]
		for x, left := range b.leftOf(y)[:b.area.Dx()] {
			for n := 0; n < len(loss) && left < 1; n++ {
				pixels[4*x+n] = uint8(float32(pixels[4*x+n])*(1-loss[n]*(1-left)) + 0.5)
			}
		}
	}
}

// crown draws a thing itself.
func (b *band) crown(g *Grove, t *Thing, x, y float32) {
	radius := t.Height * g.Girth * b.scale
	area := b.box(x, y, x, y, spriteReach*radius+1)
	if area.Empty() {
		return
	}
	root := colour.New(float32(t.Colour[0]), float32(t.Colour[1]), float32(t.Colour[2])).Scaled(1.0 / 255)
	albedo := root.Times(root)
	sunlight, sky := albedo.Times(b.Sunlight).Scaled(b.sunnyAt(x, y)), albedo.Times(b.Sky)
	// lit is as things.vert has it.
	lit := func(facing, open float32) [3]uint8 {
		through := 0.25 * g.Shape.Leafy
		facing = portable.Saturate((facing + through) / (1 + through))
		return colour.Filmic().Bytes(sunlight.Scaled(facing * open).Plus(sky.Scaled(open)))
	}
	if radius < smallestSprite || b.IsUnderfoot {
		mean := g.Shape.top[len(g.Shape.top)-1][0]
		radius *= 2 * spriteReach * portable.Sqrt(mean[0]/math.Pi) // of a disc that covers as much
		b.blot(area, x, y, radius, lit(mean[3]/mean[0]*b.Sun[2], mean[4]/mean[0]))
		return
	}
	sin64, cos64 := math.Sincos(float64(t.Turn) * 2 * math.Pi / 256)
	sin, cos := float32(sin64), float32(cos64)
	sunX, sunY := cos*b.Sun[0]-sin*b.Sun[1], sin*b.Sun[0]+cos*b.Sun[1]
	spots, side := g.Shape.top.levelFor(radius)
	for row := area.Min.Y; row < area.Max.Y; row++ {
		for column := area.Min.X; column < area.Max.X; column++ {
			dx, dy := (float32(column)-x)/radius, (float32(row)-y)/radius
			if s := sample(spots, side, cos*dx-sin*dy, sin*dx+cos*dy); s[0] > 0.004 {
				b.blend(column, row, lit((s[1]*sunX+s[2]*sunY+s[3]*b.Sun[2])/s[0], s[4]/s[0]), s[0])
			}
		}
	}
}

// blot draws a disc with a soft edge. One that is smaller than a pixel is spread over one, and is fainter.
func (b *band) blot(area image.Rectangle, x, y, radius float32, ink [3]uint8) {
	spread := max(radius, 0.6)
	depth := radius * radius / (spread*spread + 1.0/12)
	if b.IsUnderfoot { // where a blot spans several texels, the thing is near enough to be drawn
		depth *= 1 - portable.Ease((radius-1)/2)
	}
	for row := area.Min.Y; row < area.Max.Y; row++ {
		for column := area.Min.X; column < area.Max.X; column++ {
			dx, dy := float32(column)-x, float32(row)-y
			if inside := spread + 0.5 - portable.Sqrt(dx*dx+dy*dy); inside > 0 {
				b.blend(column, row, ink, depth*min(inside, 1))
			}
		}
	}
}

func (b *band) blend(x, y int, ink [3]uint8, share float32) {
	pixel := b.Pix[b.PixOffset(x, y):][:3]
	for n, value := range ink {
		pixel[n] = uint8(float32(pixel[n]) + (float32(value)-float32(pixel[n]))*share + 0.5)
	}
}
