//go:build (linux || windows) && cgo

package relief

import (
	_ "embed"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/gl/v4.3-core/gl"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim"
)

var (
	//go:embed stage.glsl
	stageSource string
	//go:embed ground.vert
	groundVertex string
	//go:embed ground.frag
	groundFragment string
	//go:embed sides.vert
	sidesVertex string
	//go:embed sides.frag
	sidesFragment string
	//go:embed floor.vert
	floorVertex string
	//go:embed floor.frag
	floorFragment string
)

// Vertices along the mesh's longer side, at most. A software driver's time goes mostly into triangles.
const (
	softwareDraftMesh = 128
	softwareMesh      = 2049
	hardwareDraftMesh = 1025
	hardwareMesh      = 4097
)

const (
	blockDepth    = 0.02          // below the lowest point, in scene space
	hazeDensity   = 0.24          // halvings of contrast across the map
	floorVertices = 2 * (4*7 + 1) // as floor.vert lays them out
	restartStrip  = 1<<32 - 1
	bandVertices  = 1 << 16 // are drawn between looks at whether the frame is still wanted
)

type glPainter struct {
	*gpu.Context
	ground, sides, floor uint32 // programs
	maxSide              int32  // of a texture or a frame
	frame, double        target
	draft, still         model
}

// model is what the device holds of a terrain.
type model struct {
	textures [3]uint32 // in the order of their bindings
	indices  uint32    // of one band of rows
	lighting lighting
	meshOf   *sim.Snapshot
	meshSide int
	size     image.Point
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
	link := func(name, vertex, fragment string) (program uint32) {
		if err == nil {
			program, err = gpu.Link(name, map[uint32]string{gl.VERTEX_SHADER: stageSource + vertex, gl.FRAGMENT_SHADER: stageSource + fragment})
		}
		return program
	}
	p := &glPainter{
		Context: context, ground: link("ground", groundVertex, groundFragment),
		sides: link("sides", sidesVertex, sidesFragment), floor: link("floor", floorVertex, floorFragment),
	}
	if err != nil {
		context.Close()
		return nil, err
	}
	gl.GetIntegerv(gl.MAX_TEXTURE_SIZE, &p.maxSide)
	var vertices uint32
	gl.GenVertexArrays(1, &vertices)
	gl.BindVertexArray(vertices)
	for _, m := range []*model{&p.draft, &p.still} {
		var handles [4]uint32
		gl.GenTextures(3, &handles[0])
		gl.GenBuffers(1, &handles[3])
		m.textures, m.indices = [3]uint32(handles[:3]), handles[3]
		for _, texture := range m.textures {
			gl.BindTexture(gl.TEXTURE_2D, texture)
			gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
			gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
			gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
		}
	}
	gl.Enable(gl.DEPTH_TEST)
	gl.Enable(gl.CULL_FACE)
	gl.FrontFace(gl.CW)
	gl.Enable(gl.PRIMITIVE_RESTART_FIXED_INDEX)
	return p, nil
}

func (p *glPainter) software() bool { return gpu.IsSoftware(p.Name()) }

func (p *glPainter) paint(frame *image.RGBA, s *scene, lit *litMap, workers *pool.Pool) error {
	width, height := int32(s.width), int32(s.height)
	if max(width, height, int32(lit.side)) > p.maxSide {
		return fmt.Errorf("%s draws at most %d pixels on a side; ask for a smaller picture", p.Name(), p.maxSide)
	}
	m := &p.still
	if s.Draft {
		m = &p.draft
	}
	m.bind()
	m.loadLit(lit)
	m.loadMesh(s, p.meshSide(s, lit), workers)
	if s.ctx.Err() != nil {
		return s.ctx.Err()
	}

	smooth := s.isSupersampled()
	p.frame.bind(width, height)
	if smooth {
		p.double.bind(2*width, 2*height)
	}
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	use(p.ground, s)
	for row, rows := 0, m.bandRows(); row < m.size.Y-1; row += rows {
		count := min(rows, m.size.Y-1-row) * (2*m.size.X + 1)
		gl.DrawElementsBaseVertex(gl.TRIANGLE_STRIP, int32(count), gl.UNSIGNED_INT, nil, int32(row*m.size.X))
		if row > 0 {
			gl.Flush()
		}
		if s.ctx.Err() != nil {
			return s.ctx.Err()
		}
	}
	use(p.sides, s)
	gl.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, int32(2*max(m.size.X, m.size.Y)), 4)
	use(p.floor, s)
	gl.DrawArrays(gl.TRIANGLE_STRIP, 0, floorVertices)
	if smooth {
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, p.frame.framebuffer)
		gl.BlitFramebuffer(0, 0, 2*width, 2*height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.LINEAR)
		gl.BindFramebuffer(gl.READ_FRAMEBUFFER, p.frame.framebuffer)
	}
	gl.ReadPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(frame.Pix))
	return p.Check()
}

