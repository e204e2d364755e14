package heightmap

import (
	"errors"
	"image"
	"image/color"
	"math"

	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/importing"
)

// maxTint is the mean difference between channels, in 8-bit steps, that dithering or a colour profile may leave in a grey picture.
const maxTint = 2

// ErrEncoding is in the chain of the error about a colour picture.
var ErrEncoding = errors.New("pass --encoding terrain-rgb or terrarium if it is such a tile, or grey for its brightness")

// pixel is red, green, blue and alpha as they are stored: not premultiplied, and without gamma.
type pixel [4]uint16

// pixels gives any picture row by row.
type pixels struct {
	width, height int
	full          uint16
	fill          func(row []pixel, y int)
}

func (p pixels) each(visit func(row []pixel, first int)) {
	row := make([]pixel, p.width)
	for y := range p.height {
		p.fill(row, y)
		visit(row, y*p.width)
	}
}

func pixelsOf(picture image.Image) pixels {
	p := pixels{width: picture.Bounds().Dx(), height: picture.Bounds().Dy(), full: math.MaxUint8}
	packed := func(pix []byte, stride, channels, depth int) {
		p.full = uint16(1<<(8*depth) - 1)
		p.fill = func(row []pixel, y int) {
			data := pix[y*stride:]
			for x := range row {
				for c := range channels {
					value := uint16(data[0])
					if depth == 2 {
						value = value<<8 | uint16(data[1])
					}
					row[x][c], data = value, data[depth:]
				}
				if channels == 1 {
					row[x] = pixel{row[x][0], row[x][0], row[x][0], p.full}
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
		var entries [256]pixel
		for i, entry := range q.Palette {
			c, _ := color.NRGBAModel.Convert(entry).(color.NRGBA)
			entries[i] = pixel{uint16(c.R), uint16(c.G), uint16(c.B), uint16(c.A)}
		}
		p.fill = func(row []pixel, y int) {
			for x := range row {
				row[x] = entries[q.Pix[y*q.Stride+x]]
			}
		}
	case *image.YCbCr:
		p.fill = func(row []pixel, y int) {
			for x := range row {
				c := q.YCbCrAt(x, y)
				red, green, blue := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
				row[x] = pixel{uint16(red), uint16(green), uint16(blue), math.MaxUint8}
			}
		}
	}
	return p
}

// survey is what a picture's channels hold.
type survey struct {
	visible, translucent, tint int64
	hasGreenOrBlue             bool
	// Whether all that is visible has one colour, and all that is hidden.
	isPlain, hidesNothing bool
}

func (p pixels) survey() survey {
	s := survey{isPlain: true, hidesNothing: true}
	var shown, hidden *[3]uint16
	p.each(func(row []pixel, _ int) {
		for _, c := range row {
			colour := [3]uint16(c[:3])
			if c[3] == 0 {
				if hidden == nil {
					hidden = new(colour)
				}
				s.hidesNothing = s.hidesNothing && colour == *hidden
				continue
			}
			if shown == nil {
				shown = new(colour)
			}
			s.visible++
			if c[3] < p.full {
				s.translucent++
			}
			s.tint += int64(max(c[0], c[1], c[2]) - min(c[0], c[1], c[2]))
			s.isPlain, s.hasGreenOrBlue = s.isPlain && colour == *shown, s.hasGreenOrBlue || c[1]|c[2] != 0
		}
	})
	return s
}

// fromPicture completes f.
func fromPicture(picture image.Image, f *File, encoding string) (*File, error) {
	p := pixelsOf(picture)
	if p.fill == nil {
		return nil, errors.New("its colours are of a kind that Gully cannot read; save it as grey")
	}
	return fromPixels(p, f, encoding)
}

func fromPixels(p pixels, f *File, encoding string) (*File, error) {
	f.Width, f.Height, f.FullScale = p.width, p.height, float64(p.full)
	s := p.survey()
	if encoding == maskEncoding {
		return f.takeLayer(p, s), nil
	}
	// Alpha cuts a map out, unless it is a mask of its own over heights that go on beneath it.
	cutsOut := s.visible > 0 && (s.translucent == 0 || s.hidesNothing)
	isTinted := s.tint*math.MaxUint8 > maxTint*s.visible*int64(p.full)
	height := func(c pixel) float32 { return float32(c[0]) }
	switch f.IsColour = isTinted || encoding != ""; {
	case encoding == importing.Grey:
		height = func(c pixel) float32 { return float32(float64(299*int(c[0])+587*int(c[1])+114*int(c[2])) / 1000) }
	case encoding == "" && s.isPlain && s.translucent > 0 && s.hidesNothing:
		height, cutsOut = func(c pixel) float32 { return float32(c[3]) }, false
		f.remark("only its alpha channel varies, so that was taken as the height")
		s.translucent = 0
	case encoding == "" && isTinted && !s.hasGreenOrBlue:
		f.remark("only the red channel holds anything, so it was taken as the height")
	case f.IsColour:
		var err error
		if height, err = f.chooseEncoding(p, encoding); err != nil {
			return nil, err
		}
	}
	f.Values = make([]float32, p.width*p.height)
	if s.translucent > 0 {
		f.opacity = make([]float32, len(f.Values))
	}
	p.each(func(row []pixel, first int) {
		for x, c := range row {
			f.Values[first+x] = height(c)
			if cutsOut && c[3] == 0 {
				f.Values[first+x] = raster.Missing
			}
			if f.opacity != nil {
				f.opacity[first+x] = float32(c[3]) / float32(p.full)
			}
		}
	})
	return f, nil
}
