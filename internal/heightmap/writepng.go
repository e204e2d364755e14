package heightmap

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"runtime"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/grid"
)

// PNG is the shape of a picture that is to be written.
type PNG struct {
	Width, Height int
	Channels      int // 1 for grey, 3 for RGB or 4 for RGBA
	Bytes         int // of each channel: 1, or 2 with the high one first
	label         string
}

func writePNG(w io.Writer, m grid.Map, o Options) error {
	return PNG{m.Width, m.Height, 1, 2, o.Label(m)}.Encode(w, func(y int, row []byte) {
		quantise(o.Span, row, m.Values[y*m.Width:][:m.Width], highFirst)
	})
}

// EncodePicture writes an opaque picture as a PNG.
func EncodePicture(w io.Writer, picture *image.RGBA) error {
	size := picture.Bounds().Size()
	return PNG{Width: size.X, Height: size.Y, Channels: 3, Bytes: 1}.Encode(w, func(y int, row []byte) {
		pixels := picture.Pix[y*picture.Stride:]
		for x := range size.X {
			*(*[3]byte)(row[3*x:]) = [3]byte(pixels[4*x:])
		}
	})
}

// Encode always uses the Up filter and the quickest compression. On terrain that is
// several times as fast as image/png, which tries every filter, for a few percent more bytes.
//
// Bands of rows are packed on all cores, and the file is the same on any number. So threads call fill at once, and for some rows twice.
func (p PNG) Encode(w io.Writer, fill func(y int, row []byte)) error {
	if err := p.begin(w); err != nil {
		return err
	}
	length := p.Width * p.Channels * p.Bytes
	rows := max(leastBandRows, bandBytes/length)
	count := (p.Height + rows - 1) / rows
	// Twice as many as there are cores, so that none waits for the band that is to be written next.
	bands := make([]band, min(count, 2*runtime.GOMAXPROCS(0)))
	start := func(n int) {
		b := &bands[n%len(bands)]
		b.packing.Go(func() {
			defer crash.Guard()
			b.pack(fill, length, n*rows, min((n+1)*rows, p.Height), p.Height)
		})
	}
	for n := range bands {
		start(n)
		defer bands[n].packing.Wait()
	}
	checksum := uint32(1)
	for n := range count {
		b := &bands[n%len(bands)]
		b.packing.Wait()
		if b.err != nil {
			return b.err
		}
		checksum = joinAdler(checksum, b.checksum, len(b.lines))
		if n == count-1 {
			b.packed.Write(binary.BigEndian.AppendUint32(nil, checksum))
		}
		if err := writeChunk(w, "IDAT", b.packed.Bytes()); err != nil {
			return err
		}
		if n+len(bands) < count {
			start(n + len(bands))
		}
	}
	return writeChunk(w, "IEND", nil)
}

func (p PNG) begin(w io.Writer) error {
	colourType := [...]byte{1: 0, 3: 2, 4: 6}[p.Channels]
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(p.Width)), uint32(p.Height))
	if _, err := io.WriteString(w, pngMark); err != nil {
		return err
	}
	err := writeChunk(w, "IHDR", append(header, byte(8*p.Bytes), colourType, 0, 0, 0))
	if err == nil && p.label != "" {
		err = writeChunk(w, "tEXt", []byte("Gully\x00"+p.label))
	}
	return err
}

func writeChunk(w io.Writer, kind string, data []byte) error {
	head := append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), kind...)
	tail := binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE(head[4:]), crc32.IEEETable, data))
	for _, part := range [...][]byte{head, data, tail} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}