// meshSide gives a still frame a vertex for each cell, and more where cells are so large that their facets would show.
func (p *glPainter) meshSide(s *scene, lit *litMap) int {
	draft, still := hardwareDraftMesh, hardwareMesh
	if p.software() {
		draft, still = softwareDraftMesh, softwareMesh
	}
	if s.Draft {
		return min(s.cells(), draft)
	}
	side := min(s.cells(), still)
	for 2*side <= min(lit.side/4, still/2) {
		side *= 2
	}
	return side
}

func (m *model) bind() {
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, m.indices)
	for unit, texture := range m.textures {
		gl.ActiveTexture(gl.TEXTURE0 + uint32(unit))
		gl.BindTexture(gl.TEXTURE_2D, texture)
	}
}

// loadLit makes no mipmaps: the lit map's size already suits the frame.
func (m *model) loadLit(lit *litMap) {
	if m.lighting != lit.lighting {
		m.lighting = lit.lighting
		gl.ActiveTexture(gl.TEXTURE0)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, int32(lit.width), int32(lit.height), 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(lit.pixels))
	}
}

func (m *model) bandRows() int { return min(bandVertices/m.size.X, m.size.Y-1) }

func (m *model) loadMesh(s *scene, side int, workers *pool.Pool) {
	if side == m.meshSide && s.snapshot == m.meshOf {
		return
	}
	var ground grid.Map
	if s.Draft {
		ground = s.shrunk(s.surface(), side, workers)
	} else {
		ground = s.resampled(s.surface().Values, side, workers)
	}
	if s.ctx.Err() != nil {
		return
	}
	m.meshSide, m.meshOf = side, s.snapshot
	size := image.Pt(ground.Width, ground.Height)
	gl.ActiveTexture(gl.TEXTURE1)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R32F, int32(size.X), int32(size.Y), 0, gl.RED, gl.FLOAT, gl.Ptr(ground.Values))
	wetSize, depths := image.Pt(1, 1), []float32{0}
	if s.water != nil {
		wetSize, depths = size, s.rimDepths(size.X, size.Y)
	}
	gl.ActiveTexture(gl.TEXTURE2)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R32F, int32(wetSize.X), int32(wetSize.Y), 0, gl.RED, gl.FLOAT, gl.Ptr(depths))
	if size == m.size {
		return
	}
	m.size = size
	columns, rows := uint32(size.X), uint32(m.bandRows())
	indices := make([]uint32, 0, (2*columns+1)*rows)
	for y := range rows {
		for x := range columns {
			indices = append(indices, y*columns+x, (y+1)*columns+x)
		}
		indices = append(indices, restartStrip)
	}
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, 4*len(indices), gl.Ptr(indices), gl.STATIC_DRAW)
}

// use picks a program and sets its uniforms. The camera's y runs down, so that the frame is read back top row first.
func use(program uint32, s *scene) {
	gl.UseProgram(program)
	location := func(name string) int32 { return gl.GetUniformLocation(program, gl.Str(name+"\x00")) }
	c := s.camera()
	for name, v := range map[string]vector{"eye": c.eye, "right": c.right, "down": c.down, "ahead": c.ahead, "sun": compass(s.SunBearing, s.SunHeight)} {
		gl.Uniform3f(location(name), float32(v.x), float32(v.y), float32(v.z))
	}
	rock, density := rgb(0x77736e), 0.0
	if s.isLandscape() {
		rock, density = s.palette.rock.at(0.3).mix(s.palette.soil.at(0), 0.4), hazeDensity
	}
	for name, v := range map[string]colour{"haze": s.haze(), "rock": rock, "water": s.palette.water.at(0.75)} {
		// The shaders take a gamma of 2.
		square := func(light float32) float32 { return float32(math.Pow(float64(light), 2/gamma)) }
		gl.Uniform3f(location(name), square(v.r), square(v.g), square(v.b))
	}
	lowest, highest := s.snapshot.Range()
	for name, v := range map[string][4]float64{
		"lens":  {focal, c.near, c.far},
		"frame": {float64(s.height) / float64(s.width), 1, s.sizeX, s.sizeY},
		"level": {s.z(0), s.lift, s.z(min(s.Low, lowest)) - blockDepth},
		"air":   {max(c.distance-0.45, 0.1), density, s.z(lowest), 3 / max((highest-lowest)*s.lift, 1e-6)},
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
