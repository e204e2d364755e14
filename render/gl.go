//go:build linux && cgo

package render

import (
	_ "embed"
	"fmt"
	"image"

	"github.com/go-gl/gl/v4.3-core/gl"

	"github.com/gully/gully/internal/crew"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim"
)

var (
	//go:embed drape.vert
	vertexSource string
	//go:embed drape.frag
	fragmentSource string
)

// Vertices along the mesh's longer side. A software driver's time goes mostly into triangles.
const (
	softwareDraftMesh = 144
	softwareMesh      = 640
	hardwareDraftMesh = 1025
	hardwareMesh      = 2049
)

const (
	blockDepth   = 0.015 // below the lowest point, in scene space
	restartStrip = 1<<32 - 1
)

type glPainter struct {
	*gpu.Context
	program       uint32
	maxSide       int32 // of a texture or a frame
	frame, double target

	// What the device holds.
	lighting lighting
	meshOf   *sim.Snapshot
	meshSide int
	meshSize image.Point
	indices  int32
}

// target is a framebuffer with colour and depth.
type target struct {
	framebuffer uint32
	buffers     [2]uint32
	size        image.Point
}

func newPainter() (painter, error) {
	context, err := gpu.NewContext()
	if err != nil {
		return nil, err
	}
	p := &glPainter{Context: context}
	p.program, err = gpu.Link("viewport", map[uint32]string{gl.VERTEX_SHADER: vertexSource, gl.FRAGMENT_SHADER: fragmentSource})
	if err != nil {
		context.Close()
		return nil, err
	}
	gl.UseProgram(p.program)
	gl.GetIntegerv(gl.MAX_TEXTURE_SIZE, &p.maxSide)
	var handle uint32
	gl.GenVertexArrays(1, &handle)
	gl.BindVertexArray(handle)
	gl.GenBuffers(1, &handle)
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, handle)
	for unit := range uint32(3) {
		gl.ActiveTexture(gl.TEXTURE0 + unit)
		gl.GenTextures(1, &handle)
		gl.BindTexture(gl.TEXTURE_2D, handle)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	}
	gl.Enable(gl.DEPTH_TEST)
	gl.Enable(gl.CULL_FACE)
	gl.FrontFace(gl.CW)
	gl.Enable(gl.PRIMITIVE_RESTART_FIXED_INDEX)
	gl.ClearColor(float32(background[0])/255, float32(background[1])/255, float32(background[2])/255, 1)
	return p, nil
}

func (p *glPainter) software() bool { return gpu.IsSoftware(p.Name()) }

func (p *glPainter) paint(frame *image.RGBA, s *scene, lit *litMap, workers *crew.Crew) error {
	width, height := int32(s.width), int32(s.height)
	if max(width, height, int32(lit.side)) > p.maxSide {
		return fmt.Errorf("%s draws at most %d pixels on a side; ask for a smaller picture", p.Name(), p.maxSide)
	}
	p.loadLit(lit)
	p.loadMesh(s, workers)
	p.aim(s)

	// A still 3D frame is drawn at twice the size, which smooths the ridge lines.
	smooth := !s.Draft && !s.TopDown && max(width, height) <= 4096
	p.frame.bind(width, height)
	if smooth {
		p.double.bind(2*width, 2*height)
	}
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	gl.DrawElements(gl.TRIANGLE_STRIP, p.indices, gl.UNSIGNED_INT, nil)
	if smooth {
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, p.frame.framebuffer)
		gl.BlitFramebuffer(0, 0, 2*width, 2*height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.LINEAR)
		gl.BindFramebuffer(gl.READ_FRAMEBUFFER, p.frame.framebuffer)
	}
	gl.ReadPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(frame.Pix))
	return p.Check()
}

// loadLit makes no mipmaps: the lit map's size already suits the frame.
func (p *glPainter) loadLit(lit *litMap) {
	if p.lighting != lit.lighting {
		p.lighting = lit.lighting
		gl.ActiveTexture(gl.TEXTURE0)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, int32(lit.width), int32(lit.height), 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(lit.pixels))
	}
}

func (p *glPainter) loadMesh(s *scene, workers *crew.Crew) {
	side, snapshot := hardwareMesh, s.snapshot
	switch {
	case s.TopDown:
		side, snapshot = 2, nil // heights do not show, so any will do
	case s.Draft && p.software():
		side = softwareDraftMesh
	case s.Draft:
		side = hardwareDraftMesh
	case p.software():
		side = softwareMesh
	}
	if side = min(side, s.cells()); side == p.meshSide && snapshot == p.meshOf {
		return
	}
	p.meshSide, p.meshOf = side, snapshot
	size, heights := image.Pt(2, 2), make([]float32, 4)
	if snapshot != nil {
		ground := s.resampled(s.surface().Values, side, workers)
		size, heights = image.Pt(ground.Width, ground.Height), ground.Values
	}
	gl.ActiveTexture(gl.TEXTURE1)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R32F, int32(size.X), int32(size.Y), 0, gl.RED, gl.FLOAT, gl.Ptr(heights))
	wetSize, depths := image.Pt(1, 1), []float32{0}
	if snapshot != nil && s.water != nil {
		wetSize, depths = size, s.rimDepths(size.X, size.Y)
	}
	gl.ActiveTexture(gl.TEXTURE2)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R32F, int32(wetSize.X), int32(wetSize.Y), 0, gl.RED, gl.FLOAT, gl.Ptr(depths))
	if size == p.meshSize {
		return
	}
	columns, rows := uint32(size.X+2), uint32(size.Y+2)
	indices := make([]uint32, 0, (2*columns+1)*rows)
	for y := range rows - 1 {
		for x := range columns {
			indices = append(indices, y*columns+x, (y+1)*columns+x)
		}
		indices = append(indices, restartStrip)
	}
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, 4*len(indices), gl.Ptr(indices), gl.STATIC_DRAW)
	p.meshSize, p.indices = size, int32(len(indices))
}

// aim sets the uniforms. The camera's y runs down, so that the frame is read back top row first.
func (p *glPainter) aim(s *scene) {
	c := s.camera()
	lowest, _ := s.snapshot.Range()
	location := func(name string) int32 { return gl.GetUniformLocation(p.program, gl.Str(name+"\x00")) }
	for name, v := range map[string]vector{"eye": c.eye, "right": c.right, "down": c.down, "ahead": c.ahead} {
		gl.Uniform3f(location(name), float32(v.x), float32(v.y), float32(v.z))
	}
	for name, v := range map[string][4]float64{
		"lens":  {c.focal, c.near, c.far},
		"frame": {c.magnifyX, c.magnifyY, s.sizeX, s.sizeY},
		"level": {s.z(0), s.lift, s.z(min(s.Low, lowest)) - blockDepth},
	} {
		gl.Uniform4f(location(name), float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]))
	}
}

func (t *target) bind(width, height int32) {
	if t.framebuffer == 0 {
		gl.GenFramebuffers(1, &t.framebuffer)
		gl.GenRenderbuffers(2, &t.buffers[0])
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.Viewport(0, 0, width, height)
	if size := image.Pt(int(width), int(height)); size != t.size {
		t.size = size
		for i, part := range [2][2]uint32{{gl.RGBA8, gl.COLOR_ATTACHMENT0}, {gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT}} {
			gl.BindRenderbuffer(gl.RENDERBUFFER, t.buffers[i])
			gl.RenderbufferStorage(gl.RENDERBUFFER, part[0], width, height)
			gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, part[1], gl.RENDERBUFFER, t.buffers[i])
		}
	}
}
