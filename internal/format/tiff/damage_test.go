package tiff

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/testbed"
)

func TestRefusalsNameTheCauseAndAllocateLittle(t *testing.T) {
	const side = grid.MaxSide
	small := func(more tags) []byte { return build(pageOf(2, 2, []float32{1, 2, 3, 4}, more)) }
	large := func(compression, rows int, more tags, blocks ...[]byte) []byte {
		p := pageOf(side, side, []uint8{}, more)
		p.tags[tagCompression], p.tags[tagRowsPerStrip] = compression, rows
		return build(page{p.tags, blocks})
	}
	row := pack(withDeflate, make([]byte, side))
	flipped := packed(withDeflate, pageOf(2, 2, []uint8{1, 2, 3, 4}, nil))
	flipped.blocks[0][len(flipped.blocks[0])-1] ^= 1
	greedy := []byte("\x28\xb5\x2f\xfd\x00\x88\x08\x00\x00a") // one byte of ZSTD, with a window of 128 MiB
	whole := written(raster.Raster{Width: 9, Height: 9, Values: make([]float32, 81)})
	for _, c := range []struct {
		file []byte
		want string
	}{
		{small(tags{tagWidth: side + 1}), "too large"},
		{small(tags{tagHeight: 3}), "too short"},
		{small(tags{tagRowsPerStrip: 1}), "need 2 blocks"},
		{small(tags{tagTileWidth: 1 << 30, tagTileHeight: 16}), "tiles of"},
		{small(tags{tagCompression: 34887}), "LERC compression, which Gully cannot read; convert it with: gdal_translate"},
		{small(tags{tagSampleFormat: 6}), "complex"},
		{small(tags{tagPhotometric: 5}), "other than grey"},
		{small(tags{tagPhotometric: paletted}), "palette"},
		{small(tags{tagStripOffsets: 0}), "no heights"},
		{small(matrix(0, 3, 4, 0, 4, -3)), "rotated"},
		{small(matrix(math.NaN(), 1, 0, 0, 0, -1)), "not a grid"},
		{small(placed(nil, keyGeographic, 4807, keyAngularUnit, 9105)), "other than degrees"},
		{build(packed(withZSTD, pageOf(2, 9, []uint8{1}, nil))), "too short"},
		{build(page{pageOf(2, 2, []uint8{}, tags{tagCompression: withZSTD}).tags, [][]byte{greedy}}), "too short"},
		{build(pageOf(1, 99, make([]uint8, 1<<16), tags{tagSamples: 1, tagRowsPerStrip: 1, tagStripOffsets: slices.Repeat([]uint16{8}, 99)})), "overlap"},
		{build(flipped), "checksum"},
		{whole[:len(whole)-1], "cut off"},
		{whole[:40], "cut off"},
		{large(withDeflate, side, nil, row), "too short"},
		{large(withDeflate, side, nil, slices.Concat(row, make([]byte, 1<<18))), "too short"},
		{large(withZSTD, side, nil, make([]byte, 1<<14)), "all but empty"},
		{large(withDeflate, 1, tags{tagStripOffsets: slices.Repeat([]uint32{8}, side), tagStripCounts: nil}, row), "overlap"},
		{large(uncompressed, 1, tags{tagStripOffsets: append(make([]uint16, side-1), 8), tagStripCounts: nil}, make([]byte, side)), "all but empty"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(c.file)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), c.want) || used > 8<<20 {
			t.Errorf("got %v after allocating %d bytes; want %q", err, used, c.want)
		}
	}
}

func TestALoopOfDirectoriesEnds(t *testing.T) {
	file := build(pageOf(1, 1, []uint8{7}, nil))
	copy(file[len(file)-4:], file[4:8])
	if r := mustRead(t, file); r.Values[0] != 7 || r.Remarks != nil {
		t.Errorf("got %+v", r)
	}
}

func FuzzRead(f *testing.F) {
	for _, s := range samples() {
		f.Add(s.file)
	}
	tiles := pageOf(20, 3, []float32{}, placed(matrix(0, 1, 0, 0, 0, 2), keyProjected, webMercator)).tags
	tiles[tagTileWidth], tiles[tagTileHeight], tiles[tagPredictor], tiles[tagCompression] = 16, 16, floatPredictor, withLZW
	tile := pack(withLZW, bytes.Repeat([]byte{1, 2, 3}, 70))
	f.Add(buildAs(binary.BigEndian, 8, page{tiles, [][]byte{tile, tile}}))
	for bands, picture := range map[int]image.Image{1: image.NewGray(image.Rect(0, 0, 8, 8)), 3: image.NewRGBA(image.Rect(0, 0, 8, 8))} {
		var block bytes.Buffer
		testbed.Must(0, jpeg.Encode(&block, picture, nil))
		f.Add(build(pageOf(8, 8, block.Bytes(), tags{tagCompression: withJPEG, tagSamples: bands})))
	}
	f.Add(build(pageOf(2, 2, make([]uint8, 24), tags{tagBits: 24, tagSamples: 2})))
	f.Add(written(raster.Raster{Width: 2, Height: 1, Values: []float32{1, nan}, Label: "label", Place: &geo.Place{CellX: 1, CellY: 1}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := read(data)
		if err != nil {
			return
		}
		if len(r.Values) != r.Width*r.Height || slices.ContainsFunc(r.Values, func(v float32) bool { return math.IsInf(float64(v), 0) }) {
			t.Fatalf("%dx%d cells have %d values, or an infinite one", r.Width, r.Height, len(r.Values))
		}
		if p := r.Place; p != nil && (!allFinite(p.West, p.North, p.CellX, p.CellY, p.Metres) || min(p.CellX, p.CellY) <= 0 || p.Degrees == (p.Metres > 0)) {
			t.Fatalf("the place is %+v", p)
		}
		if len(r.Values) < 1<<12 {
			if again := mustRead(t, written(r)); !within(0, again.Values, r.Values) {
				t.Fatalf("%v became %v", r.Values, again.Values)
			}
		}
	})
}
