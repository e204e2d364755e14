package control

import (
	"math"

	"github.com/gully/gully/sim"
)

// scale maps a slider's travel, from 0 to 1, to round values.
type scale struct {
	min, max   float64
	log, whole bool
	zero       bool // whether the left end is 0, which a logarithmic scale never reaches
}

// zeroTravel is where min lies on a scale that has a zero.
const zeroTravel = 0.04

func scaleOf(p sim.Param) scale {
	if p.SliderMin == p.SliderMax {
		return scale{min: p.Min, max: p.Max, log: p.Log, whole: p.Whole}
	}
	return scale{min: p.SliderMin, max: p.SliderMax, log: p.Log, whole: p.Whole, zero: p.Log && p.Min == 0}
}

// step is the distance between the values of a linear scale.
func (s scale) step() float64 { return math.Pow(10, math.Floor(math.Log10((s.max-s.min)/50))) }

func (s scale) value(travel float64) (value float64) {
	if s.zero {
		if travel < zeroTravel/2 {
			return 0
		}
		travel = (travel - zeroTravel) / (1 - zeroTravel)
	}
	if s.log {
		value = significant(s.min*math.Pow(s.max/s.min, travel), 2)
	} else {
		step := s.step()
		value = significant(step*math.Round((s.min+travel*(s.max-s.min))/step), 10)
	}
	if s.whole {
		value = math.Round(value)
	}
	return min(max(value, s.min), s.max) + 0 // + 0 turns -0 into 0
}

func (s scale) travel(value float64) float64 {
	if s.zero && value == 0 {
		return 0
	}
	value = min(max(value, s.min), s.max)
	switch {
	case s.zero:
		return zeroTravel + (1-zeroTravel)*math.Log(value/s.min)/math.Log(s.max/s.min)
	case s.log:
		return math.Log(value/s.min) / math.Log(s.max/s.min)
	}
	return (value - s.min) / (s.max - s.min)
}

// spanning is a linear scale with round ends that covers low to high.
func spanning(low, high float64) scale {
	s := scale{min: low, max: max(high, low+0.01, low+1e-4*math.Abs(low))} // a plain has no span of its own
	step := s.step()
	return scale{min: significant(step*math.Floor(s.min/step), 10), max: significant(step*math.Ceil(s.max/step), 10)}
}

// next is the nearest other value that the slider has, up if direction is 1 and down if it is -1.
func (s scale) next(from, direction float64) float64 {
	for travel := s.travel(from); travel >= 0 && travel <= 1; travel += direction / 4096 {
		if value := s.value(travel); (value-from)*direction > 0 {
			return value
		}
	}
	return from
}
