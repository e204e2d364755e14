package local

import (
	"image"
	"math"

	"github.com/gully/gully/sim/internal/terrain"
)

// tiles divides the live cells, from north to south, into tiles of at most that many rows. It takes the division that
// some threads are soonest done with.
func tiles(g *terrain.Grid, tallest, threads int) (all []image.Rectangle) {
	vectors := roundUp(g.Columns, lanes) / lanes
	fewestAcross, fewestDown := roundUp(g.Columns, tileWidth)/tileWidth, roundUp(g.Rows, tallest)/tallest
	across, down, soonest := 0, 0, math.MaxInt
	for i := fewestAcross; i < fewestAcross+threads && i <= vectors; i++ {
		for j := fewestDown; j < fewestDown+threads && j <= g.Rows; j++ {
			// A pass covers half the halo on average, and beginning a row costs about as much again.
			if time := roundUp(i*j, threads) * (g.Columns/i + 2*halo) * (g.Rows/j + halo); time < soonest {
				across, down, soonest = i, j, time
			}
		}
	}
	west := func(i int) int { return min(vectors*i/across*lanes, g.Columns) }
	for j := range down {
		for i := range across {
			all = append(all, image.Rect(west(i), g.Rows*j/down, west(i+1), g.Rows*(j+1)/down))
		}
	}
	return all
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// moveTo puts the window on a tile.
func (w *window) moveTo(tile image.Rectangle) { w.west, w.north = tile.Min.X-westEdge, tile.Min.Y-halo }

// areaOf is the part of a window that a pass with that inset must cover for a tile.
func areaOf(tile image.Rectangle, inset int) image.Rectangle {
	return image.Rect(westEdge, halo, westEdge+tile.Dx(), halo+tile.Dy()).Inset(inset - halo)
}
