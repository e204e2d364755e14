package heightmap

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// ErrRawSize is in the chain of an error that stating the file's size may mend.
var ErrRawSize = errors.New("pass its size as --raw-size WxH")

// sampleKind is one way to store a cell in a file without a header.
type sampleKind struct {
	name      string
	bytes     int
	fullScale float64
	decode    func(data []byte) float32
}

var (
	bits8     = &sampleKind{"8-bit", 1, math.MaxUint8, func(d []byte) float32 { return float32(d[0]) }}
	bits16    = &sampleKind{"16-bit", 2, math.MaxUint16, func(d []byte) float32 { return float32(binary.LittleEndian.Uint16(d)) }}
	bits16Big = &sampleKind{"16-bit big-endian", 2, math.MaxUint16, func(d []byte) float32 { return float32(binary.BigEndian.Uint16(d)) }}
	float     = &sampleKind{"float32", 4, 0, func(d []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(d)) }}
	floatBig  = &sampleKind{"float32 big-endian", 4, 0, func(d []byte) float32 { return math.Float32frombits(binary.BigEndian.Uint32(d)) }}

	// rawKinds lists what a file with each extension may hold, the usual kind first.
	rawKinds = map[string][]*sampleKind{
		".r16": {bits16, bits16Big},
		".r32": {float, floatBig},
		".raw": {bits16, bits16Big, float, floatBig, bits8},
	}
)

// layout is one way to read a raw file.
type layout struct {
	kind          *sampleKind
	width, height int
}

func (l layout) String() string { return fmt.Sprintf("%dx%d %s", l.width, l.height, l.kind.name) }

// readRaw takes a file to be square unless it is told the size. The length then leaves few layouts,
// and the content chooses among those: a wrong byte order or sample size reads as static.
func readRaw(content *io.SectionReader, kinds []*sampleKind, rawSize string) (Map, []string, error) {
	layouts, err := fitLayouts(content.Size(), kinds, rawSize)
	if err != nil {
		return Map{}, nil, err
	}
	data := make([]byte, content.Size())
	if _, err := io.ReadFull(content, data); err != nil {
		return Map{}, nil, err
	}
	best, err := chooseLayout(data, layouts, rawSize != "")
	if err != nil {
		return Map{}, nil, err
	}
	if rawSize == "" {
		if other, found := best.truerShape(data); found {
			return Map{}, nil, fmt.Errorf("its length fits %s, but its rows line up as %dx%d; %w",
				best, other.width, other.height, ErrRawSize)
		}
	}

	m := Map{Width: best.width, Height: best.height, Values: make([]float32, best.width*best.height), FullScale: best.kind.fullScale}
	for i := range m.Values {
		m.Values[i] = best.kind.decode(data[i*best.kind.bytes:])
	}
	if best.kind == kinds[0] && rawSize != "" {
		return m, nil, nil
	}
	return m, []string{fmt.Sprintf("the file has no header, and was read as %s", best)}, nil
}

// fitLayouts returns the layouts that have that many bytes.
func fitLayouts(length int64, kinds []*sampleKind, rawSize string) (layouts []layout, err error) {
	var width, height int
	if rawSize != "" {
		if width, height, err = ParseSize(rawSize); err != nil {
			return nil, err
		}
	}
	for _, kind := range kinds {
		l := layout{kind, width, height}
		if rawSize == "" {
			l.width = int(math.Sqrt(float64(length / int64(kind.bytes))))
		}
		if l.height == 0 {
			l.height = l.width
		}
		if int64(l.width)*int64(l.height)*int64(kind.bytes) == length {
			if err = CheckSize(l.width, l.height); err == nil {
				layouts = append(layouts, l)
			}
		}
	}
	switch {
	case len(layouts) > 0:
		return layouts, nil
	case err != nil:
		return nil, err
	case rawSize != "":
		return nil, fmt.Errorf("%d bytes is not %s cells of %s; %w, or copy the file again if it is cut off",
			length, rawSize, kinds[0].name, ErrRawSize)
	}
	return nil, fmt.Errorf("%d bytes is no square of %s cells; %w, or copy the file again if it is cut off",
		length, kinds[0].name, ErrRawSize)
}

// chooseLayout takes the first layout unless another is far smoother. Between sizes it does not guess.
func chooseLayout(data []byte, layouts []layout, sized bool) (layout, error) {
	const clearly = 0.5
	roughness := map[layout]float64{}
	best := layouts[0]
	for _, l := range layouts {
		if roughness[l] = l.roughness(data); roughness[l] < clearly*roughness[best] {
			best = l
		}
	}
	rivals := slices.DeleteFunc(slices.Clone(layouts), func(l layout) bool {
		return l != best && (l.width == best.width || roughness[best] < clearly*roughness[l])
	})
	if len(rivals) > 1 && !sized {
		names := make([]string, len(rivals))
		for i, l := range rivals {
			names[i] = l.String()
		}
		return layout{}, fmt.Errorf("%d bytes fits %s; %w", len(data), strings.Join(names, " and "), ErrRawSize)
	}
	return best, nil
}

// eachPair calls visit for a spread of cells, each with the one that is `apart` cells further on.
func (l layout) eachPair(data []byte, apart int, visit func(a, b float32)) {
	const samples = 16384
	pairs := l.width*l.height - apart
	for n := range min(samples, pairs) {
		// Steps of the golden ratio fall into line with no width.
		i := int(uint64(uint32(n)*0x9e3779b9) * uint64(pairs) >> 32)
		visit(l.kind.decode(data[i*l.kind.bytes:]), l.kind.decode(data[(i+apart)*l.kind.bytes:]))
	}
}

// difference is the mean change of height between cells that are that far apart in the file.
func (l layout) difference(data []byte, apart int) float64 {
	var sum, count float64
	l.eachPair(data, apart, func(a, b float32) {
		if IsHeight(a) && IsHeight(b) {
			sum, count = sum+math.Abs(float64(a-b)), count+1
		}
	})
	return sum / max(count, 1)
}

// roughness is near 0 for ground and 1 or more for static. Floats that are absurdly large or small count as static.
func (l layout) roughness(data []byte) float64 {
	var absurd, count float64
	low, high := math.Inf(1), math.Inf(-1)
	l.eachPair(data, 1, func(a, _ float32) {
		count++
		switch size := math.Abs(float64(a)); {
		case IsHeight(a) && (size == 0 || size > 1e-12):
			low, high = min(low, float64(a)), max(high, float64(a))
		case size < 1e38: // larger ones, and NaN, mark missing data
			absurd++
		}
	})
	// A round number in the wrong byte order is so small that it would pass for flat ground, so a few must outweigh any spikes.
	const absurdity = 100
	if high <= low {
		return absurdity * absurd / count
	}
	return 3*l.difference(data, 1)/(high-low) + absurdity*absurd/count
}

// truerShape looks for another width at which the cells match those in the next row far better.
// A map of 1024x256 has the length of a square one.
func (l layout) truerShape(data []byte) (best layout, found bool) {
	cells, least := l.width*l.height, l.difference(data, l.width)/2
	for width := MinSide; width <= cells/MinSide; width++ {
		if cells%width != 0 || width == l.width {
			continue
		}
		// Along a row, too, near cells are alike: only a dip at this very width is a sign.
		down := l.difference(data, width)
		if down < least && down < l.difference(data, width/2)/2 && down < l.difference(data, width*3/2)/2 {
			best, least, found = layout{l.kind, width, cells / width}, down, true
		}
	}
	return best, found
}
