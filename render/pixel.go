package render

import "unsafe"

// pixel has red in its lowest byte, and then green, blue and alpha. That is their order in memory on a little-endian
// processor, so a kernel can take a whole pixel at once.
type pixel uint32

// pixelsOf shares the memory of an image's bytes.
func pixelsOf(bytes []uint8) []pixel {
	return unsafe.Slice((*pixel)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/4)
}

func newPixel(red, green, blue, alpha uint8) pixel {
	return pixel(red) | pixel(green)<<8 | pixel(blue)<<16 | pixel(alpha)<<24
}

// channel counts from red.
func (p pixel) channel(n int) uint8 { return uint8(p >> (8 * n)) }

func (p pixel) alpha() uint8 { return p.channel(3) }
