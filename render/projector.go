package render

import (
	"context"

	"github.com/gully/gully/render/internal/space"
	"github.com/gully/gully/sim"
)

// Projector relates the pixels of one frame to places in metres, as a [sim.Point] has them, on the ground or off it.
// It is quicker than [View.Project] for many places. It never changes.
type Projector struct {
	view          View
	block         *space.Block
	camera        space.Camera
	width, height float64 // of the frame
	scale         float64 // pixels to the map's longer side, from above
	side          float64 // the metres along that side
}

// Projector fails for a frame that [Renderer.Draw] would refuse.
func (v View) Projector(snapshot *sim.Snapshot, width, height int) (*Projector, error) {
	if err := v.checkFrame(snapshot, width, height); err != nil {
		return nil, err
	}
	s := newScene(context.Background(), snapshot, v, width, height)
	return &Projector{
		view: v, block: s.block, camera: s.camera(), width: float64(width), height: float64(height),
		scale: s.size.Scale(), side: float64(s.terrain.Side()) * s.terrain.Ground.CellSize,
	}, nil
}

func (p *Projector) inScene(east, south, height float64) space.Vector {
	return space.Vector{X: east/p.side - p.block.SizeX/2, Y: south/p.side - p.block.SizeY/2, Z: p.block.Z(height)}
}

// HeightAt is that of the ground, or of the water on it. Beyond the map it is that of the nearest edge.
func (p *Projector) HeightAt(east, south float64) float64 {
	at := p.inScene(east, south, 0)
	return (p.block.HeightAt(at.X, at.Y) - at.Z) / p.block.PerMetre
}

// Project finds the pixel of a place, even if it is hidden or out of the frame. x and y mean nothing unless the place
// is in front of the camera.
func (p *Projector) Project(east, south, height float64) (x, y float64, inFront bool) {
	at := p.inScene(east, south, height)
	if p.view.TopDown {
		return p.width/2 + (at.X-p.view.East)*p.scale, p.height/2 + (at.Y-p.view.South)*p.scale, true
	}
	c := &p.camera
	offset := at.Along(c.Eye, -1)
	depth := offset.Dot(c.Ahead)
	if !(depth >= c.Near) {
		return 0, 0, false
	}
	pixels := space.Focal * p.height / (2 * depth)
	return p.width/2 + offset.Dot(c.Right)*pixels, p.height/2 + offset.Dot(c.Down)*pixels, true
}

// PickLevel finds the place at some height that is seen at a pixel, as if there were no ground.
// There is none on the other side of the horizon.
func (p *Projector) PickLevel(x, y, height float64) (east, south float64, hit bool) {
	x -= p.width / 2
	y -= p.height / 2
	at := space.Vector{X: p.view.East + x/p.scale, Y: p.view.South + y/p.scale}
	if !p.view.TopDown {
		c := &p.camera
		perPixel := 2 / (space.Focal * p.height)
		ray := c.Ahead.Along(c.Right, x*perPixel).Along(c.Down, y*perPixel)
		distance := (p.block.Z(height) - c.Eye.Z) / ray.Z
		if ray.Z == 0 || !(distance > 0) {
			return 0, 0, false
		}
		at = c.Eye.Along(ray, distance)
	}
	return (at.X + p.block.SizeX/2) * p.side, (at.Y + p.block.SizeY/2) * p.side, true
}
