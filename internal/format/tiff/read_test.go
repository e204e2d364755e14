package tiff

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

type sample struct {
	name      string
	file      []byte
	want      []float32
	fullScale float64
	remark    string
}

func samples() []sample {
	four, counted := []uint8{1, 2, 3, 4}, []float32{1, 2, 3, 4}
	one := func(p page) []byte { return build(p) }
	utm := func(more tags) tags { return placed(more, keyProjected, 32611) }
	item := func(role, text string) string {
		return `<Item name="X" sample="0" role="` + role + `">` + text + "</Item>"
	}
	metadata := func(items string) tags { return tags{tagMetadata: "<GDALMetadata>" + items + "</GDALMetadata>"} }
	thumbnail, mask := pageOf(1, 1, []uint8{9}, tags{tagSubfileType: reducedImage}), pageOf(2, 2, []uint8{0x80, 0xc0}, tags{tagSubfileType: maskImage, tagBits: 1})
	sparse := func(more tags) []byte { return one(page{pageOf(2, 2, four, more).tags, [][]byte{nil, {3, 4}}}) }
	palette := func(c ...uint16) tags {
		return tags{tagBits: 1, tagPhotometric: paletted, tagPalette: slices.Concat(c, c, c)}
	}
	withAlpha := func(kind int) tags { return tags{tagExtraSamples: kind} }
	return []sample{
		{"no byte counts", one(packed(withDeflate, pageOf(2, 2, four, tags{tagStripCounts: nil}))), counted, 255, ""},
		{"zero byte count", one(packed(withZSTD, pageOf(2, 2, four, tags{tagStripCounts: 0}))), counted, 255, ""},
		{"short byte count", one(packed(withPackBits, pageOf(2, 2, four, tags{tagStripCounts: 1}))), counted, 255, ""},
		{"long byte count", one(packed(withLZW, pageOf(2, 2, four, tags{tagStripCounts: 9999, tagRowsPerStrip: -1}))), counted, 255, ""},
		{"predictor without compression", one(pageOf(2, 2, four, tags{tagPredictor: 2})), counted, 255, ""},
		{"fill order", one(pageOf(2, 1, []uint8{0x80, 0x40}, tags{tagFillOrder: 2})), counted[:2], 255, ""},
		{"sparse", sparse(tags{tagRowsPerStrip: 1}), []float32{0, 0, 3, 4}, 255, "taken as 0"},
		{"sparse with no data", sparse(tags{tagRowsPerStrip: 1, tagNoData: "9"}), []float32{nan, nan, 3, 4}, 255, ""},
		{"thumbnail first", build(thumbnail, pageOf(2, 2, four, nil), thumbnail), counted, 255, ""},
		{"pages", build(pageOf(1, 1, four[:1], nil), pageOf(2, 2, four, nil), pageOf(2, 2, make([]uint8, 4), nil)), counted, 255, "3 images"},
		{"mask", build(mask, pageOf(2, 2, four, nil)), []float32{1, nan, 3, 4}, 255, ""},

		{"half", one(pageOf(4, 1, []uint16{0x3c00, 0xc500, 1, 0x7c00}, tags{tagSampleFormat: floating})), []float32{1, -5, 0x1p-24, nan}, 0, ""},
		{"24-bit float", one(pageOf(2, 1, []uint8{0, 0, 0x3f, 0, 0x40, 0xc1}, tags{tagSampleFormat: floating, tagBits: 24, tagSamples: 1})), []float32{1, -5}, 0, ""},
		{"24 bits", one(pageOf(4, 1, []uint8{0, 0, 0, 200, 0, 0, 44, 1, 0, 232, 3, 0}, tags{tagBits: 24, tagSamples: 1})), []float32{0, 200, 300, 1000}, 1<<24 - 1, ""},
		{"white is zero", one(pageOf(2, 2, four, tags{tagPhotometric: whiteIsZero})), []float32{254, 253, 252, 251}, 255, ""},
		{"white is zero on heights", one(pageOf(2, 2, four, utm(tags{tagPhotometric: whiteIsZero}))), counted, 0, "not inverted"},
		{"palette", one(pageOf(2, 1, []uint8{0x80}, palette(200*257, 7*257))), []float32{7, 200}, 255, ""},
		{"deep palette", one(pageOf(2, 1, []uint8{0x80}, palette(1000, 7))), []float32{7, 1000}, 65535, ""},
		{"red alone", one(pageOf(2, 1, []uint8{50, 0, 0, 90, 0, 0}, tags{tagPhotometric: rgb})), []float32{50, 90}, 255, "red channel"},
		{"two bands", one(pageOf(2, 1, four, nil)), []float32{1, 3}, 255, "2 bands"},
		{"alpha", one(pageOf(2, 1, []float32{5, 0, 6, 255}, withAlpha(straightAlpha))), []float32{nan, 6}, 0, ""},
		{"empty alpha", one(pageOf(2, 1, []uint8{5, 0, 6, 0}, withAlpha(straightAlpha))), []float32{5, 6}, 255, "hides every cell"},
		{"premultiplied", one(pageOf(2, 1, []uint8{10, 51, 6, 255}, withAlpha(premultipliedAlpha))), []float32{50, 6}, 255, ""},

		{"no data in float32", one(pageOf(2, 1, []float32{-9999.9, -9999.8}, tags{tagNoData: " -9999,9 "})), []float32{nan, -9999.8}, 0, ""},
		{"no data in half", one(pageOf(2, 1, []uint16{0xf0e2, 0xf0e3}, tags{tagSampleFormat: floating, tagNoData: "-9999"})), []float32{nan, -10008}, 0, ""},
		{"no data in 32 bits", one(pageOf(2, 1, []uint32{1<<32 - 1, 1<<32 - 2}, tags{tagNoData: "4294967295"})), []float32{nan, 1 << 32}, 1<<32 - 1, ""},
		{"no data rounded", one(pageOf(2, 1, []float32{-math.MaxFloat32, 1}, tags{tagNoData: "-3.40282e+38"})), []float32{nan, 1}, 0, ""},
		{"no data in doubles", one(pageOf(2, 1, []float64{-math.MaxFloat64, 1}, tags{tagNoData: "-1.79769313486232e+308"})), []float32{nan, 1}, 0, ""},
		{"no data out of range", one(pageOf(2, 1, []uint16{55537, 0}, tags{tagNoData: "-9999"})), []float32{55537, 0}, 65535, ""},
		{"no data in words", one(pageOf(2, 1, []int8{-1, 0}, tags{tagNoData: "void"})), []float32{-1, 0}, 0, "not a number"},

		{"scale and offset", one(pageOf(2, 1, []uint16{4, 6}, metadata(item("scale", "0.5")+item("offset", "-10")))), []float32{-8, -7}, 0, ""},
		{"unit in words", one(pageOf(1, 1, []int16{1250}, metadata(item("unittype", "Feet")))), []float32{381}, 0, "converted"},
		{"unknown unit", one(pageOf(1, 1, []int16{7}, metadata(item("unittype", "cubit")))), []float32{7}, 0, "unknown unit"},
		{"vertical unit", one(pageOf(1, 1, []int16{1250}, placed(nil, keyProjected, 32611, keyVertical, 5703, keyVerticalUnit, foot))), []float32{381}, 0, "converted"},
		{"vertical system", one(pageOf(1, 1, []int16{3937}, placed(nil, keyProjected, 32611, keyVertical, 6360))), []float32{1200}, 0, "converted"},
		{"vertical scale", one(pageOf(1, 1, []int16{7}, placed(tags{tagPixelScale: []float64{1, 1, 2}}, keyProjected, 32611, keyVertical, 5703))), []float32{14}, 0, ""},
		{"ground in feet", one(pageOf(1, 1, []int16{3937}, placed(nil, keyProjected, 2227))), []float32{1200}, 0, "taken as feet"},
		{"metres over feet", one(pageOf(1, 1, []int16{3937}, placed(metadata(item("unittype", "m")), keyProjected, 2227))), []float32{3937}, 0, ""},
	}
}

