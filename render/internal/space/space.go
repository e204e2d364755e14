// Package space places a terrain and a camera in three dimensions.
//
// In scene space x is east, y is south and z is up. The map's longer side is 1 long, and its middle is at 0.
package space

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/internal/surface/gridmath"
)

// Vector is in scene space.
type Vector struct{ X, Y, Z float64 }

// Compass is the unit vector towards a bearing, raised by an angle. Both are in degrees.
func Compass(bearing, raised float64) Vector {
	sinB, cosB := math.Sincos(bearing * math.Pi / 180)
	sinR, cosR := math.Sincos(raised * math.Pi / 180)
	return Vector{sinB * cosR, -cosB * cosR, sinR}
}

// Along adds a multiple of a direction.
func (v Vector) Along(direction Vector, distance float64) Vector {
	return Vector{v.X + direction.X*distance, v.Y + direction.Y*distance, v.Z + direction.Z*distance}
}

func (v Vector) Dot(o Vector) float64 { return v.X*o.X + v.Y*o.Y + v.Z*o.Z }

// Focal is the distance from a camera at which a length of 2 fills the frame's height: a field of view of 35°.
const Focal = 3.2

// Camera is a pinhole.
type Camera struct {
	Eye, Right, Down, Ahead Vector
	Distance                float64 // to the point looked at
	Near, Far               float64
}

// Block is a terrain, with its water, in scene space.
type Block struct {
	Terrain      *surface.Terrain
	Range        grid.Range // in metres; z is 0 at its middle
	SizeX, SizeY float64
	PerMetre     float64 // of height
}

// NewBlock centres a range of heights.
func NewBlock(t *surface.Terrain, span grid.Range, exaggeration float64) *Block {
	b := &Block{Terrain: t, Range: span, PerMetre: exaggeration / (float64(t.Side()) * t.Ground.CellSize)}
	b.SizeX, b.SizeY = gridmath.Proportions(t.Ground)
	return b
}

// Z turns a height in metres into scene space.
func (b *Block) Z(metres float64) float64 {
	return (metres - (b.Range.Low+b.Range.High)/2) * b.PerMetre
}

// HeightAt interpolates the z of the surface.
func (b *Block) HeightAt(x, y float64) float64 {
	t := b.Terrain
	between := func(place float64, count int) (first int, share float64) {
		place = min(place*float64(t.Side())-0.5, float64(count-1))
		if !(place > 0) {
			return 0, 0
		}
		first = min(int(place), count-2)
		return first, place - float64(first)
	}
	column, across := between(x+b.SizeX/2, t.Ground.Width)
	row, down := between(y+b.SizeY/2, t.Ground.Height)
	blend := func(values []float32) float64 {
		upper, lower := values[row*t.Ground.Width+column:], values[(row+1)*t.Ground.Width+column:]
		return (1-down)*((1-across)*float64(upper[0])+across*float64(upper[1])) +
			down*((1-across)*float64(lower[0])+across*float64(lower[1]))
	}
	metres := blend(t.Ground.Values)
	if t.Water != nil {
		metres += blend(t.Water)
	}
	return b.Z(metres)
}

// MeanHeight is the z of the surface over a square that reaches that far from a point.
func (b *Block) MeanHeight(x, y, reach float64) float64 {
	const samples = 15
	t := b.Terrain
	cells := float64(t.Side())
	offset := func(i int) float64 { return reach * (2*float64(i)/(samples-1) - 1) }
	var sum float64
	for n := range samples * samples {
		column := min(max(int((x+offset(n%samples)+b.SizeX/2)*cells), 0), t.Ground.Width-1)
		row := min(max(int((y+offset(n/samples)+b.SizeY/2)*cells), 0), t.Ground.Height-1)
		at := row*t.Ground.Width + column
		sum += float64(t.Ground.Values[at])
		if t.Water != nil {
			sum += float64(t.Water[at])
		}
	}
	return b.Z(sum / (samples * samples))
}

// Intersect follows a ray to the surface, in two steps to a cell.
func (b *Block) Intersect(from, ray Vector) (at Vector, hit bool) {
	first, last := 0.0, math.Inf(1)
	clip := func(start, pace, low, high float64) {
		a, b := (low-start)/pace, (high-start)/pace
		first, last = max(first, min(a, b)), min(last, max(a, b))
	}
	lowest, _ := b.Terrain.Snapshot.Range()
	clip(from.X, ray.X, -b.SizeX/2, b.SizeX/2)
	clip(from.Y, ray.Y, -b.SizeY/2, b.SizeY/2)
	clip(from.Z, ray.Z, b.Z(lowest)-1e-6, max(from.Z, b.Z(lowest))+1e6)
	buried := func(distance float64) bool {
		at = from.Along(ray, distance)
		return at.Z <= b.HeightAt(at.X, at.Y)
	}
	if !(first < last) || buried(first) {
		return at, false
	}
	steps := 1 + int(2*(last-first)*math.Hypot(ray.X, ray.Y)*float64(b.Terrain.Side()))
	stride := (last - first) / float64(steps)
	for step := range steps {
		above := first + float64(step)*stride
		if !buried(above + stride) {
			continue
		}
		for range 30 {
			stride /= 2
			if !buried(above + stride) {
				above += stride
			}
		}
		return at, true
	}
	return at, false
}
