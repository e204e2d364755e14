// Package jpeg reads 8-bit baseline and progressive JPEG, with its EXIF orientation.
package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image/color"
	"image/jpeg"
	"io"

	"github.com/gully/gully/internal/format/raster"
)

// Is reports whether a file that begins with these bytes is a JPEG.
// It checks the first marker too, as raw 16-bit heights can begin with the same three bytes.
func Is(head []byte) bool {
	if len(head) < 6 || !bytes.HasPrefix(head, []byte("\xff\xd8\xff")) {
		return false
	}
	marker := head[3]
	return marker >= 0xe0 && marker <= 0xef || marker == 0xfe || marker >= 0xc0 && marker <= 0xdd && head[4] <= 2
}

func Read(content *io.SectionReader) (r raster.Raster, err error) {
	const packing = 64 * 8 // a block of 64 pixels takes a bit at least
	config, err := jpeg.DecodeConfig(raster.FromStart(content))
	switch {
	case err != nil:
		return r, explain(err)
	case config.ColorModel == color.CMYKModel:
		return r, errors.New("this JPEG holds inks (CMYK), which do not tell heights; save it as grey")
	}
	if err := raster.CheckLength(config.Width, config.Height, content.Size(), packing); err != nil {
		return r, err
	}
	decoded, err := jpeg.Decode(raster.FromStart(content))
	if err != nil {
		return r, explain(err)
	}
	r, err = raster.OfImage(decoded, exifOf(content))
	r.IsLossy = true
	return r, err
}

func explain(err error) error {
	if _, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return fmt.Errorf("Gully reads 8-bit baseline and progressive JPEG, and this is another kind or damaged (%w); save it as a PNG", err) //nolint:staticcheck // a name
	}
	if errors.Is(err, jpeg.FormatError("short Huffman data")) {
		return raster.ErrCutOff
	}
	return raster.ExplainDecoder(err)
}

// exifOf looks through the segments before the picture.
func exifOf(content *io.SectionReader) []byte {
	const app1, startOfScan = 0xe1, 0xda
	var head [4]byte
	for at := int64(2); ; at += 2 + int64(binary.BigEndian.Uint16(head[2:])) {
		if _, err := content.ReadAt(head[:], at); err != nil || head[0] != 0xff || head[1] == startOfScan {
			return nil
		}
		if head[1] == app1 {
			data := make([]byte, binary.BigEndian.Uint16(head[2:]))
			n, _ := content.ReadAt(data, at+int64(len(head)))
			if exif, ok := bytes.CutPrefix(data[:n], []byte("Exif\x00\x00")); ok {
				return exif
			}
		}
	}
}
