package exr

import (
	"bytes"
	"image"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/gully/gully/internal/format/raster"
)

// The kinds of sample, as files number them.
const (
	uintSamples = iota
	halfSamples
	floatSamples
)

type channel struct {
	name     string
	kind     int
	linear   bool        // a hint that makes B44 store the values on a curve
	sampling image.Point // there is a sample where x and y are multiples of this
}

func parseChannels(list []byte) ([]channel, error) {
	var channels []channel
	for {
		name, rest, ended := bytes.Cut(list, []byte{0})
		if ended && len(name) == 0 {
			break
		}
		if len(rest) < 16 {
			return nil, raster.Damaged("its list of channels does not end")
		}
		c := channel{
			name: string(name), kind: integer(rest), linear: rest[4] != 0,
			sampling: image.Pt(integer(rest[8:]), integer(rest[12:])),
		}
		if c.kind < uintSamples || c.kind > floatSamples || min(c.sampling.X, c.sampling.Y) < 1 {
			return nil, raster.Damaged("a channel has an unknown type or spacing")
		}
		channels = append(channels, c)
		list = rest[16:]
	}
	// Samples are stored by the order of the names, even if the list is not.
	slices.SortStableFunc(channels, func(a, b channel) int { return strings.Compare(a.name, b.name) })
	for i := 1; i < len(channels); i++ {
		if channels[i].name == channels[i-1].name {
			return nil, raster.Damaged("two channels have one name")
		}
	}
	return channels, nil
}

func (c channel) sampleBytes() int {
	if c.kind == halfSamples {
		return 2
	}
	return 4
}

// samples is how many the channel has across and down an area.
func (c channel) samples(area image.Rectangle) (across, down int) {
	return multiples(c.sampling.X, area.Min.X, area.Max.X), multiples(c.sampling.Y, area.Min.Y, area.Max.Y)
}

// multiples counts the multiples of step that are at least low and below high.
func multiples(step, low, high int) int {
	roundUp := func(n int) int {
		if n > 0 {
			n += step - 1
		}
		return n / step
	}
	return roundUp(high) - roundUp(low)
}

func (c channel) convert(values []float32, row []byte) {
	for x := range values {
		switch c.kind {
		case uintSamples:
			values[x] = float32(le.Uint32(row[4*x:]))
		case halfSamples:
			values[x] = fromHalf(le.Uint16(row[2*x:]))
		default:
			values[x] = math.Float32frombits(le.Uint32(row[4*x:]))
			if values[x]-values[x] != 0 { // infinite or NaN
				values[x] = raster.Missing
			}
		}
	}
}

func fromHalf(half uint16) float32 {
	sign := uint32(half&0x8000) << 16
	rest := uint32(half & 0x7fff)
	switch rest >> 10 {
	case 0:
		return math.Float32frombits(sign | math.Float32bits(float32(rest)*0x1p-24))
	case 31:
		return raster.Missing
	}
	return math.Float32frombits(sign | (rest<<13 + (127-15)<<23))
}

// block is the layout of a chunk's plain bytes: line after line, and in each line a row of each channel that has one
// there.
type block struct {
	channels []channel
	area     image.Rectangle
}

func (b block) size() (size int64) {
	for _, c := range b.channels {
		across, down := c.samples(b.area)
		size += int64(across) * int64(down) * int64(c.sampleBytes())
	}
	return size
}

// rows yields the rows of the plain bytes in order, each with the number of its channel.
func (b block) rows(plain []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for y := b.area.Min.Y; y < b.area.Max.Y; y++ {
			for i, c := range b.channels {
				if y%c.sampling.Y != 0 {
					continue
				}
				across, _ := c.samples(b.area)
				size := across * c.sampleBytes()
				if !yield(i, plain[:size]) {
					return
				}
				plain = plain[size:]
			}
		}
	}
}

func (b block) planes(plain []byte) [][][]byte {
	planes := make([][][]byte, len(b.channels))
	for i, row := range b.rows(plain) {
		if len(row) > 0 {
			planes[i] = append(planes[i], row)
		}
	}
	return planes
}
