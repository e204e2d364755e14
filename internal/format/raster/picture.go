package raster

import (
	"errors"
	"image"
	"image/color"
	"math"
)

// MaxTint is the mean difference between channels, in 8-bit steps, that dithering or a colour profile may leave in a
// grey picture.
const MaxTint = 2

// Pixel is red, green, blue and alpha as they are stored: not premultiplied, and without gamma.
type Pixel [4]uint16

// Picture gives the pixels of any kind of image, row by row.
type Picture struct {
	Width, Height int
	White         uint16 // the greatest value of a channel
	Turn          Turn   // that shows it as viewers do
	ReadRow       func(row []Pixel, y int)
}

// EachRow visits the rows from the top, each with the index of its first pixel.
func (p *Picture) EachRow(visit func(row []Pixel, first int)) {
	row := make([]Pixel, p.Width)
	for y := range p.Height {
		p.ReadRow(row, y)
		visit(row, y*p.Width)
	}
}

// OfImage wraps what a decoder of the standard library returns, as a raster with a Picture.
func OfImage(picture image.Image, exif []byte) (Raster, error) {
	size := picture.Bounds().Size()
	p := &Picture{Width: size.X, Height: size.Y, White: math.MaxUint8, Turn: exifTurn(exif)}
	packed := func(pix []byte, stride, channels, depth int) {
		p.White = uint16(1<<(8*depth) - 1)
		p.ReadRow = func(row []Pixel, y int) {
			data := pix[y*stride:]
			for x := range row {
				for c := range channels {
					value := uint16(data[0])
					if depth == 2 {
						value = value<<8 | uint16(data[1])
					}
					row[x][c] = value
					data = data[depth:]
				}
				if channels == 1 {
					row[x] = Pixel{row[x][0], row[x][0], row[x][0], p.White}
				}
			}
		}
	}
	switch q := picture.(type) {
	case *image.Gray:
		packed(q.Pix, q.Stride, 1, 1)
	case *image.Gray16:
		packed(q.Pix, q.Stride, 1, 2)
	case *image.RGBA: // the decoders use it only for opaque pictures
		packed(q.Pix, q.Stride, 4, 1)
	case *image.NRGBA:
		packed(q.Pix, q.Stride, 4, 1)
	case *image.RGBA64:
		packed(q.Pix, q.Stride, 4, 2)
	case *image.NRGBA64:
		packed(q.Pix, q.Stride, 4, 2)
	case *image.Paletted:
		var entries [256]Pixel
		for i, entry := range q.Palette {
			c, _ := color.NRGBAModel.Convert(entry).(color.NRGBA)
			entries[i] = Pixel{uint16(c.R), uint16(c.G), uint16(c.B), uint16(c.A)}
		}
		p.ReadRow = func(row []Pixel, y int) {
			for x := range row {
				row[x] = entries[q.Pix[y*q.Stride+x]]
			}
		}
	case *image.YCbCr:
		p.ReadRow = func(row []Pixel, y int) {
			for x := range row {
				c := q.YCbCrAt(x, y)
				red, green, blue := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
				row[x] = Pixel{uint16(red), uint16(green), uint16(blue), math.MaxUint8}
			}
		}
	default:
		return Raster{}, errors.New("its colours are of a kind that Gully cannot read; save it as grey")
	}
	return Raster{Width: p.Width, Height: p.Height, FullScale: float64(p.White), Picture: p}, nil
}

type Channels struct {
	Visible, Translucent int64 // pixels
	IsTinted             bool  // whether it is further from grey than MaxTint
	HasGreenOrBlue       bool
	IsPlain              bool // whether all that is visible has one colour
	HidesNothing         bool // whether all that is transparent has one colour
}

func (p *Picture) Channels() Channels {
	s := Channels{IsPlain: true, HidesNothing: true}
	var tint int64
	var shown, hidden *[3]uint16
	p.EachRow(func(row []Pixel, _ int) {
		for _, c := range row {
			colour := [3]uint16(c[:3])
			if c[3] == 0 {
				if hidden == nil {
					hidden = new(colour)
				}
				s.HidesNothing = s.HidesNothing && colour == *hidden
				continue
			}
			if shown == nil {
				shown = new(colour)
			}
			s.Visible++
			if c[3] < p.White {
				s.Translucent++
			}
			tint += int64(max(c[0], c[1], c[2]) - min(c[0], c[1], c[2]))
			s.IsPlain = s.IsPlain && colour == *shown
			s.HasGreenOrBlue = s.HasGreenOrBlue || c[1]|c[2] != 0
		}
	})
	s.IsTinted = tint*math.MaxUint8 > MaxTint*s.Visible*int64(p.White)
	return s
}
