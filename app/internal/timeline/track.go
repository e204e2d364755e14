package timeline

import (
	"image"
	"image/color"
	"image/draw"
	"math/bits"
	"slices"

	"github.com/gully/gully/sim"
)

// binWidth is the points that the edits of one mark share, so any number of them is a few hundred marks at most.
const binWidth = 4

var (
	stageColours = []color.RGBA{
		{0x2f, 0x62, 0xb8, 0xff}, {0x25, 0x7f, 0x80, 0xff}, {0x6b, 0x57, 0xb0, 0xff},
		{0x4f, 0x7d, 0x3c, 0xff}, {0x9a, 0x50, 0x74, 0xff}, {0x8a, 0x6c, 0x35, 0xff},
	}
	trackColour   = color.RGBA{0x16, 0x18, 0x1b, 0xff}
	strokeColour  = color.RGBA{0xff, 0xa6, 0x3d, 0xff}
	valueColour   = color.RGBA{0x6f, 0xd6, 0xff, 0xff}
	refineColour  = color.RGBA{0x8a, 0x91, 0x9c, 0xff} // from one level to the next
	pendingColour = color.RGBA{0x8f, 0x74, 0x22, 0xff}
)

// band is a stage's stretch of the track, in points.
type band struct {
	from, to float32
	colour   color.RGBA
}

// bin counts the edits of one mark.
type bin struct{ strokes, values int }

// track is all that the picture of the stages and marks depends on.
type track struct {
	width                   float32
	computed, playhead, end float32
	bands                   []band
	bins                    []bin
}

func newTrack(take Take, a axis) track {
	t := track{width: a.width + 2*inset, end: a.x(take.End), bins: binned(take.Edits, a)}
	t.computed, t.playhead = a.x(take.Computed), a.x(take.Playhead)
	var stages []string
	for i, span := range take.Spans {
		if i > 0 && span.Cells != take.Spans[i-1].Cells {
			t.bands = append(t.bands, band{a.x(take.Spans[i-1].To), a.x(span.From), refineColour})
		}
		if !slices.Contains(stages, span.Stage) {
			stages = append(stages, span.Stage)
		}
		colour := stageColours[slices.Index(stages, span.Stage)%len(stageColours)]
		t.bands = append(t.bands, band{a.x(span.From), a.x(span.To), colour})
	}
	return t
}

func binned(edits []sim.Edit, a axis) []bin {
	bins := make([]bin, int(a.width/binWidth)+2)
	for _, edit := range edits {
		if b := &bins[int((a.x(edit.At)-inset)/binWidth+0.5)]; edit.Stroke != nil {
			b.strokes++
		} else {
			b.values++
		}
	}
	return bins
}

func (t track) equal(o track) bool {
	return t.width == o.width && t.computed == o.computed && t.playhead == o.playhead && t.end == o.end &&
		slices.Equal(t.bands, o.bands) && slices.Equal(t.bins, o.bins)
}

// draw shows a stage bright up to the playhead, dim up to the head, and faint where it has yet to run.
func (t track) draw(width, height int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	scale := float32(width) / t.width
	pixel := func(points float32) int { return int(points*scale + 0.5) }
	fill := func(left, top, right, bottom float32, colour color.RGBA) {
		if left < right {
			box := image.Rect(pixel(left), pixel(top), pixel(right), pixel(bottom))
			draw.Draw(picture, box, image.NewUniform(colour), image.Point{}, draw.Src)
		}
	}
	fill(inset, 0, t.width-inset, trackRow, trackColour)
	for _, b := range t.bands {
		if b.to-b.from > 2 {
			b.to--
		}
		fill(b.from, 0, b.to, trackRow, faded(b.colour, 0.2))
		fill(b.from, 0, min(b.to, t.end), trackRow, faded(b.colour, 0.55))
		fill(b.from, 0, min(b.to, t.playhead), trackRow, pendingColour)
		fill(b.from, 0, min(b.to, t.playhead, t.computed), trackRow, b.colour)
	}
	// Strokes hang from the track, longer where there are more. Values are pips below them.
	for i, b := range t.bins {
		x := inset + float32(i)*binWidth
		if b.strokes > 0 {
			fill(x-1, trackRow+1, x+2, trackRow+4+min(float32(bits.Len(uint(b.strokes))), 4), strokeColour)
		}
		if b.values > 0 {
			fill(x-1, trackRow+markRow-3, x+2, trackRow+markRow, valueColour)
		}
		if b.values > 0 && b.strokes == 0 {
			fill(x, trackRow+1, x+1, trackRow+markRow, valueColour)
		}
	}
	return picture
}

func faded(c color.RGBA, share float32) color.RGBA {
	mix := func(from, to uint8) uint8 { return uint8(float32(from) + share*(float32(to)-float32(from))) }
	return color.RGBA{mix(trackColour.R, c.R), mix(trackColour.G, c.G), mix(trackColour.B, c.B), 0xff}
}
