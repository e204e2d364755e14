package tiff

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"io"
)

const jpegMarker = 2 // the bytes that start and end a stream

// openJPEG decodes a block after the tables that all share, and gives its samples as grey or RGB.
func (l *layout) openJPEG(block io.Reader, length int64) (io.Reader, error) {
	data, err := io.ReadAll(block)
	if err != nil {
		return nil, err
	}
	if tables := l.jpegTables; len(tables) > 2*jpegMarker && len(data) > jpegMarker {
		data = append(bytes.Clone(tables[:len(tables)-jpegMarker]), data[jpegMarker:]...)
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if config.Width != l.blockWidth || config.Height > max(l.blockHeight, 1024) ||
		(config.ColorModel == color.GrayModel) != (l.interleaved == 1) ||
		int64(config.Height)*int64(l.rowBytes()) > length*codecs[withJPEG].maxRatio {
		return nil, errors.New("a JPEG block has the wrong size")
	}
	picture, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	samples := make([]byte, 0, config.Height*l.rowBytes())
	for y := range config.Height {
		switch p := picture.(type) {
		case *image.Gray:
			samples = append(samples, p.Pix[y*p.Stride:][:config.Width]...)
		case *image.RGBA:
			for x := range config.Width {
				samples = append(samples, p.Pix[y*p.Stride+4*x:][:3]...)
			}
		case *image.YCbCr:
			// The TIFF's own tag says what the three components are.
			for x := range config.Width {
				c := p.YCbCrAt(x, y)
				red, green, blue := c.Y, c.Cb, c.Cr
				if l.photometric == yCbCr {
					red, green, blue = color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
				}
				samples = append(samples, red, green, blue)
			}
		}
	}
	return bytes.NewReader(samples), nil
}
