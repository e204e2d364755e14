package tiff

import (
	"errors"
	"math"
	"slices"

	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/grid"
)

// maxTint is the mean difference between channels, as a share of their range, that dithering or a colour profile may
// leave in grey.
const maxTint = 2.0 / 255

// ColourError is what [Read] returns for a picture that is neither grey nor red alone. A caller that finds it with
// errors.As may decode the channels as Terrain-RGB or Terrarium, which have a Red.FullScale of 255, or else pass it on
// as the refusal.
type ColourError struct {
	Red         raster.Raster // with the size, place and remarks; no scale or unit has been applied
	Green, Blue []float32     // in the same order; a missing cell is NaN in all three
}

func (*ColourError) Error() string {
	return "this is a colour picture, not a grey heightmap; export the heights as 16-bit grey, or take one band with gdal_translate -b 1"
}

// Picture returns the channels as pixels, with missing cells transparent. It returns nil unless they have 8 or 16 bits.
func (e *ColourError) Picture() *raster.Picture {
	red := e.Red
	if red.FullScale != math.MaxUint8 && red.FullScale != math.MaxUint16 {
		return nil
	}
	white := uint16(red.FullScale)
	readRow := func(row []raster.Pixel, y int) {
		for x := range row {
			row[x] = raster.Pixel{}
			if i := y*red.Width + x; !grid.IsVoid(red.Values[i]) {
				row[x] = raster.Pixel{uint16(red.Values[i]), uint16(e.Green[i]), uint16(e.Blue[i]), white}
			}
		}
	}
	return &raster.Picture{Width: red.Width, Height: red.Height, White: white, ReadRow: readRow}
}

// picture is an image's grey, or its red, green and blue.
type picture struct {
	channels  [][]float32
	fullScale float64 // 0 unless the samples are unsigned
}

func pictureOf(d directory, l *layout, mask *directory) (p picture, err error) {
	bands, alpha := bandsOf(d, l)
	colours := len(bands)
	void := noDataOf(d, l)
	if alpha > 0 {
		bands = append(bands, alpha)
	}
	switch {
	case !slices.ContainsFunc(l.blocks, func(block extent) bool { return block.length > 0 }):
		return p, errors.New("the file holds no heights, only a header; export it again")
	case !void.stated && alpha == 0 && mask == nil && slices.Contains(l.blocks, extent{}):
		d.file.remark("the file leaves some blocks out and has no no-data value, so they were taken as 0")
	}
	if err := l.detectByteOrder(); err != nil {
		return p, err
	}
	planes, err := l.decode(bands, void, colours)
	if err != nil {
		return p, err
	}
	p.channels = planes[:colours]
	if l.format == unsigned {
		p.fullScale = float64(l.greatest())
	}
	switch {
	case colours > 1 && void.stated:
		p.restoreChannels(float32(void.low))
	case l.photometric == paletted:
		if err := p.lookUp(d.integers(tagPalette), l); err != nil {
			return p, err
		}
	}
	if alpha > 0 {
		p.hide(d.file, planes[colours], "alpha")
		if slices.Contains(d.integers(tagExtraSamples), premultipliedAlpha) && l.format == unsigned {
			p.divide(planes[colours], float64(l.greatest()))
		}
	}
	if mask != nil {
		if l, err = layoutOf(*mask); err != nil {
			return p, err
		}
		if planes, err = l.decode([]int{0}, noData{}, 0); err != nil {
			return p, err
		}
		p.hide(d.file, planes[0], "mask")
	}
	return p, nil
}

