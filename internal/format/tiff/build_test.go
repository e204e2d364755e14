package tiff

import (
	"bytes"
	oldlzw "compress/lzw"
	"compress/zlib"
	"encoding/binary"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/testbed"
)

var nan = raster.Missing

// tags hold an int (as a long), a string or a slice. nil takes away a tag that would be there.
type tags map[uint16]any

type page struct {
	tags   tags
	blocks [][]byte // nil for one that is left out
}

// pageOf is a page with one strip of little-endian samples.
func pageOf[T uint8 | int8 | uint16 | int16 | uint32 | float32 | float64](width, height int, samples []T, more tags) page {
	kind := reflect.TypeFor[T]()
	all := tags{
		tagWidth: width, tagHeight: height, tagBits: kind.Bits(), tagSamples: max(1, len(samples)/(width*height)),
		tagSampleFormat: map[byte]int{'u': unsigned, 'i': signed, 'f': floating}[kind.Name()[0]],
	}
	maps.Copy(all, more)
	return page{all, [][]byte{testbed.Must(binary.Append(nil, binary.LittleEndian, samples))}}
}

func build(pages ...page) []byte { return buildAs(binary.LittleEndian, 4, pages...) }

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// buildAs puts each directory after its data, unlike Write. word is 8 for BigTIFF.
func buildAs(order byteOrder, word int, pages ...page) []byte {
	offset := func(n int) []byte {
		if word == 8 {
			return order.AppendUint64(nil, uint64(n))
		}
		return order.AppendUint32(nil, uint32(n))
	}
	data := order.AppendUint16([]byte(map[byteOrder]string{binary.LittleEndian: "II", binary.BigEndian: "MM"}[order]), uint16(41+word/4))
	if word == 8 {
		data = append(order.AppendUint16(data, 8), 0, 0)
	}
	link := len(data)
	data = append(data, offset(0)...)
	for _, p := range pages {
		offsets, counts := make([]uint32, len(p.blocks)), make([]uint32, len(p.blocks))
		for i, block := range p.blocks {
			if block != nil {
				offsets[i], counts[i], data = uint32(len(data)), uint32(len(block)), append(data, block...)
			}
		}
		all := tags{tagStripOffsets: offsets, tagStripCounts: counts}
		if p.tags[tagTileWidth] != nil {
			all = tags{tagTileOffsets: offsets, tagTileCounts: counts}
		}
		maps.Copy(all, p.tags)
		maps.DeleteFunc(all, func(_ uint16, value any) bool { return value == nil })
		table := order.AppendUint16(nil, uint16(len(all)))
		if word == 8 {
			table = offset(len(all))
		}
		for _, tag := range slices.Sorted(maps.Keys(all)) {
			value := all[tag]
			switch v := value.(type) {
			case int:
				value = []uint32{uint32(v)}
			case string:
				value = []byte(v + "\x00")
			}
			kind := map[string]uint16{"uint8": typeText, "uint16": typeShort, "uint32": typeLong, "float64": typeDouble}[reflect.TypeOf(value).Elem().Name()]
			stored := testbed.Must(binary.Append(nil, order, value))
			if len(stored) > word {
				stored, data = offset(len(data)), append(data, stored...)
			}
			table = slices.Concat(order.AppendUint16(order.AppendUint16(table, tag), kind), offset(reflect.ValueOf(value).Len()), stored, make([]byte, word-len(stored)))
		}
		copy(data[link:], offset(len(data)))
		link = len(data) + len(table)
		data = slices.Concat(data, table, offset(0))
	}
	return data
}

// pack makes LZW of the old kind, which is what the standard library writes.
func pack(compression int, data []byte) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case withDeflate:
		w = zlib.NewWriter(&out)
	case withLZW:
		w = oldlzw.NewWriter(&out, oldlzw.LSB, 8)
	case withZSTD:
		w = testbed.Must(zstd.NewWriter(&out, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<12)))
	case withPackBits:
		for run := range slices.Chunk(data, 100) {
			out.Write(append([]byte{128, byte(len(run) - 1)}, run...))
		}
		return out.Bytes()
	default:
		return data
	}
	testbed.Must(w.Write(data))
	testbed.Must(0, w.Close())
	return out.Bytes()
}

func packed(compression int, p page) page {
	p.tags[tagCompression], p.blocks = compression, [][]byte{pack(compression, p.blocks[0])}
	return p
}

// placed adds cells of 10 units with a corner at (1000, 2000), and keys in pairs of name and code.
func placed(more tags, keys ...uint16) tags {
	table := []uint16{1, 1, 1, uint16(len(keys) / 2)}
	for pair := range slices.Chunk(keys, 2) {
		table = append(table, pair[0], 0, 1, pair[1])
	}
	all := tags{tagPixelScale: []float64{10, 10, 0}, tagTiePoints: []float64{0, 0, 0, 1000, 2000, 0}, tagKeys: table}
	maps.Copy(all, more)
	return all
}

func read(data []byte) (raster.Raster, error) {
	return Read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func mustRead(t testing.TB, data []byte) raster.Raster {
	t.Helper()
	r, err := read(data)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func written(r raster.Raster) []byte {
	var out bytes.Buffer
	testbed.Must(0, Write(&out, r))
	return out.Bytes()
}

func within(tolerance float64, got, want []float32) bool {
	return slices.EqualFunc(got, want, func(a, b float32) bool {
		return grid.IsVoid(a) && grid.IsVoid(b) || math.Abs(float64(a-b)) <= tolerance
	})
}

// remarked reports whether a remark has these words or, if there are none, whether there is no remark.
func remarked(r raster.Raster, words string) bool {
	return (words == "") == (len(r.Remarks) == 0) && strings.Contains(strings.Join(r.Remarks, "\n"), words)
}
