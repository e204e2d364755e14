package heightmap

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	fastpng "github.com/gully/gully/internal/format/png"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
)

// Every line should take less time than the first.
func BenchmarkFormats(b *testing.B) {
	const side = 4096
	grain := rand.New(rand.NewPCG(1, 2))
	m := testGrid(side, side, func(x, y float64) float64 {
		return 30000 + 20000*math.Sin(x/410+y/700)*math.Cos(y/330) + 900*math.Sin(x/23)*math.Sin(y/17+x/90) + 12*grain.Float64()
	})
	m.CellSize = 10
	levels, span := words(m, binary.BigEndian), grid.Range{Low: 0, High: math.MaxUint16}
	b.Run("image/png encoder", func(b *testing.B) {
		for b.Loop() {
			testbed.Must(0, png.Encode(io.Discard, &image.Gray16{Pix: levels, Stride: 2 * side, Rect: square(side)}))
		}
	})
	read := func(name, path string) {
		b.Run("read "+name, func(b *testing.B) {
			for b.Loop() {
				testbed.Must(Open(path, importing.Decoding{}))
			}
		})
	}
	for _, extension := range []string{".png", ".r16", ".r32", ".exr", ".tif"} {
		path := filepath.Join(b.TempDir(), "a"+extension)
		testbed.Must(0, Write(path, m, span))
		b.Run("write "+extension, func(b *testing.B) {
			for b.Loop() {
				testbed.Must(0, Write(path, m, span))
			}
		})
		read(extension, path)
		testbed.Must(0, os.Remove(path))
	}

	eight, tile := image.NewGray(square(side)), image.NewRGBA(square(side))
	for i, value := range m.Values {
		n := int(value) + 100000
		eight.Pix[i] = levels[2*i]
		copy(tile.Pix[4*i:], []byte{byte(n >> 16), byte(n >> 8), byte(n), 255})
	}
	var packed bytes.Buffer
	testbed.Must(0, fastpng.EncodePicture(&packed, tile))
	read("Terrain-RGB", file(b, "a.png", packed.Bytes()))
	read(".jpg", file(b, "a.jpg", jpegOf(eight, 1)))
	read(".pgm", file(b, "a.pgm", slices.Concat([]byte("P5 4096 4096 65535\n"), levels)))
	read(".hgt", file(b, "N00E000.hgt", words(testGrid(side, side, func(x, y float64) float64 { return float64(m.Values[int(y)*side+int(x)] / 16) }), binary.BigEndian)))

	holed := testGrid(side, side, func(x, y float64) float64 { return 99 * math.Sqrt(1800-math.Hypot(x-2000, y-2000)) })
	terraced := testGrid(side, side, func(x, y float64) float64 { return float64(eight.Pix[int(y)*side+int(x)]) })
	for name, f := range map[string]*File{"fill a margin": fileOf(holed, 0, nil), "smooth terraces": fileOf(terraced, 255, nil)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _, err := f.terrain(importing.Options{})
				testbed.Must(0, err)
			}
		})
	}
}
