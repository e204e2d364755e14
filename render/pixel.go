package render

import (
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// pixel is four bytes of an image as one word, so that a kernel can take them at once.
type pixel uint32

// pixelsOf shares the memory of an image's bytes.
func pixelsOf(bytes []uint8) []pixel {
	return unsafe.Slice((*pixel)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/4)
}

// ordered has red in its lowest byte, and then green, blue and alpha. It also undoes itself.
func (p pixel) ordered() pixel {
	if cpu.IsBigEndian {
		return pixel(bits.ReverseBytes32(uint32(p)))
	}
	return p
}

func newPixel(red, green, blue, alpha uint8) pixel {
	return (pixel(red) | pixel(green)<<8 | pixel(blue)<<16 | pixel(alpha)<<24).ordered()
}

// channel counts from red.
func (p pixel) channel(n int) uint8 { return uint8(p.ordered() >> (8 * n)) }

func (p pixel) alpha() uint8 { return p.channel(3) }
