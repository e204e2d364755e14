package export

import (
	"io"
	"slices"

	"github.com/gully/gully/internal/format/png"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
)

// mapImage is the pixels of one map, for all its tiles.
type mapImage struct {
	name   string
	source mapSource
	width  int
	pixels []byte
}

// imageOf paints a map, over the memory of the one before. The colour map and the splat map come from one slow pass,
// so the second is painted with the first and kept.
func (e *exporter) imageOf(name string) (_ *mapImage, err error) {
	for _, m := range []*mapImage{e.latest, e.splat} {
		if m != nil && m.name == name {
			return m, nil
		}
	}
	var reused []byte
	if e.latest != nil {
		reused = e.latest.pixels
	}
	if e.latest, err = e.blankImage(name, reused); err != nil {
		return nil, err
	}
	images := []*mapImage{e.latest}
	if name == colourMap && e.splat == nil && e.plan.hasColourAndSplat() {
		if e.splat, err = e.blankImage(splatMap, nil); err != nil {
			return nil, err
		}
		images = append(images, e.splat)
	}
	across, down := e.plan.axesOf(name)
	values := e.latest.source.values.sampled(across, down)
	return e.latest, values.each(e.ctx, across.samples, down.samples, func(y int, row []float32) {
		for _, m := range images {
			size := m.source.channels * m.source.depth
			n := values.channels
			for x := range m.width {
				m.source.paint(m.pixels[size*(y*m.width+x):][:size], row[n*x:][:n])
			}
		}
	})
}

// hasColourAndSplat reports whether both maps are wanted, on the same samples.
func (p *Plan) hasColourAndSplat() bool {
	return slices.Contains(p.Maps, colourMap) && slices.Contains(p.Maps, splatMap) && !p.engine.smallerSplat
}

// blankImage uses the given memory, if that is enough.
func (e *exporter) blankImage(name string, pixels []byte) (*mapImage, error) {
	source, err := e.sourceOf(name)
	if err != nil {
		return nil, err
	}
	across, down := e.plan.axesOf(name)
	size := source.channels * source.depth * across.samples * down.samples
	if cap(pixels) < size {
		pixels = make([]byte, size)
	}
	return &mapImage{name: name, source: source, width: across.samples, pixels: pixels[:size]}, nil
}

// encode writes a tile as a PNG: all channels if parts is 1, or else the 8-bit channel numbered part.
func (m *mapImage) encode(w io.Writer, t tile, part, parts int) error {
	channels, depth := m.source.channels, m.source.depth
	header := png.Header{Width: t.width, Height: t.height, Channels: channels / parts, Bytes: depth}
	return header.Encode(w, func(y int, row []byte) {
		from := m.pixels[channels*depth*((t.y+y)*m.width+t.x)+part:]
		if parts == 1 {
			copy(row, from)
			return
		}
		for i := range row {
			row[i] = from[i*parts]
		}
	})
}

func (e *exporter) writeMap(name string) error {
	files := e.plan.mapTiles(name)
	if e.plan.isFloatMap(name) {
		return e.writeFloats(name, files[0])
	}
	s, err := e.imageOf(name)
	if err != nil {
		return err
	}
	e.report(slices.Concat(files...), s.source.meaning)
	for part, tiles := range files {
		for _, t := range tiles {
			if err := e.add(t.path, func(w io.Writer) error { return s.encode(w, t, part, len(files)) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *exporter) writeFloats(name string, tiles []tile) error {
	p, err := e.sourceOf(name)
	if err != nil {
		return err
	}
	m := grid.Map{Width: e.plan.across.samples, Height: e.plan.down.samples}
	if m.Values, err = p.values.floats(e.ctx, e.plan.across, e.plan.down); err != nil {
		return err
	}
	e.report(tiles, p.unit)
	var options heightmap.Options
	if p.unit != metres {
		options.OtherUnit = p.unit
	}
	return e.writeGrid(m, tiles, options)
}
