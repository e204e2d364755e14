// Package mesh turns a heightmap into triangles, and writes them as GLB or OBJ.
//
// It uses greedy insertion, after Garland and Heckbert's "Fast Polygonal Approximation of Terrains and Height Fields":
// start with the corners, and keep adding the cell that lies furthest from the mesh to a Delaunay triangulation.
//
// Vertices are at the centres of cells, so a mesh is one cell narrower than its map. Units are metres. X is east, Y is
// the height and Z is south, with the map's centre at X = Z = 0. Faces are counter-clockwise from above. UVs put each
// vertex on the centre of its own pixel in a picture of the map's size, north up.
package mesh

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/gully/gully/internal/grid"
)

const MinTriangles = 2

// Mesh is a surface over a map. It reads the map's values when it is written, so they must not change.
type Mesh struct {
	Error   float64 // the greatest vertical distance from any cell, in metres
	Texture []byte  // a PNG for WriteGLB to embed as the colour, or nil

	heights      grid.Map
	area         image.Rectangle
	normalRadius int // of the differences that give normals, in cells
	points       []point
	corners      []int32 // three points for each triangle
}

// point is a cell of the whole map.
type point struct{ x, y int32 }

func (m *Mesh) Triangles() int { return len(m.corners) / 3 }

// Triangulate returns the mesh of an area of a map, in its place in the whole, with UVs for a picture of that area.
//
// The budget of triangles is for the whole map, and the area has its share. It uses fewer if they already fit every
// cell, and the whole grid if the budget allows. Tiles that have a side in common have the same vertices and normals
// along it.
func Triangulate(ctx context.Context, m grid.Map, area image.Rectangle, triangles int) (*Mesh, error) {
	if err := check(m, area, triangles); err != nil {
		return nil, err
	}
	whole, own := 2*(m.Width-1)*(m.Height-1), 2*(area.Dx()-1)*(area.Dy()-1)
	mesh := &Mesh{heights: m, area: area, normalRadius: 1}
	if triangles >= whole {
		return mesh, mesh.fillGrid(ctx)
	}
	budget := triangles * own / whole
	spacing := math.Sqrt(float64(whole) / float64(triangles)) // the mean, in cells between vertices
	mesh.normalRadius = max(1, int(spacing/2))
	t := newTriangulation(m, area)
	if own < whole {
		// A border gets no more vertices later, however rough it is, so it starts with twice the mean density.
		mesh.Error = t.fixBorders(min(1, 2/spacing))
		if t.count() > budget {
			return nil, fmt.Errorf("%d triangles are too few for the edges of so many tiles; "+
				"allow more, or use larger tiles", triangles)
		}
	}
	if err := t.insertWorstCells(ctx, budget); err != nil {
		return nil, err
	}
	mesh.points, mesh.corners = t.points, t.corners
	mesh.Error = max(mesh.Error, t.queue.worst().error)
	return mesh, nil
}

func check(m grid.Map, area image.Rectangle, triangles int) error {
	switch {
	case triangles < MinTriangles:
		return fmt.Errorf("a mesh cannot have %d triangles; allow at least %d", triangles, MinTriangles)
	case max(m.Width, m.Height) > grid.MaxSide || len(m.Values) != m.Width*m.Height:
		return m.Check()
	case min(area.Dx(), area.Dy()) < 2 || !area.In(image.Rect(0, 0, m.Width, m.Height)):
		return fmt.Errorf("a mesh needs at least 2x2 cells within the map's %dx%d, and %v is not that",
			m.Width, m.Height, area)
	case !(m.CellSize > 0) || math.IsInf(m.CellSize, 0):
		return fmt.Errorf("a mesh cannot have cells of %g m; give the cell size", m.CellSize)
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x, value := range m.Values[y*m.Width+area.Min.X:][:area.Dx()] {
			if !grid.IsHeight(value) {
				return fmt.Errorf("cell %d,%d holds %g, which is no height; fill the missing data first",
					area.Min.X+x, y, value)
			}
		}
	}
	return nil
}

func (m *Mesh) fillGrid(ctx context.Context) error {
	width, height := int32(m.area.Dx()), int32(m.area.Dy())
	m.points = make([]point, 0, width*height)
	m.corners = make([]int32, 0, 6*(width-1)*(height-1))
	for y := range height {
		if err := ctx.Err(); err != nil {
			return err
		}
		for x := range width {
			m.points = append(m.points, point{int32(m.area.Min.X) + x, int32(m.area.Min.Y) + y})
			if i := y*width + x; x < width-1 && y < height-1 {
				m.corners = append(m.corners, i, i+width, i+width+1, i, i+width+1, i+1)
			}
		}
	}
	return nil
}

func (m *Mesh) position(p point) [3]float32 {
	g := &m.heights
	return [3]float32{
		float32(float64(2*int(p.x)-g.Width+1) * g.CellSize / 2),
		g.Values[int(p.y)*g.Width+int(p.x)],
		float32(float64(2*int(p.y)-g.Height+1) * g.CellSize / 2),
	}
}

// normal is the map's, over about the size of a triangle. A finer one would smear one cell's slope over the triangle.
func (m *Mesh) normal(p point) [3]float32 {
	g := &m.heights
	x, y := int(p.x), int(p.y)
	at := func(x, y int) float64 { return float64(g.Values[y*g.Width+x]) }
	west, east := max(x-m.normalRadius, 0), min(x+m.normalRadius, g.Width-1)
	north, south := max(y-m.normalRadius, 0), min(y+m.normalRadius, g.Height-1)
	nx := (at(west, y) - at(east, y)) / (float64(east-west) * g.CellSize)
	nz := (at(x, north) - at(x, south)) / (float64(south-north) * g.CellSize)
	length := math.Sqrt(float64(nx*nx) + float64(nz*nz) + 1)
	return [3]float32{float32(nx / length), float32(1 / length), float32(nz / length)}
}

// uv counts from the north-west corner.
func (m *Mesh) uv(p point) [2]float32 {
	return [2]float32{
		float32(2*(int(p.x)-m.area.Min.X)+1) / float32(2*m.area.Dx()),
		float32(2*(int(p.y)-m.area.Min.Y)+1) / float32(2*m.area.Dy()),
	}
}
