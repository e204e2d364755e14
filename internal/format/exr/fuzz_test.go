package exr

import (
	"bytes"
	"image"
	"slices"
	"testing"

	"github.com/klauspost/compress/zlib"
)

// seeds are a small file for each codec and layout.
func seeds() [][]byte {
	area, y := image.Rect(-3, 2, 4, 7), []channel{{name: "Y", kind: halfSamples}}
	var deflated bytes.Buffer
	deflater := zlib.NewWriter(&deflated)
	_, _ = deflater.Write(bytes.Repeat([]byte{1}, 7*5*5))
	_ = deflater.Close()
	level, full := []byte{0xbc, 0, 0xfc}, append([]byte{0xbc, 0}, bytes.Repeat([]byte{0x12}, 12)...)
	// Two codes of one bit: the word 0, and the repeat, which is of 34.
	code := append(integers(0, 1, 2, 10, 0), 0b000001_00, 0b0001_0000, 0b0_1_001000, 0b10_000000)
	ground := hills(5, 18, 0)

	header := func(name, kind string) []byte {
		return slices.Concat(attribute("channels", "chlist", slices.Concat([]byte(name+"\x00"), integers(halfSamples, 0, 1, 1), []byte{0})),
			attribute("compression", "compression", []byte{0}), attribute("dataWindow", "box2i", integers(0, 0, 2, 0)),
			attribute("tiles", "tiledesc", append(integers(2, 2), 0)), attribute("type", "string", []byte(kind)), attribute("chunkCount", "int", integers(2)), []byte{0})
	}
	parts := slices.Concat([]byte(mark), integers(2|multiPartFlag), header("Y", "tiledimage"), header("Z", "deeptile"), []byte{0})
	parts = slices.Concat(parts, integers(len(parts)+32, 0, len(parts)+60, 0, 0, 0, 0, 0),
		integers(0, 0, 0, 0, 0, 4), halves(1, 2), integers(0, 1, 0, 0, 0, 2), halves(3))

	return [][]byte{
		parts, withChroma(),
		written(5, 18, map[string][]float32{"R": ground, "G": ground, "a.B": ground}),
		handMade(1, image.Rect(0, 0, 4, 1), []channel{{name: "height"}}, []byte{13, 128, 0xfe, 1, 2}),
		handMade(4, area, y, slices.Concat(halves(0, 0), []byte{0xfe}, integers(len(code)), code)),
		handMade(5, area, []channel{{name: "A", kind: floatSamples}, y[0]}, deflated.Bytes()),
		handMade(7, area, y, slices.Concat(level, full, full, level)),
	}
}

func TestSeedsAreSound(t *testing.T) {
	for i, seed := range seeds() {
		if _, err := read(seed); err != nil {
			t.Errorf("seed %d: %v", i, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range seeds() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		r, err := read(file)
		if err == nil && (len(r.Values) == 0 || len(r.Values) != r.Width*r.Height || len(r.Values) > deflateRatio*len(file)) {
			t.Errorf("%d bytes gave %dx%d cells and %d values", len(file), r.Width, r.Height, len(r.Values))
		}
	})
}
