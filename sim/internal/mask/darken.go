package mask

import "github.com/gully/gully/internal/portable"

// darkening is a ramp on a row of a measure.
type darkening struct {
	shades, values []float32
	prior          []float32 // the shades so far; empty for white
	// Each of the moves is added to the values, times its amount. Those that are not used are empty, and come last.
	moves   [4][]float32
	amounts [4]float32
	// A smooth step is black at the limit, and white 1/perWidth further on. A sharp one is grey at the limit, and white
	// above it if perWidth is above 0.
	limit, perWidth float32
}

func (d *darkening) value(x int) float32 {
	value := d.values[x]
	for i := range d.moves {
		if len(d.moves[i]) > 0 {
			value += float32(d.moves[i][x] * d.amounts[i])
		}
	}
	return value
}

func (d *darkening) set(x int, shade float32) {
	if len(d.prior) > 0 {
		shade = portable.Least(d.prior[x], shade)
	}
	d.shades[x] = shade
}

//gully:kernel interleave=2
func darkenSmoothly(d *darkening, x int) { d.set(x, portable.Ease((d.value(x)-d.limit)*d.perWidth)) }

//gully:kernel
func darkenSharply(d *darkening, x int) {
	value, shade := d.value(x), float32(1)
	if value == d.limit {
		shade = 0.5
	} else if value < d.limit == (d.perWidth > 0) {
		shade = 0
	}
	d.set(x, shade)
}
