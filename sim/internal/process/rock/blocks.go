package rock

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

// The families of planes.
const (
	bedding = iota
	joints
	crossJoints
	families
)

// point is x and y in live cells and a height in units, or else a place among the planes of each family.
type point [3]float32

func (p point) dot(q point) float32 {
	return float32(p[0]*q[0]) + (float32(p[1]*q[1]) + float32(p[2]*q[2]))
}

// transform is linear, but for an offset.
type transform struct {
	rows   [3]point
	offset point
}

func (t *transform) apply(p point) (q point) {
	for i := range q {
		q[i] = t.rows[i].dot(p) + t.offset[i]
	}
	return q
}

type vector [3]float64

func (v vector) dot(w vector) float64 {
	return float64(v[0]*w[0]) + float64(v[1]*w[1]) + float64(v[2]*w[2])
}

func (v vector) cross(w vector) (c vector) {
	for i := range c {
		j, k := (i+1)%3, (i+2)%3
		c[i] = float64(v[j]*w[k]) - float64(v[k]*w[j])
	}
	return c
}

// planeNormals returns how many planes of each family there are in a metre to the east, the south and upwards. On a map
// that wraps, the bedding is level and a whole number of joints lie across it.
func planeNormals(g *terrain.Grid, values param.Values, size float64) (normals [families]vector) {
	bearing := values["joint_bearing"]
	for i, family := range [families]struct{ dip, bearing, spacing float64 }{
		{values["bed_dip"], values["bed_bearing"], size * values["thickness"]},
		{values["joint_dip"], bearing, size},
		{values["cross_dip"], math.Mod(bearing+values["crossing"], 360), size * values["length"]},
	} {
		if i == bedding && g.Edges == terrain.Wrap {
			family.dip = 0
		}
		sin, cos := portable.SinCos(family.dip)
		east, north := portable.SinCos(family.bearing)
		normals[i] = vector{sin * east / family.spacing, -sin * north / family.spacing, max(cos, 1e-6) / family.spacing}
	}
	if g.Edges == terrain.Wrap {
		wrapJoints(&normals, [2]float64{float64(g.Width) * g.CellSize, float64(g.Height) * g.CellSize})
	}
	return normals
}

func wrapJoints(normals *[families]vector, sides [2]float64) {
	var counts [families][2]float64
	for i := joints; i < families; i++ {
		counts[i] = [2]float64{math.Round(normals[i][0] * sides[0]), math.Round(normals[i][1] * sides[1])}
	}
	if a, b := counts[joints], counts[crossJoints]; float64(a[0]*b[1]) == float64(a[1]*b[0]) { // so few make no blocks
		if a == [2]float64{} {
			a[1] = 1
		}
		length := max(math.Abs(a[0]), math.Abs(a[1]))
		counts[joints], counts[crossJoints] = a, [2]float64{math.Round(-a[1] / length), math.Round(a[0] / length)}
	}
	for i := joints; i < families; i++ {
		normals[i][0], normals[i][1] = counts[i][0]/sides[0], counts[i][1]/sides[1]
	}
}

// newLattice returns the ways from a point of the terrain to its place among the planes, and back. The planes are fixed
// to the middle of the map at a height of 0 m, so every grid has the same ones.
func newLattice(g *terrain.Grid, normals [families]vector) (toPlanes, toTerrain transform) {
	scale := vector{g.CellSize, g.CellSize, g.Quantum}
	origin := vector{float64(g.Columns-1) / 2, float64(g.Rows-1) / 2, -g.Datum / g.Quantum}
	volume := normals[0].dot(normals[1].cross(normals[2]))
	for i, normal := range normals {
		edge := normals[(i+1)%families].cross(normals[(i+2)%families]) // of a block, along which only this family counts
		for axis := range normal {
			normal[axis] *= scale[axis]
			toPlanes.rows[i][axis] = float32(normal[axis])
			toTerrain.rows[axis][i] = float32(edge[axis] / volume / scale[axis])
		}
		toPlanes.offset[i], toTerrain.offset[i] = float32(-normal.dot(origin)), float32(origin[i])
	}
	return toPlanes, toTerrain
}
