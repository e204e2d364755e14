package export

import (
	"io"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
)

// sheet is the pixels of one map, for all its tiles.
type sheet struct {
	picture
	name   string
	width  int
	pixels []byte
}

// sheetOf keeps only the latest in memory. The colours bring the weights along, as both come from one slow pass.
func (j *job) sheetOf(name string) (*sheet, error) {
	for _, s := range []*sheet{j.sheet, j.weights} {
		if s != nil && s.name == name {
			return s, nil
		}
	}
	var spare []byte
	if j.sheet != nil {
		spare = j.sheet.pixels
	}
	var err error
	if j.sheet, err = j.blankSheet(name, spare); err != nil {
		return nil, err
	}
	sheets := []*sheet{j.sheet}
	if name == colourMap && j.weights == nil && j.paintsBoth() {
		if j.weights, err = j.blankSheet(splatMap, nil); err != nil {
			return nil, err
		}
		sheets = append(sheets, j.weights)
	}
	across, down := j.axesOf(name)
	return j.sheet, j.sheet.sampled(across, down).each(j.ctx, across.samples, down.samples, func(y int, row []float32) {
		for _, s := range sheets {
			size, n := s.channels*s.depth, s.field.channels
			for x := range s.width {
				s.paint(s.pixels[size*(y*s.width+x):][:size], row[n*x:][:n])
			}
		}
	})
}

// paintsBoth reports whether there are colours and weights, on the same samples.
func (p *Plan) paintsBoth() bool {
	return slices.Contains(p.Maps, colourMap) && slices.Contains(p.Maps, splatMap) && !p.engine.evenSplat
}

// blankSheet uses spare memory, if there is enough.
func (j *job) blankSheet(name string, spare []byte) (*sheet, error) {
	p, err := j.pictureOf(name)
	if err != nil {
		return nil, err
	}
	across, down := j.axesOf(name)
	size := p.channels * p.depth * across.samples * down.samples
	if cap(spare) < size {
		spare = make([]byte, size)
	}
	return &sheet{picture: p, name: name, width: across.samples, pixels: spare[:size]}, nil
}

// encode writes a tile as a PNG: whole if parts is 1, and else one of its 8-bit channels.
func (s *sheet) encode(w io.Writer, t tile, part, parts int) error {
	return heightmap.PNG{Width: t.width, Height: t.height, Channels: s.channels / parts, Bytes: s.depth}.Encode(w, func(y int, row []byte) {
		from := s.pixels[s.channels*s.depth*((t.y+y)*s.width+t.x)+part:]
		if parts == 1 {
			copy(row, from)
			return
		}
		for i := range row {
			row[i] = from[i*parts]
		}
	})
}

func (j *job) writeMap(name string) error {
	files := j.mapTiles(name)
	if j.holdsUnits(name) {
		return j.writeFloats(name, files[0])
	}
	s, err := j.sheetOf(name)
	if err != nil {
		return err
	}
	j.describe(slices.Concat(files...), s.meaning)
	for part, tiles := range files {
		for _, t := range tiles {
			if err := j.add(t.path, func(w io.Writer) error { return s.encode(w, t, part, len(files)) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *job) writeFloats(name string, tiles []tile) error {
	p, err := j.pictureOf(name)
	if err != nil {
		return err
	}
	m := grid.Map{Width: j.across.samples, Height: j.down.samples}
	if m.Values, err = p.floats(j.ctx, j.across, j.down); err != nil {
		return err
	}
	j.describe(tiles, p.unit)
	var options heightmap.Options
	if !isLayer(name) {
		options.OtherUnit = p.unit
	}
	return j.writeGrid(m, tiles, options)
}
