package kernel

import "math"

// None is the results of a kernel that has none.
type None struct{}

// Sum is a result that is added up. Each cell gives an int32, and the total is exact.
type Sum int64

// Max is a result of which the greatest is kept. It is 0 for no cells.
type Max uint32

// MaxOfFloat takes a float that is not negative, as those sort as their bits do.
func MaxOfFloat(f float32) Max { return Max(math.Float32bits(f)) }

// Float undoes MaxOfFloat.
func (m Max) Float() float32 { return math.Float32frombits(uint32(m)) }

// MaxOfInt flips the sign bit, so that the least int32 is 0.
func MaxOfInt(n int32) Max { return Max(n ^ math.MinInt32) }

// Int undoes MaxOfInt.
func (m Max) Int() int32 { return int32(m) ^ math.MinInt32 }

// TotalLanes is the lanes of the widest vector, in which the generated code keeps each total.
const TotalLanes = 8

// LongestTotal is the most cells whose Sum fits the lanes of the narrowest vector.
const LongestTotal = 4 << 16

// AddLanes is for the generated code. Each lane has the low 32 bits of its sum, and the sum of its terms' high halves.
func AddLanes(wrapped, high []uint32) (total Sum) {
	for i, low := range wrapped {
		total += Sum(int32(high[i]))<<16 + Sum(low-high[i]<<16)
	}
	return total
}

// GreatestLane is for the generated code.
func GreatestLane(lanes []uint32) (most Max) {
	for _, lane := range lanes {
		most = max(most, Max(lane))
	}
	return most
}
