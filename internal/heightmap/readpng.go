package heightmap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image/png"
	"io"

	"github.com/gully/gully/internal/heightmap/raster"
)

const pngMark = "\x89PNG\r\n\x1a\n"

func readPNG(content *io.SectionReader, encoding string) (*File, error) {
	const packing = 1032 * 8 // the most bits that deflate gets into a byte
	parts, err := scanPNG(content)
	if err != nil {
		return nil, err
	}
	if len(parts.header) != 13 {
		return nil, explainDecoder(errors.New("it has no header"))
	}
	width, height := int(binary.BigEndian.Uint32(parts.header)), int(binary.BigEndian.Uint32(parts.header[4:]))
	channels := max(1, map[byte]int{2: 3, 4: 2, 6: 4}[parts.header[9]])
	if err := checkClaim(width, height, parts.dataBytes, packing/float64(channels*max(1, int(parts.header[8])))); err != nil {
		return nil, err
	}
	picture, err := png.Decode(fromStart(content))
	if err != nil {
		return nil, explainDecoder(err)
	}
	f, err := fromPicture(picture, &File{Format: "PNG"}, encoding)
	if err != nil {
		return nil, err
	}
	f.Label = parts.label
	f.orient(parts.exif)
	return f, nil
}

// pngParts are what image/png does not tell.
type pngParts struct {
	header, exif []byte
	label        string
	dataBytes    int64
}

// scanPNG leaves damage for the decoder to find.
func scanPNG(content *io.SectionReader) (parts pngParts, err error) {
	const framing, mostText = 12, 1 << 16
	for at := int64(len(pngMark)); at+framing <= content.Size(); {
		var head [8]byte
		if _, err := content.ReadAt(head[:], at); err != nil {
			return parts, err
		}
		length, kind := min(int64(binary.BigEndian.Uint32(head[:])), content.Size()-at-framing), string(head[4:])
		var data []byte
		if kind == "IHDR" || kind == "tEXt" || kind == "eXIf" {
			data = make([]byte, min(length, mostText))
			if _, err := content.ReadAt(data, at+int64(len(head))); err != nil {
				return parts, err
			}
		}
		switch text, isLabel := bytes.CutPrefix(data, []byte("Gully\x00")); {
		case kind == "IEND" || kind[0] < 'A':
			return parts, nil
		case kind == "IDAT":
			parts.dataBytes += length
		case kind == "IHDR" && parts.header == nil:
			parts.header = data
		case kind == "eXIf":
			parts.exif = data
		case isLabel:
			parts.label = string(text)
		}
		at += framing + length
	}
	if len(parts.header) < 13 {
		return parts, raster.ErrCutOff
	}
	return parts, nil
}
