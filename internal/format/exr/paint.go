package exr

import (
	"io"
	"slices"
)

// Paint is a picture with transparency.
type Paint struct {
	Width, Height int
	Channels      [][]float32 // grey, or red, green and blue; not multiplied by the alpha, as OpenEXR stores them
	Alpha         []float32   // from 0 to 1
}

// ReadPaint returns the layer that [Read] takes the heights from, in any colours. It returns nil if that has no alpha.
func ReadPaint(file *io.SectionReader) (*Paint, error) {
	chosen, _, err := choose(file)
	if err != nil {
		return nil, err
	}
	p := chosen.part
	layer, _ := splitName(chosen.height().name)
	alpha := slices.IndexFunc(p.channels, func(c channel) bool {
		its, base := splitName(c.name)
		return its == layer && base == "a"
	})
	if alpha < 0 || slices.Contains(chosen.channels, alpha) {
		return nil, nil
	}
	chosen.channels = append(slices.Clip(chosen.channels), alpha)
	chunks, err := chosen.findChunks(file)
	if err != nil {
		return nil, err
	}
	var planes [][]float32
	for _, index := range chosen.channels {
		values := make([]float32, p.data.Dx()*p.data.Dy())
		if _, err := decode(file, source{part: p, channels: []int{index}}, chunks, values); err != nil {
			return nil, err
		}
		planes = append(planes, values)
	}
	last := len(planes) - 1
	paint := &Paint{Width: p.data.Dx(), Height: p.data.Dy(), Channels: planes[:last], Alpha: planes[last]}
	paint.unpremultiply()
	return paint, nil
}

func (p *Paint) unpremultiply() {
	for i, alpha := range p.Alpha {
		switch {
		case alpha >= 1:
			p.Alpha[i] = 1
		case alpha > 0:
			for _, channel := range p.Channels {
				// Some programs leave the colour as it is, which would come out brighter than white.
				channel[i] = min(channel[i]/alpha, max(channel[i], 1))
			}
		default:
			p.Alpha[i] = 0
		}
	}
}
