// Package gif writes a looping GIF a frame at a time, with one palette. image/gif would hold all frames in memory.
package gif

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/lzw"
	"encoding/binary"
	"image"
	"io"
	"slices"
)

// Unchanged is the transparent index, through which the frame before shows.
const Unchanged = 255

// dither is Bayer's pattern, in screen values. It stays in place between frames, which a diffused error would not.
var dither = [4][4]int{{-4, 0, -3, 1}, {2, -2, 3, -1}, {-2, 2, -3, 1}, {4, 0, 3, -1}}

type Writer struct {
	w       *bufio.Writer // keeps the first error for Flush
	size    image.Point
	rate    int
	frames  int // written so far
	palette palette
	indices []uint8 // of each 24-bit colour, plus one; 0 until it has been looked up

	shown, change []uint8 // the indices on the screen, and those of the latest frame
	packed        bytes.Buffer
}

// NewWriter takes the frames a second, and the colours of all the frames to come.
func NewWriter(w io.Writer, size image.Point, rate int, colours *Histogram) *Writer {
	pixels := size.X * size.Y
	g := &Writer{
		w: bufio.NewWriter(w), size: size, rate: rate,
		palette: colours.palette(Unchanged), indices: make([]uint8, 1<<24),
		shown: bytes.Repeat([]uint8{Unchanged}, pixels), change: make([]uint8, pixels),
	}
	var table [256][3]uint8
	for i, c := range g.palette {
		table[i] = [3]uint8{uint8(c[0] + 0.5), uint8(c[1] + 0.5), uint8(c[2] + 0.5)}
	}
	const globalTable, forever = 0xf7, uint16(0)
	g.put([]byte("GIF89a"), uint16(size.X), uint16(size.Y), []byte{globalTable, 0, 0}, table)
	g.put([]byte("\x21\xff\x0bNETSCAPE2.0\x03\x01"), forever, []byte{0})
	return g
}

func (g *Writer) put(fields ...any) {
	for _, field := range fields {
		_ = binary.Write(g.w, binary.LittleEndian, field) // Flush reports it
	}
}

func (g *Writer) Add(picture *image.RGBA) error {
	const codeBits, keepAndTransparent = 8, 1<<2 | 1
	g.frames++
	g.quantise(picture)
	g.packed.Reset()
	packer := lzw.NewWriter(&g.packed, lzw.LSB, codeBits)
	_, err := packer.Write(g.change)
	endOf := func(frame int) int { return (100*frame + g.rate/2) / g.rate } // in hundredths of a second
	g.put([]byte{0x21, 0xf9, 4, keepAndTransparent}, uint16(endOf(g.frames)-endOf(g.frames-1)), []byte{Unchanged, 0})
	g.put([]byte{0x2c, 0, 0, 0, 0}, uint16(g.size.X), uint16(g.size.Y), []byte{0, codeBits})
	err = cmp.Or(err, packer.Close())
	for block := range slices.Chunk(g.packed.Bytes(), 255) {
		g.put(uint8(len(block)), block)
	}
	g.put([]byte{0})
	return cmp.Or(err, g.w.Flush())
}

func (g *Writer) quantise(picture *image.RGBA) {
	for y := range g.size.Y {
		for x := range g.size.X {
			i := y*g.size.X + x
			g.change[i] = Unchanged
			if index := g.indexOf(picture.Pix[4*i:], dither[y%4][x%4]); index != g.shown[i] {
				g.shown[i], g.change[i] = index, index
			}
		}
	}
}

func (g *Writer) indexOf(pixel []uint8, offset int) uint8 {
	channel := func(i int) int { return min(max(int(pixel[i])+offset, 0), 255) }
	red, green, blue := channel(0), channel(1), channel(2)
	known := &g.indices[red<<16|green<<8|blue]
	if *known == 0 {
		*known = uint8(1 + g.palette.nearest([3]float64{float64(red), float64(green), float64(blue)}))
	}
	return *known - 1
}

func (g *Writer) Close() error {
	g.put([]byte{0x3b})
	return g.w.Flush()
}