func TestValues(t *testing.T) {
	for _, s := range samples() {
		if r, err := read(s.file); err != nil || !within(0, r.Values, s.want) || r.FullScale != s.fullScale || !remarked(r, s.remark) {
			t.Errorf("%s: got %v of %g, %q, %v; want %v of %g, %q", s.name, r.Values, r.FullScale, r.Remarks, err, s.want, s.fullScale, s.remark)
		}
	}
}

func TestColourComesBackInTheError(t *testing.T) {
	_, err := read(build(pageOf(3, 1, []uint8{1, 134, 160, 0, 0, 0, 1, 0, 7}, placed(tags{tagPhotometric: rgb, tagNoData: "0", tagOrientation: 1}))))
	var c *ColourError
	if !errors.As(err, &c) || c.Red.FullScale != 255 || c.Red.Place == nil ||
		!within(0, slices.Concat(c.Red.Values, c.Green, c.Blue), []float32{1, nan, 1, 134, nan, 0, 160, nan, 7}) {
		t.Errorf("got %+v from %v", c, err)
	}
}

func TestOrientation(t *testing.T) {
	// Each is how 1 2 3 over 4 5 6 is stored, by where the tag puts the first row and the first column.
	for i, stored := range [][]uint8{
		{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
		{1, 4, 2, 5, 3, 6}, {3, 6, 2, 5, 1, 4}, {6, 3, 5, 2, 4, 1}, {4, 1, 5, 2, 6, 3},
	} {
		r := mustRead(t, build(pageOf(3-i/4, 2+i/4, stored, tags{tagOrientation: i + 1})))
		if r.Width != 3 || r.Height != 2 || !slices.Equal(r.Values, []float32{1, 2, 3, 4, 5, 6}) {
			t.Errorf("orientation %d: got %+v", i+1, r)
		}
	}
}

// anyLayout stores random integers in a random way, slowly and plainly, and returns those of the first band.
func anyLayout(t *rapid.T) (file []byte, want []float32) {
	pick := func(name string, choices ...int) int { return rapid.SampledFrom(choices).Draw(t, name) }
	width, height, bands := rapid.IntRange(1, 20).Draw(t, "width"), rapid.IntRange(1, 20).Draw(t, "height"), pick("bands", 1, 2, 5)
	bits, format, planar := pick("bits", 1, 2, 4, 8, 12, 16, 20, 32, 64), pick("format", unsigned, signed), pick("planar", 1, 2)
	compression := pick("compression", uncompressed, withDeflate, withZSTD, withPackBits)
	predictor, order := noPredictor, []byteOrder{binary.LittleEndian, binary.BigEndian}[pick("order", 0, 1)]
	if bits%8 == 0 && (compression == withDeflate || compression == withZSTD) {
		predictor = pick("predictor", noPredictor, wordPredictor)
	}
	across, down, tiled := width, pick("rows", 1, 7, 16), rapid.Bool().Draw(t, "tiled")
	p := page{tags: tags{
		tagWidth: width, tagHeight: height, tagSamples: bands, tagBits: bits, tagSampleFormat: format,
		tagPlanar: planar, tagCompression: compression, tagPredictor: predictor, tagRowsPerStrip: down,
	}}
	if tiled {
		across, p.tags[tagTileWidth], p.tags[tagTileHeight] = 16, 16, down
	}
	seed, mask := rapid.Uint64().Draw(t, "seed"), uint64(1)<<bits-1
	at := func(x, y, band int) uint64 {
		return (seed + uint64(x+100*y+9000*band)) * 0x9e3779b97f4a7c15 >> (64 - bits)
	}
	together := map[int]int{1: bands, 2: 1}[planar]
	for first := 0; first < bands; first += together {
		for top := 0; top < height; top += down {
			for left := 0; left < width; left += across {
				var block []byte
				for y := top; y < top+down && (tiled || y < height); y++ {
					row, length := new(big.Int), across*together*bits
					for i := range across * together {
						x, band := left+i/together, first+i%together
						word := at(x, y, band)
						if predictor == wordPredictor && x > left {
							word = (word - at(x-1, y, band)) & mask
						}
						row.Lsh(row, uint(bits)).Or(row, new(big.Int).SetUint64(word))
					}
					stored := row.Lsh(row, uint(-length&7)).FillBytes(make([]byte, (length+7)/8))
					for i := 0; order == binary.LittleEndian && bits%8 == 0 && i < len(stored); i += bits / 8 {
						slices.Reverse(stored[i:][:bits/8])
					}
					block = append(block, stored...)
				}
				p.blocks = append(p.blocks, pack(compression, block))
			}
		}
	}
	for i := range width * height {
		word := at(i%width, i/width, 0)
		want = append(want, float32(float64(word)))
		if format == signed && word > mask/2 {
			want[i] = -float32(float64(mask - word + 1))
		}
	}
	return buildAs(order, pick("word", 4, 8), p), want
}

func TestAnyLayoutReadsTheSameAndNeverInPart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file, want := anyLayout(t)
		if r, err := read(file); err != nil || !slices.Equal(r.Values, want) {
			t.Fatalf("got %v, %v; want %v", r.Values, err, want)
		}
		if r, err := read(file[:rapid.IntRange(0, len(file)).Draw(t, "cut")]); err == nil && !slices.Equal(r.Values, want) {
			t.Fatalf("a cut-off file gave %v", r.Values)
		}
	})
}