// bandsOf returns the bands of grey or colour, and that of alpha or else 0.
func bandsOf(d directory, l *layout) (bands []int, alpha int) {
	extras := d.integers(tagExtraSamples)
	others := l.bands
	isAlpha := func(kind int64) bool { return kind == premultipliedAlpha || kind == straightAlpha }
	if i := slices.IndexFunc(extras, isAlpha); i >= 0 && len(extras) < l.bands {
		alpha = l.bands - len(extras) + i
		others--
	}
	// Three bands of bytes may be Terrain-RGB whatever they are called.
	isColour := l.photometric == rgb || l.photometric == yCbCr ||
		l.photometric == blackIsZero && l.bits == 8 && others == 3
	if isColour && l.bands >= 3 && (alpha == 0 || alpha >= 3) {
		return []int{0, 1, 2}, alpha
	}
	if others > 1 {
		d.file.remark("the file has %d bands, and the first was taken; choose another with gdal_translate -b", others)
	}
	return []int{0}, alpha
}

// restoreChannels leaves a cell missing only if all its channels had the no-data value.
func (p picture) restoreChannels(void float32) {
	for i := range p.channels[0] {
		if grid.IsVoid(p.channels[0][i]) && grid.IsVoid(p.channels[1][i]) && grid.IsVoid(p.channels[2][i]) {
			continue
		}
		for _, channel := range p.channels {
			if grid.IsVoid(channel[i]) && math.Abs(float64(void)) < hugeValue {
				channel[i] = void
			}
		}
	}
}

func (p *picture) lookUp(palette []int64, l *layout) error {
	if l.format != unsigned || l.bits > 16 || len(palette) != 3<<l.bits || slices.Max(palette) > math.MaxUint16 {
		return raster.Damaged("its palette does not fit its samples")
	}
	// Writers store 8-bit colours as they are, or times 256 or 257.
	p.fullScale = math.MaxUint16
	divisor := int64(1)
	for _, factor := range []int64{1, 256, 257} {
		if !slices.ContainsFunc(palette, func(c int64) bool { return c%factor != 0 || c/factor > math.MaxUint8 }) {
			p.fullScale = math.MaxUint8
			divisor = factor
		}
	}
	indices := p.channels[0]
	p.channels = [][]float32{indices, slices.Clone(indices), slices.Clone(indices)}
	for c, channel := range p.channels {
		for i, index := range channel {
			if !grid.IsVoid(index) {
				channel[i] = float32(palette[c<<l.bits+int(index)] / divisor)
			}
		}
	}
	return nil
}

func (p picture) hide(f *file, cover []float32, name string) {
	if !slices.ContainsFunc(cover, func(value float32) bool { return value > 0 }) {
		f.remark("the %s hides every cell, so it was ignored", name)
		return
	}
	for _, channel := range p.channels {
		for i, value := range cover {
			if value == 0 {
				channel[i] = raster.Missing
			}
		}
	}
}

// divide undoes the multiplication by alpha.
func (p picture) divide(alpha []float32, opaque float64) {
	for _, channel := range p.channels {
		for i, value := range alpha {
			if value > 0 && value < float32(opaque) {
				channel[i] = float32(min(math.Round(float64(channel[i])*opaque/float64(value)), p.fullScale))
			}
		}
	}
}

// isGrey reports whether the first channel can stand for the picture.
func (p picture) isGrey(f *file) bool {
	if len(p.channels) == 1 {
		return true
	}
	var tint, cells float64
	low := math.Inf(1)
	high := math.Inf(-1)
	redAlone := true
	for i, red := range p.channels[0] {
		green, blue := p.channels[1][i], p.channels[2][i]
		if spread := float64(max(red, green, blue)) - float64(min(red, green, blue)); !math.IsNaN(spread) {
			tint += spread
			cells++
			redAlone = redAlone && green == 0 && blue == 0
			low, high = min(low, float64(red)), max(high, float64(red))
		}
	}
	span := high - low
	if p.fullScale == math.MaxUint8 {
		span = p.fullScale
	}
	if cells == 0 || tint/cells <= maxTint*span {
		return true
	}
	if redAlone {
		f.remark("only the red channel holds anything, so it was taken as the height")
	}
	return redAlone
}
