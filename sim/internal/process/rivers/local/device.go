package local

import (
	_ "embed"

	"github.com/gully/gully/sim/internal/terrain"
)

const (
	deviceTileSide = 960 // its window is under 128 MB, which most drivers allow a storage block
	planes         = 25  // of window.glsl
	storeRows      = 32  // the cells of a column that one invocation of store.glsl does
)

var (
	//go:embed window.glsl
	windowSource string
	//go:embed load.glsl
	loadSource string
	//go:embed lakes.glsl
	lakesSource string
	//go:embed kernel.glsl
	kernelSource string
	//go:embed harden.glsl
	hardenSource string
	//go:embed store.glsl
	storeSource string

	loadKernel   = terrain.NewKernel("local load", windowSource+terrain.InheritedGLSL(5)+loadSource).WithWeight(2)
	lakesKernel  = terrain.NewKernel("local lakes", windowSource+terrain.InheritedGLSL(3)+lakesSource)
	passKernel   = terrain.NewKernel("local rivers", windowSource+kernelSource).WithWeight(2)
	hardenKernel = terrain.NewKernel("local rock", windowSource+hardenSource)
	storeKernel  = terrain.NewKernel("local store", windowSource+storeSource).WithWeight(storeRows)
)

type uniforms struct {
	rules
	tile
	pass
	terrain.CoarseGrid
	columns, rows, stride, masks int32
	edges                        terrain.Edges
	pitch, cells                 int32 // of the window
	margin, levelSide, cutSide   int32
}

func erodeOnDevice(g *terrain.Terrain, r *rules) {
	_, old := g.CopyHeights()
	u := &uniforms{
		rules:      *r,
		CoarseGrid: g.CoarseGrid,
		columns:    int32(g.Columns),
		rows:       int32(g.Rows),
		stride:     int32(g.Stride),
		masks:      g.MasksAt(),
		edges:      g.Edges,
		pitch:      int32(min(g.Columns, deviceTileSide) + 2*halo),
		margin:     halo,
		levelSide:  levelSide,
		cutSide:    cutSide,
	}
	u.cells = u.pitch * int32(min(g.Rows, deviceTileSide)+2*halo)
	window := g.Device.NewBuffer(planes * int(u.cells))
	defer g.Device.Free(window)
	for _, u.tile = range tiles(&g.Grid, deviceTileSide) {
		g.Dispatch(loadKernel, int(u.across+2*halo), int(u.down+2*halo), u, window,
			g.Buffers.Bedrock, old, g.Buffers.InheritedFlow)
		if g.HasLakes() {
			coarse, lakes := g.LakesOnDevice()
			onLakes := *u
			onLakes.CoarseGrid = coarse
			g.Dispatch(lakesKernel, int(u.across+2*halo), int(u.down+2*halo), &onLakes, window, lakes)
		}
		for _, u.pass = range passes {
			columns, rows := int(u.across+2*(halo-u.inset)), int(u.down+2*(halo-u.inset))
			if u.kind != hardenPass {
				g.Dispatch(passKernel, columns, rows, u, window)
			} else if g.IsHard() {
				g.Dispatch(hardenKernel, columns, rows, u, window, g.Buffers.Bedrock)
			}
		}
		g.Dispatch(storeKernel, int(u.across), int(u.down+storeRows-1)/storeRows, u, window, g.Buffers.Flow)
	}
}
