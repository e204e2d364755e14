package export

import (
	"fmt"
	"math"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// The columns and depths of a coast's water. All of it runs from north to south.
const (
	coastSide                        = 127
	seaColumn, dryColumn, lakeColumn = 20, 60, 90
	riverColumn                      = 110
	lakeDepth, riverDepth            = 60, 0.3
)

// coast has a sea of that depth in its west third.
func coast(level, depth float64) Terrain {
	heights := sim.Heightmap{Width: coastSide, Height: coastSide, CellSize: 20}
	var water []float32
	for i := range coastSide * coastSide {
		x := i % coastSide
		ground, wet := level+3*float64(x-40), 0.0
		switch {
		case x <= 40:
			ground, wet = level-depth, depth
		case x == lakeColumn:
			wet = lakeDepth
		case x == riverColumn:
			wet = riverDepth
		}
		heights.Values = append(heights.Values, float32(ground))
		water = append(water, float32(wet))
	}
	return Terrain{Snapshot: testbed.Must(sim.NewSnapshot(heights, map[string][]float32{waterMap: water})).WithSeaLevel(level)}
}

func TestLakesAndRiversShowBesideAnySea(t *testing.T) {
	t.Chdir(t.TempDir())
	depths := []float64{0, 0.05, 426, 9000}
	for _, depth := range depths {
		for _, r := range []Request{{Path: "unreal.png", For: "unreal"}, {Path: "plain.png"}, {Path: "plain.tif"}} {
			r.Path = fmt.Sprint(depth, r.Path)
			r.Maps = []string{waterMap}
			mustWrite(t, r, coast(100.1, depth))
		}
	}
	grids := readFolder(t, nil)
	river := math.Log(1+riverDepth/0.1) / math.Log(1+lakeDepth/0.1)
	for _, depth := range depths {
		for name, want := range map[string][4]float64{
			"unreal_water.png": {255, 0, 255, math.Round(255 * river)},
			"plain_water.png":  {65535, 0, 65535, math.Round(65535 * river)},
			"plain_water.tif":  {max(depth, 0.01), 0, lakeDepth, riverDepth},
		} {
			for i, x := range []int{seaColumn, dryColumn, lakeColumn, riverColumn} {
				if got := grids[fmt.Sprint(depth, name)].at(0, x, 50); float32(got) != float32(want[i]) {
					t.Errorf("beside a sea of %g m, column %d of %s is %g, want %g", depth, x, name, got, want[i])
				}
			}
		}
	}
}

func TestASeaWithoutDepthIsPaintedAsSea(t *testing.T) {
	t.Chdir(t.TempDir())
	isBlue := func(pixel []byte) bool { return int(pixel[2]) > int(pixel[0])+30 }
	for _, level := range []float64{0, -28, 1883.7} {
		terrain := coast(level, 0)
		for _, palette := range []string{"alpine", "desert", "clay"} {
			mustWrite(t, Request{Path: "a.png", Maps: []string{colourMap, splatMap}, Palette: palette}, terrain)
			colours, _, _ := pixelsOf("a_colour.png")
			weights, _, _ := pixelsOf("a_splat.png")
			for x := range dryColumn {
				at := 4 * (50*coastSide + x)
				if isBlue(colours[at:]) != (x <= 40) || x <= 40 && weights[at]|weights[at+1] != 0 {
					t.Fatalf("%s at %g m: column %d has the colour %v and the weights %v", palette, level, x, colours[at:at+3], weights[at:at+4])
				}
			}
		}
		for _, scale := range []float64{0.5, 1, 4} {
			shot := FromAbove(render.DefaultView())
			shot.Palette = "clay"
			shot.Width = int(scale * coastSide)
			frame := testbed.Must(shot.Draw(t.Context(), terrain.Snapshot))
			for column, wet := range map[float64]bool{2: true, 38: true, 44: false, dryColumn: false} {
				if pixel := frame.Pix[frame.PixOffset(int(scale*column), int(scale*50)):]; isBlue(pixel) != wet {
					t.Errorf("at %g m and %g pixels a cell, column %g is %v", level, scale, column, pixel[:3])
				}
			}
		}
	}
}
