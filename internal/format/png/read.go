// Package png reads any PNG, and writes grey, RGB and RGBA ones on all cores.
package png

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image/png"
	"io"

	"github.com/gully/gully/internal/format/raster"
)

const (
	mark         = "\x89PNG\r\n\x1a\n"
	labelKeyword = "Gully\x00"
)

func Is(head []byte) bool { return bytes.HasPrefix(head, []byte(mark)) }

// Read returns the picture, and the label in its text chunk.
func Read(content *io.SectionReader) (r raster.Raster, err error) {
	const packing = 1032 * 8 // the most bits that deflate gets into a byte
	parts, err := scanChunks(content)
	if err != nil {
		return r, err
	}
	if len(parts.header) != 13 {
		return r, raster.ExplainDecoder(errors.New("it has no header"))
	}
	width, height := int(binary.BigEndian.Uint32(parts.header)), int(binary.BigEndian.Uint32(parts.header[4:]))
	channels := max(1, map[byte]int{2: 3, 4: 2, 6: 4}[parts.header[9]])
	pixelBits := channels * max(1, int(parts.header[8]))
	if err := raster.CheckLength(width, height, parts.dataBytes, packing/float64(pixelBits)); err != nil {
		return r, err
	}
	decoded, err := png.Decode(raster.FromStart(content))
	if errors.Is(err, png.FormatError("not enough pixel data")) {
		return r, raster.ErrCutOff
	} else if err != nil {
		return r, raster.ExplainDecoder(err)
	}
	r, err = raster.OfImage(decoded, parts.exif)
	r.Label = parts.label
	return r, err
}

// chunks are those whose content image/png does not return.
type chunks struct {
	header, exif []byte
	label        string
	dataBytes    int64
}

// scanChunks leaves damage for the decoder to find.
func scanChunks(content *io.SectionReader) (parts chunks, err error) {
	const framing, mostText = 12, 1 << 16
	for at := int64(len(mark)); at+framing <= content.Size(); {
		var head [8]byte
		if _, err := content.ReadAt(head[:], at); err != nil {
			return parts, err
		}
		length := min(int64(binary.BigEndian.Uint32(head[:])), content.Size()-at-framing)
		kind := string(head[4:])
		var data []byte
		if kind == "IHDR" || kind == "tEXt" || kind == "eXIf" {
			data = make([]byte, min(length, mostText))
			if _, err := content.ReadAt(data, at+int64(len(head))); err != nil {
				return parts, err
			}
		}
		switch text, isLabel := bytes.CutPrefix(data, []byte(labelKeyword)); {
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
