package filter

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
)

const (
	// thinnestRiser is its share of the slope at full sharpness.
	thinnestRiser = 0.06
	// riserCells is the least width of a riser, below which it would show the grid.
	riserCells = 2.4
	// Beds fade out between these widths on the ground, in cells.
	faintBed, clearBed = 1.5, 4
	// goldenAngle, in degrees, keeps the patterns of neighbouring beds apart. They repeat after patternCount beds.
	goldenAngle, patternCount = 137.5, 144
)

// beds are the steps of a terrace. They are counted from the one at the datum, so that a float32 has bits to spare.
type beds struct {
	key                 uint32  // a bed's number is added to it
	base, step, perStep float32 // metres; bed 0 begins near base
	unevenness          float32 // the most steps by which a tread is off its place
	sharpness, scree    float32
	patterns            [patternCount]pattern
}

// pattern mixes two kinds of noise, so that each bed has its own.
type pattern struct{ cos, sin float32 }

func newBeds(key uint32, values param.Values, datum float64) *beds {
	const furthest = 0.42 // steps, so that no bed vanishes
	step, base := values["step"], values["offset"]-datum
	first := math.Floor(-base / step)
	b := &beds{
		key:  portable.Hash(portable.Key(key)) + uint32(int64(first)),
		base: float32(base + float64(first*step)), step: float32(step), perStep: float32(1 / step),
		unevenness: float32(furthest * values["uneven"]),
		sharpness:  float32(values["sharpness"]), scree: float32(values["scree"]),
	}
	for n := range b.patterns {
		sin, cos := portable.SinCos(math.Mod((first+float64(n))*goldenAngle, 360))
		b.patterns[n] = pattern{float32(cos), float32(sin)}
	}
	return b
}

// bed is the ground between two treads, as seen from a height in it.
type bed struct {
	below, above float32 // metres to the treads
	pattern
}

// treadShift is how many steps the tread at the foot of a bed is above its place.
func (b *beds) treadShift(number int32) float32 {
	random := portable.Hash(portable.Hash(portable.Hash(b.key + uint32(number))))
	return float32(b.unevenness * (float32(float32(random>>8)*(1.0/(1<<23))) - 1))
}

func (b *beds) bedAt(height float32) bed {
	place := float32((height - b.base) * b.perStep)
	// No tread is half a step off its place, so the nearest one bounds the bed.
	nearest := portable.Floor(place + 0.5)
	number, offset := int32(nearest), place-nearest
	toNearest := b.treadShift(number) - offset
	other, way := number+1, float32(1)
	if toNearest > 0 {
		number--
		other, way = number, -1
	}
	toOther := way + b.treadShift(other) - offset
	return bed{
		float32(-portable.Least(toNearest, toOther) * b.step), float32(portable.Greatest(toNearest, toOther) * b.step),
		b.patterns[(number%patternCount+patternCount)%patternCount],
	}
}

// spot is what a cell's step depends on.
type spot struct {
	grain float32 // metres: the relief that is too fine for an edge to follow
	fall  float32 // metres from cell to cell
	sway  float32 // metres up or down the slope, by which an edge can stray there
	u, v  float32 // noise
}

// rise is how many metres terracing adds to a cell in a bed.
func (b *beds) rise(in bed, at spot) float32 {
	thickness := in.below + in.above
	up, perCell, sway := in.below/thickness, at.fall/thickness, at.sway/thickness
	weakness := portable.Ease(float32(at.v*in.cos)-float32(at.u*in.sin)) * portable.Least(sway+sway, 1)
	sharpness := float32(b.sharpness * (1 - float32(0.9*weakness)))
	flatness := float32(sharpness * (2 - sharpness))

	width := portable.Clamp(portable.Mix(1, thinnestRiser, flatness), portable.Least(float32(riserCells*perCell), 1), 1)
	stray := float32((float32(at.u*in.cos) + float32(at.v*in.sin)) * 3 * sway)
	foot := float32((1 - width) * (0.5 + 0.5*stray/portable.Sqrt(1+float32(stray*stray))))
	wall := portable.Ease((up - foot) / width)
	toLip := portable.Least(up/(foot+width), 1)
	stepped := portable.Mix(wall, portable.Ease(float32(toLip*toLip)), b.scree)

	shown := portable.Ease((1/portable.Greatest(perCell, 1e-9) - faintBed) / (clearBed - faintBed))
	return float32(shown * flatness * (float32((stepped-up)*thickness) - float32(at.grain*sharpness)))
}
