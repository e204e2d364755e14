package mask

import "github.com/gully/gully/internal/portable"

// painted puts a mask's strokes on its shades.
func (p *Plan) painted(name string, white *Node) *Node {
	strokes := p.strokesOn(name)
	if len(strokes) == 0 {
		return white
	}
	coat := cached(p.Evaluator, addressesOf(strokes), func() (coat [3]packed, bytes int) {
		coat = p.packPaint(p.Coats.Cells(name))
		coat[0].sources = strokes
		return coat, 3 * len(coat[0].levels)
	})
	if coat[0].levels == nil {
		return white
	}
	layer := func(n int) *Node { return p.stretch(coat[n].sheet(), straight) }
	return p.Derive(func(out []float32, in [][]float32) {
		applyPaintRow(&painting{out, in[0], in[1], in[2], in[3]}, 0, len(out))
	}, white, layer(0), layer(1), layer(2))
}

// painting is a row of a mask, and the three shades that its paint is packed in.
type painting struct{ out, white, added, low, high []float32 }

//gully:kernel
func applyPaint(p *painting, x int) {
	added := float32((p.added[x] - noneAdded/255.0) * (255.0 / noneAdded))
	p.out[x] = portable.Clamp(p.white[x]+added, p.low[x], p.high[x])
}

// UncoveringSuffix follows a material's name, for the paint that brings it to the top.
const UncoveringSuffix = " uncovered"

// Uncovering is how far paint has brought a material out from under those above it, from 0 to 1. Paint on another takes
// that back, so they add up to 1 at most. It is nil for one without any strokes.
func (p *Plan) Uncovering(material string) *Node {
	if len(p.strokesOn(material)) == 0 {
		return nil
	}
	type uncovering fingerprint
	name := material + UncoveringSuffix
	strokes := p.strokesOn(name)
	p.prints.sources = append(p.prints.sources, strokes)
	shares := p.kept(uncovering(addressesOf(strokes)), func() packed {
		white := p.newMap()
		p.Paint(name, white)
		return p.pack(white)
	})
	return p.stretch(shares.sheet(), straight)
}

// noneAdded is the level of paint that adds nothing. Level 0 takes all the white away.
const noneAdded = 127

// packPaint returns what is added, and the two bounds.
func (b *Builder) packPaint(cells []CellPaint) (coat [3]packed) {
	if cells == nil {
		return coat
	}
	for n := range coat {
		coat[n] = packed{width: b.Width, height: b.Height, levels: make([]uint8, len(cells))}
	}
	b.eachPart(func(from, to int) {
		packCellPaintRow(&paintPacking{cells, coat[0].levels, coat[1].levels, coat[2].levels}, from, to)
	})
	return coat
}

type paintPacking struct {
	cells            []CellPaint
	added, low, high []uint8
}

//gully:kernel interleave=2 unchecked
func packCellPaint(p *paintPacking, i int) {
	c := p.cells[i]
	p.added[i] = uint8(float32((portable.Clamp(c.Added, -1, 1)+1)*noneAdded) + 0.5)
	p.low[i], p.high[i] = uint8(float32(c.Low*255)+0.5), uint8(float32(c.High*255)+0.5)
}
