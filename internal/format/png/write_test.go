package png

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

func TestBandsMakeOnePNGOnAnyNumberOfCores(t *testing.T) {
	const width, height = 2051, 403
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	pixels, random := make([]byte, 2*width*height), rand.New(rand.NewPCG(1, 2))
	for i := range pixels[:len(pixels)*2/3] { // and then a plain
		pixels[i] = byte(random.Uint32())
	}
	var first []byte
	for _, threads := range []int{1, 2, 3, 7, 16} {
		runtime.GOMAXPROCS(threads)
		var file bytes.Buffer
		testbed.Must(0, Header{Width: width, Height: height, Channels: 1, Bytes: 2}.Encode(&file, func(y int, row []byte) { copy(row, pixels[2*width*y:]) }))
		if first == nil {
			first = file.Bytes()
		} else if !bytes.Equal(file.Bytes(), first) {
			t.Errorf("%d threads give another file", threads)
		}
	}
	if read := testbed.Must(png.Decode(bytes.NewReader(first))).(*image.Gray16); !bytes.Equal(read.Pix, pixels) {
		t.Error("image/png reads other pixels")
	}
}
