package slide

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// tinySquare is added to the squares of gradients in slices, so that their ratio exists where the ground follows a
	// bed.
	tinySquare = 1e-6
	hardestBed = 1 / terrain.LeastErodibility
)

// hardRock is what loadRow reads. The assembly reads it by name.
type hardRock struct {
	terrain.Rock
	bedrock       []int32
	levels        []terrain.Levels
	shift, column []float32
}

// loadRow fills in a row, which begins at the cell first, from its heights.
//
// beds is each cell's place in the column of rock, and integrals the integral of the erodibility up to there. A slope
// through beds is stable where the gradient of that integral is below the talus angle's. The integral is smooth where
// the ground has ledges, so a cliff keeps its place between two cells and does not snap to the grid.
func (rock *hardRock) loadRow(m *terrain.Masks, cells *row, first, count int) {
	for x, height := range cells.heights[:count] {
		cell := first + x
		cells.spare[x] = 0
		if rock.bedrock[cell] != terrain.Held {
			cells.spare[x] = float32((height - rock.bedrock[cell]) >> 2)
		}
		if cells.hardness != nil {
			cells.hardness[x] = float32(float32(rock.levels[cell].Hardness)*rock.Hardening) + 1
		}
		if cells.beds != nil {
			bed := rock.Bed(m, cell, height)
			cells.beds[x] = bed
			cells.integrals[x] = float32(bed*rock.Mean) + m.Excess(bed)
		}
	}
}

// rockFaces is faces for ground whose rock gives less than its sediment.
func (r *rules) rockFaces(f *window) {
	for x := range f.west {
		drops, squares := gradients(f.above.heights, f.here.heights, f.below.heights, x)
		if portable.Greatest(squares[0], squares[1]) <= r.resting {
			f.west[x], f.north[x] = 0, 0
			continue
		}
		hardness := [2]float32{1, 1}
		if f.here.beds != nil {
			_, ofBeds := gradients(f.above.beds, f.here.beds, f.below.beds, x)
			_, ofIntegrals := gradients(f.above.integrals, f.here.integrals, f.below.integrals, x)
			for i := range hardness {
				hardness[i] = portable.Clamp(portable.Sqrt((ofBeds[i]+tinySquare)/(ofIntegrals[i]+tinySquare)),
					1, hardestBed)
			}
		}
		if plain := f.here.plain; plain != nil {
			hardness[0] = fadeBeds(hardness[0], plain[x], plain[x+1])
			hardness[1] = fadeBeds(hardness[1], f.above.plain[x+1], plain[x+1])
		}
		f.west[x] = r.rockFace(drops[0], squares[0], hardness[0], &f.here, x, &f.here, x+1)
		f.north[x] = r.rockFace(drops[1], squares[1], hardness[1], &f.above, x+1, &f.here, x+1)
	}
}

// fadeBeds is the hardness that the strata's mask leaves the face between two cells.
// As in other processes, it is the inverse of that which fades evenly.
func fadeBeds(hardness, plain, otherPlain float32) float32 {
	return hardness / terrain.Mix(1, hardness, float32((plain+otherPlain)*0.5))
}

// rockFace moves what soft ground would, as far as the higher cell has sediment, and at least what its rock gives.
func (r *rules) rockFace(drop, square, hardness float32, from *row, fromX int, to *row, toX int) int32 {
	donor, x := from, fromX
	sign := int32(1)
	if drop < 0 {
		donor, x = to, toX
		sign = -1
		drop = -drop
	}
	if donor.hardness != nil {
		hardness *= donor.hardness[x]
	}
	full := r.rate * drop
	capped := portable.Least(hardness, r.maxHardness)
	var soft, hard float32
	if r.creep == 1 {
		nearness := float32(square * r.perCritical)
		soft = full / portable.Greatest(1-nearness, r.slack)
		hard = full / (portable.Greatest(1-nearness/(capped*capped), r.slack) * hardness)
	} else {
		standing := r.standing(square)
		soft = full * (1 - standing)
		if r.loose == 0 {
			hard = full * (1 - float32(standing*capped))
		}
	}
	return sign * int32(portable.Greatest(portable.Least(soft, portable.Greatest(hard, donor.spare[x])), 0))
}
