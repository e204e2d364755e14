package water

import "github.com/gully/gully/sim/internal/terrain"

// hardRock is the rock that resists in a bed and its banks. The assembly reads it by name.
type hardRock struct {
	terrain.Rock
	heights, bedrock     []int32
	levels               []terrain.Levels
	shift, column, plain []float32
}

func newHardRock(g *terrain.Terrain) hardRock {
	if m := g.Masks; m != nil {
		return hardRock{g.Rock(), g.Heights, g.Bedrock, m.Levels, m.Shift, m.Column, m.Plain}
	}
	return hardRock{}
}

// rain adds a step's masked rain to the land.
func (s *cpuBackend) rain(r *rules) {
	g := s.terrain
	g.SumRows(func(row int) int64 {
		water, heights := g.Water[row:][:g.Columns], g.Heights[row:][:g.Columns]
		for x, levels := range g.Masks.Levels[row:][:g.Columns] {
			if heights[x] > r.sea {
				water[x] += float32(r.maskedRain * terrain.Share(levels.Rain))
			}
		}
		return 0
	})
}

// limitBanks cuts what slides across a run of faces down to what hard rock and the lock allow.
func (s *cpuBackend) limitBanks(slid []int32, first, across int) {
	g := s.terrain
	done := g.VectorCells(len(slid))
	if done > 0 && g.IsHard() {
		limitBanksAVX2(&s.rock, &slid[0], first, across, done)
	}
	for n := done; g.IsHard() && n < len(slid); n++ {
		soft := slid[n]
		donor := first + n
		receiver := first + n + across
		if soft == 0 {
			continue
		} else if soft < 0 {
			donor, receiver = receiver, donor
		}
		erodibility := s.rock.Erodibility(g.Masks, donor, g.Heights[donor],
			float32(g.Heights[donor]-g.Heights[receiver]))
		slid[n] = g.LimitToRock(donor, soft, int32(float32(soft)*erodibility))
	}
	if g.HasLock() {
		g.Restrain(slid, first, across)
	}
}

// limitBed takes back the part of a row's exchange with its load that hard rock and the lock do not allow, given its
// heights before that.
func (s *cpuBackend) limitBed(r *rules, c *cellRow, oldHeights []int32, row int) {
	g := s.terrain
	done := 0
	if n := g.VectorCells(len(oldHeights)); n > 0 && !g.HasLock() {
		limitBedAVX2(r, &s.rock, c, &oldHeights[0], row, n)
		done = n
	}
	for i := done; i < len(oldHeights); i++ {
		height := oldHeights[i]
		if height <= r.sea {
			continue
		}
		asked := height - c.height[i]
		dither := r.maskDither
		if asked == 0 || asked < 0 && !g.HasLock() {
			continue
		} else if asked < 0 {
			dither = -dither
		}
		taken := terrain.ClampToAsked(int32(g.Allow(&s.rock.Rock, row+i, height, float32(asked), 0, 1)+dither), asked)
		c.height[i] = height - taken
		c.load[i] += taken - asked
	}
}
