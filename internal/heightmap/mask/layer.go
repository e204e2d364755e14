package mask

import (
	"cmp"
	"math"

	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/grid"
)

// Layer is a mask image as it is stored: samples, and what a painting program keeps beside them.
type Layer struct {
	*raster.Raster
	Opacity []float32 // from 0 to 1; nil if it has no transparency
	Paint   Paint
}

type Paint int

const (
	Grey     Paint = iota
	Red            // the other channels are blank
	Coloured       // any other colour
)

func paintOf(isTinted, hasGreenOrBlue bool) Paint {
	switch {
	case !isTinted:
		return Grey
	case hasGreenOrBlue:
		return Coloured
	}
	return Red
}

// TakePicture sets the values from the red channel of the raster's picture, and the opacity if it has any transparency.
func (l *Layer) TakePicture() {
	p := l.Picture
	s := p.Channels()
	l.Paint = paintOf(s.IsTinted, s.HasGreenOrBlue)
	l.Values = make([]float32, p.Width*p.Height)
	if s.Translucent > 0 || s.Visible < int64(len(l.Values)) {
		l.Opacity = make([]float32, len(l.Values))
	}
	p.EachRow(func(row []raster.Pixel, first int) {
		for x, c := range row {
			l.Values[first+x] = float32(c[0])
			if l.Opacity != nil {
				l.Opacity[first+x] = float32(c[3]) / float32(p.White)
			}
		}
	})
}

// TakeChannels is TakePicture for channels that are stored apart.
func (l *Layer) TakeChannels(channels [][]float32) {
	l.Values = channels[0]
	var tint, count float64
	hasGreenOrBlue := false
	for i, red := range l.Values {
		if !grid.IsHeight(red) || l.Opacity != nil && l.Opacity[i] == 0 {
			continue
		}
		low, high := red, red
		for _, other := range channels[1:] {
			low, high = min(low, other[i]), max(high, other[i])
			hasGreenOrBlue = hasGreenOrBlue || other[i] != 0
		}
		tint += float64(high - low)
		count++
	}
	l.Paint = paintOf(tint*math.MaxUint8 > raster.MaxTint*count*cmp.Or(l.FullScale, 1), hasGreenOrBlue)
}
