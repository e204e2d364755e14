package mask

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	bedsInColumn = 32                           // soft beds with their caps; then the column repeats
	hardestCap   = 1 / terrain.LeastErodibility // times a soft bed, at full contrast
	// Beds thicker than wholeBed cell widths have their full contrast. At lostBed they have merged into one rock.
	wholeBed, lostBed = 1.0 / 4, 1.0 / 16
	// fullWarp is the share of the relief between the swells and the basins, at a warp of 1.
	fullWarp = 0.5
	// strataKey sets the strata's random numbers apart from others of the same seed.
	strataKey = 0x57a7a
)

var warpNoise = param.Values{"frequency": 1.5, "octaves": 4, "gain": 0.4, "lacunarity": 2.1}

// Thickness is that of a soft bed with its cap, in metres.
func (b *Builder) Thickness(values param.Values) float64 {
	if thickness, ok := values["thickness"]; ok {
		return thickness
	}
	return b.reliefOrLeast() / values["ledges"]
}

// Strata works out the beds, or returns nil if there are none.
func (b *Builder) Strata(values param.Values) *terrain.Strata {
	if values["contrast"] == 0 {
		return nil
	}
	thickness := b.Thickness(values)
	s := &terrain.Strata{
		Period: bedsInColumn * thickness, Shift: b.shift(values), Erodibility: column(b.Seed, values["contrast"]),
	}
	var mean float64
	for _, erodibility := range s.Erodibility {
		mean += erodibility / terrain.ColumnSlices
	}
	shown := min(max((thickness/b.CellSize-lostBed)/(wholeBed-lostBed), 0), 1)
	for i, erodibility := range s.Erodibility {
		s.Erodibility[i] = mean + float64(shown*(erodibility-mean))
	}
	return s
}

// column is the erodibility of the beds, from the bottom up.
func column(seed uint32, contrast float64) (slices [terrain.ColumnSlices]float64) {
	random := func(bed int, trait uint32, low, high float64) float64 {
		return low + float64((high-low)*(float64(portable.Key(seed, strataKey, uint32(bed), trait))/(1<<32)))
	}
	var tops [bedsInColumn + 1]float64
	for bed := range bedsInColumn {
		tops[bed+1] = tops[bed] + random(bed, 0, 0.5, 1.5)
	}
	slice := func(height float64) int { return int(height / tops[bedsInColumn] * terrain.ColumnSlices) }
	for bed := range bedsInColumn {
		from, to := slice(tops[bed]), slice(tops[bed+1])
		capFrom := to - int(float64(to-from)*random(bed, 1, 0.3, 0.48))
		hardness := 1 + float64(contrast*(hardestCap-1)*random(bed, 2, 0.65, 1))
		for i := from; i < to; i++ {
			slices[i] = 1
			if i >= capFrom {
				slices[i] = 1 / hardness
			}
		}
	}
	return slices
}

// shift gives how far the beds are raised in each row, in metres. A tilt cannot wrap, so it is then left out.
func (b *Builder) shift(values param.Values) func(row []float32, y int) {
	var warps *noise.Grid
	if warp := values["warp"] * fullWarp * b.reliefOrLeast(); warp > 0 {
		warps = noise.New(warpNoise, portable.Key(b.Seed, strataKey), b.Aspect,
			b.Wrap).On(b.Width, b.Height, -warp/2, warp/2)
	}
	sin, cos := portable.SinCos(values["tilt"])
	east, north := portable.SinCos(values["bearing"])
	dip := sin / cos * b.CellSize
	if b.Wrap {
		dip = 0
	}
	across := make([]float64, b.Width)
	for x := range across {
		across[x] = (float64(x) - float64(b.Width-1)/2) * east * dip
	}
	return func(row []float32, y int) {
		clear(row)
		if warps != nil {
			warps.Row(row, y)
		}
		down := float64((float64(y) - float64(b.Height-1)/2) * north * dip)
		for x, fall := range across {
			row[x] += float32(down - fall)
		}
	}
}
