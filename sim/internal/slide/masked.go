package slide

import (
	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// level is added to the squares of gradients in slices, so that their ratio exists where the ground follows a bed.
const level = 1e-6

// hardRock is what a pass over hard rock reads. The assembly reads it by name.
type hardRock struct {
	terrain.Rock
	heights, bedrock []int32
	levels           []terrain.Levels
	shift, column    []float32
	beds, runs       []float32 // nil without strata
}

// profile sets each cell's place in the column of rock, and the integral of the erodibility up to there.
//
// A slope through beds is stable where the gradient of that integral is below the talus angle's. The integral is smooth
// where the ground has ledges, so a cliff's place between two cells is kept, and it does not snap to the grid.
func (rock *hardRock) profile(m *terrain.Masks, from, to int) {
	for cell := from; cell < to; cell++ {
		bed := rock.Bed(m, cell, rock.heights[cell])
		rock.beds[cell], rock.runs[cell] = bed, float32(bed*rock.Mean)+m.Excess(bed)
	}
}

func squareOf(values []float32, from, across, along int) float32 {
	to := from + across
	drop := values[from] - values[to]
	tilt := float32((values[from+along] - values[from-along] + (values[to+along] - values[to-along])) * 0.25)
	return float32(drop*drop) + float32(tilt*tilt) + level
}

// resist lowers what faces found, where the higher cell has less sediment than that, to what its rock gives.
func (r *rules) resist(moved []int32, rock *hardRock, g *terrain.State, first, across, along int) {
	for n, soft := range moved {
		if soft == 0 {
			continue
		}
		donor := first + n
		if soft < 0 {
			donor += across
		}
		drop, square := gradient(g.Heights, first+n, across, along)
		erodibility := rock.Yielding(g.Masks, donor)
		if rock.beds != nil {
			ofRuns := squareOf(rock.runs, first+n, across, along)
			ratio := ofRuns * portable.Rsqrt(ofRuns*squareOf(rock.beds, first+n, across, along))
			erodibility *= portable.Clamp(ratio, terrain.LeastErodibility, 1)
		}
		easing := portable.Greatest(erodibility, r.sheerest)
		var share float32
		if square *= easing * easing; r.creep == 1 {
			share = r.creepShare(float32(square)) * erodibility
		} else {
			share = r.talusShare(float32(square))
		}
		moved[n] = g.Shed(donor, soft, int32(r.rate*drop*share))
	}
}

// spareRock lowers what faces found to the higher cell's sediment.
func spareRock(moved []int32, g *terrain.State, first, across int) {
	for n, soft := range moved {
		if soft > 0 {
			moved[n] = g.Shed(first+n, soft, 0)
		} else if soft < 0 {
			moved[n] = g.Shed(first+n+across, soft, 0)
		}
	}
}
