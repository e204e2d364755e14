package relief

import "math"

// vector is in scene space: x east, y south and z up, with the map's longer side 1 long and its middle at 0.
type vector struct{ x, y, z float64 }

// compass is the unit vector towards a bearing, raised by an angle. Both are in degrees.
func compass(bearing, raised float64) vector {
	sinB, cosB := math.Sincos(bearing * math.Pi / 180)
	sinR, cosR := math.Sincos(raised * math.Pi / 180)
	return vector{sinB * cosR, -cosB * cosR, sinR}
}

func (v vector) along(direction vector, distance float64) vector {
	return vector{v.x + direction.x*distance, v.y + direction.y*distance, v.z + direction.z*distance}
}

func (v vector) dot(o vector) float64 { return v.x*o.x + v.y*o.y + v.z*o.z }
