package local

import (
	"unsafe"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// tallestDeviceTile keeps a window under 128 MB, which most drivers allow a storage block.
const tallestDeviceTile = 1600

// erodeOnDevice takes each pass over a whole tile, so its window keeps all rows.
func erodeOnDevice(g *terrain.Terrain, w *window, passes []pass) {
	rows := min(g.Rows, tallestDeviceTile) + 2*halo
	buffer := g.Device.NewBuffer(rows * int(unsafe.Sizeof(row{})) / 4)
	defer g.Device.Free(buffer)
	w.rows, w.ring = kernel.OnDevice[row](buffer, 0, rows), -1
	for _, tile := range tiles(&g.Grid, tallestDeviceTile, 1) {
		w.moveTo(tile)
		for _, p := range passes {
			w.side = p.side()
			p.anywhere.Dispatch(g.Device, w, areaOf(tile, p.inset))
		}
		w.side = lastSide
		terrain.RunLosing(g, cutLastKernel, w, areaOf(tile, halo))
	}
}
