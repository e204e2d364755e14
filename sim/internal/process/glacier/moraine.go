package glacier

import (
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/portable"
)

// layMoraines heaps some of a load along the edge of the ice that a snowline gives, and returns the rest. The
// latest ice also leaves a sheet of rubble behind its ridge, and both are still bare debris.
func (f *icefield) layMoraines(load int64, snowline float64, seed uint32, isLatest bool) (rest int64) {
	const moraineKey, tillShare = 0x304a1e, 0.25
	f.gather(snowline)
	depths, heaps := f.depths(), make([]float32, f.Len())
	edgeDepth := float32(float64(float64(f.inUnits(middlingThickness/10))*f.Quantum) + 1e-9)
	f.eachCell(func(cell, _, _ int) { heaps[cell] = portable.Saturate(depths[cell] / edgeDepth) })
	f.blur(heaps, max(f.width()/14, 0.6))
	height := f.inUnits(f.values["moraines"])
	line := float32((snowline - f.Datum) / f.Quantum)
	perFade := 1 / (f.inUnits(0.1) + 1)
	lumps := f.Wave(portable.Key(seed, moraineKey), max(f.width()/2, 2))
	f.eachCell(func(cell, x, y int) {
		edge := portable.Greatest(1-portable.Abs(float32(2.2*heaps[cell])-1), 0)
		low := portable.Ease(float32((line - float32(f.Heights[cell])) * perFade))
		gentle := portable.Ease(float32((0.5 - f.nodes[cell][fall]) * 3))
		ridge := float32(portable.Ease(edge) * gentle * (1 + float32(0.5*lumps.AtCell(x, y))))
		if isLatest {
			ridge += float32(tillShare * portable.Ease(float32(4*heaps[cell])))
		}
		heaps[cell] = height * ridge * low
	})
	before := slices.Clone(f.Heights)
	rest = f.lay(load, heaps, false)
	if debris := f.Floats(field.Debris); isLatest {
		f.eachCell(func(cell, _, _ int) { debris[cell] += float32(float64(f.Heights[cell]-before[cell]) * f.Quantum) })
	}
	return rest
}

// layTill spreads all of a load over a map that it cannot leave, most deeply in the valleys.
func (f *icefield) layTill(load int64) (rest int64) {
	var top int32
	for y := range f.Rows {
		for _, height := range f.Heights[f.Index(0, y):][:f.Columns] {
			top = max(top, height)
		}
	}
	weights := make([]float32, f.Len())
	f.eachCell(func(cell, _, _ int) {
		below := float32(top-f.Heights[cell])/(1<<16) + 1
		weights[cell] = below * below * below
	})
	return f.lay(load, weights, true)
}

// lay adds some units to each cell as far as the masks allow, and all in proportion if the load is not enough. With
// wholly they are only proportions. It returns what is left.
func (f *icefield) lay(load int64, units []float32, wholly bool) (rest int64) {
	ground := f.HostGround()
	var wanted float64
	for cell := range units {
		units[cell] *= ground.Freedom(cell)
		if f.Heights[cell] <= f.Sea {
			units[cell] = 0
		}
		wanted += float64(units[cell])
	}
	scale := float64(load) / max(wanted, 1e-9)
	if !wholly {
		scale = min(scale, 1)
	}
	var due float64 // what rounding and the lock have kept from the cells so far
	for cell, share := range units {
		if share == 0 {
			continue
		}
		due += float64(float64(share) * scale)
		laid := min(int64(due+0.999), load, 1<<28)
		if wholly {
			due -= float64(laid)
		} else {
			due = 0
		}
		if ground.HasLock() {
			_, above := ground.Room(cell, f.Heights[cell])
			laid = min(laid, int64(above))
		}
		f.Heights[cell] += int32(laid)
		load -= laid
	}
	return load
}
