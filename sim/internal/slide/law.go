package slide

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// tinySquare is added to the squares of gradients in slices, so that their ratio exists where the ground follows a
	// bed.
	tinySquare = 1e-6
	hardestBed = 1 / terrain.LeastErodibility
)

// kind is which law a pass follows. The functions here take it as an argument, so that a kernel can fix it.
type kind int32

const (
	talusKind kind = iota
	looseKind      // talus of the sediment alone
	creepKind
)

// Law is what a pass does.
//
// What moves through a face, to the east or the south, is rounded once, so that one cell gains just what the other
// loses.
type Law struct {
	kind        kind
	rate        float32
	talus       float32 // the stable difference between neighbours, in units of height
	resting     float32 // the square of a gradient at which surely nothing moves
	perCritical float32 // from the square of a gradient to u²
	slack       float32 // the least of 1 - u²
	maxHardness float32 // the hardness at which rock stands as steeply as it can
	lift        int32   // units that the land rises
}

// mayMove is false if surely nothing crosses either face.
func (l *Law) mayMove(p pair) bool { return portable.Greatest(p[0].square, p[1].square) > l.resting }

// standing is the share of each gradient that talus leaves alone. It is above 1 on stable ground.
func (l *Law) standing(p pair) [2]float32 {
	first, second := portable.Sqrt(p[0].square+1), portable.Sqrt(p[1].square+1)
	return [2]float32{l.talus / first, l.talus / second}
}

// soft is what crosses the faces where bedrock gives as sediment does.
func (l *Law) soft(k kind, p pair) (moved [2]int32) {
	if k == creepKind {
		for i, s := range p {
			moved[i] = int32(l.rate * s.drop / portable.Greatest(1-float32(s.square*l.perCritical), l.slack))
		}
		return moved
	}
	for i, standing := range l.standing(p) {
		moved[i] = int32(l.rate * p[i].drop * portable.Greatest(1-standing, 0))
	}
	return moved
}

// rock is what a face has to wear.
type rock struct {
	hardness float32
	capped   float32 // no more than maxHardness
	spare    float32 // the sediment that it may take from its higher cell
}

func (l *Law) rockOf(hardness, spare float32) rock {
	return rock{hardness, portable.Least(hardness, l.maxHardness), spare}
}

// rocky moves what soft ground would, as far as there is sediment to spare, and at least what the rock gives.
func (l *Law) rocky(k kind, p pair, rocks [2]rock) (moved [2]int32) {
	var amounts [2]float32
	if k == creepKind {
		amounts = l.rockyCreep(p, rocks)
	} else {
		amounts = l.rockyTalus(k, p, rocks)
	}
	for i, s := range p {
		moved[i] = int32(withSignOf(s.drop, amounts[i]))
	}
	return moved
}

// withSignOf takes an amount whose own sign is clear.
func withSignOf(drop, amount float32) float32 {
	return math.Float32frombits(math.Float32bits(amount) | math.Float32bits(drop)&(1<<31))
}

func (l *Law) rockyTalus(k kind, p pair, rocks [2]rock) (amounts [2]float32) {
	for i, standing := range l.standing(p) {
		full, given := l.rate*portable.Abs(p[i].drop), rocks[i].spare
		if k == talusKind {
			given = portable.Greatest(full*(1-float32(standing*rocks[i].capped)), given)
		}
		amounts[i] = portable.Greatest(portable.Least(full*(1-standing), given), 0)
	}
	return amounts
}

// rockyCreep begins with the quotients that others wait for.
func (l *Law) rockyCreep(p pair, rocks [2]rock) (amounts [2]float32) {
	var nearness, ofRock, full, soft [2]float32
	for i, r := range rocks {
		nearness[i] = float32(p[i].square * l.perCritical)
		ofRock[i] = nearness[i] / (r.capped * r.capped)
	}
	for i, s := range p {
		full[i] = l.rate * portable.Abs(s.drop)
		soft[i] = full[i] / portable.Greatest(1-nearness[i], l.slack)
	}
	for i, r := range rocks {
		hard := full[i] / (portable.Greatest(1-ofRock[i], l.slack) * r.hardness)
		amounts[i] = portable.Least(soft[i], portable.Greatest(hard, r.spare))
	}
	return amounts
}

// spareOf is the sediment that one face may take from a cell.
func spareOf(height, bedrock int32) float32 {
	var spare float32
	if bedrock > terrain.Held {
		spare = float32((height - bedrock) >> 2)
	}
	return spare
}

// maskHardness is how many times harder the hardness mask makes a cell.
func maskHardness(g *terrain.Ground, cell int) float32 {
	return float32(float32(g.Levels.At[cell].Hardness)*g.Hardening) + 1
}

// integralAt is the integral of the erodibility up to a place in the column of rock.
//
// A slope through beds is stable where the gradient of that integral is below the talus angle's. The integral is smooth
// where the ground has ledges, so a cliff keeps its place between two cells and does not snap to the grid.
func integralAt(g *terrain.Ground, slice int32, bed float32) float32 {
	return float32(bed*g.Mean) + g.ExcessIn(slice, bed)
}

// bedRatios are the hardness of faces, from the slopes of the places in the column and of their integrals. Rounding may
// take them beyond that of any bed.
func bedRatios(beds, integrals pair) [2]float32 {
	first := (beds[0].square + tinySquare) / (integrals[0].square + tinySquare)
	second := (beds[1].square + tinySquare) / (integrals[1].square + tinySquare)
	return [2]float32{portable.Sqrt(first), portable.Sqrt(second)}
}

// bedHardness is what the strata make of the ratios of two faces. Under their mask, it is the inverse of the hardness
// that fades evenly, as in other processes.
func bedHardness(g *terrain.Ground, ratios [2]float32, faces [2]face) (hardness [2]float32) {
	for i, ratio := range ratios {
		hardness[i] = portable.Clamp(ratio, 1, hardestBed)
	}
	if g.HasPlainRock() {
		for i, f := range faces {
			hardness[i] /= portable.Mix(1, hardness[i], float32((g.Plain.At[f.a]+g.Plain.At[f.b])*0.5))
		}
	}
	return hardness
}

// settle returns a cell's new height, and what it passes to the sea.
func (l *Law) settle(height, gain, sea int32) (next, toSea int32) {
	if height > sea {
		return height + gain + l.lift, 0
	}
	return height, gain
}
