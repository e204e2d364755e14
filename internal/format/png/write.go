package png

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"runtime"

	"github.com/gully/gully/internal/crash"
)

// Header is the shape of a picture that is to be written.
type Header struct {
	Width, Height int
	Channels      int    // 1 for grey, 3 for RGB or 4 for RGBA
	Bytes         int    // of each channel: 1, or 2 with the high one first
	Label         string // for a text chunk, unless it is empty
}

// EncodePicture writes an opaque picture as a PNG.
func EncodePicture(w io.Writer, picture *image.RGBA) error {
	size := picture.Bounds().Size()
	return Header{Width: size.X, Height: size.Y, Channels: 3, Bytes: 1}.Encode(w, func(y int, row []byte) {
		pixels := picture.Pix[y*picture.Stride:]
		for x := range size.X {
			*(*[3]byte)(row[3*x:]) = [3]byte(pixels[4*x:])
		}
	})
}

// Encode always uses the Up filter and the quickest compression. On terrain that is
// several times as fast as image/png, which tries every filter, for a few percent more bytes.
//
// Bands of rows are packed on all cores, and the file is the same on any number.
// fill is called from several threads at once, and twice for some rows.
func (h Header) Encode(w io.Writer, fill func(y int, row []byte)) error {
	if err := h.begin(w); err != nil {
		return err
	}
	length := h.Width * h.Channels * h.Bytes
	rows := max(leastBandRows, bandBytes/length)
	count := (h.Height + rows - 1) / rows
	// Twice as many as there are cores, so that none waits for the band that is to be written next.
	bands := make([]band, min(count, 2*runtime.GOMAXPROCS(0)))
	start := func(n int) {
		b := &bands[n%len(bands)]
		b.packing.Go(func() {
			defer crash.Guard()
			b.pack(fill, length, n*rows, min((n+1)*rows, h.Height), h.Height)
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

func (h Header) begin(w io.Writer) error {
	colourType := [...]byte{1: 0, 3: 2, 4: 6}[h.Channels]
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(h.Width)), uint32(h.Height))
	if _, err := io.WriteString(w, mark); err != nil {
		return err
	}
	err := writeChunk(w, "IHDR", append(header, byte(8*h.Bytes), colourType, 0, 0, 0))
	if err == nil && h.Label != "" {
		err = writeChunk(w, "tEXt", []byte(labelKeyword+h.Label))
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
