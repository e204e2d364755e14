package mask_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/heightmap/mask"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
)

// numbered is an image whose pixels hold their column plus 100 times their row.
func numbered(width, height int, place *geo.Place) grid.Map {
	m := grid.Map{Width: width, Height: height, Georeference: geo.Georeference(place), FileWidth: width, FileHeight: height}
	for i := range width * height {
		m.Values = append(m.Values, float32(i%width+100*(i/width)))
	}
	return m
}

// shadeAt is the pixel under a point that is given in shares of the map, or -1 beyond the image.
func shadeAt(m mask.Placed, east, south float64) float32 {
	e := m.Extent.Or(m.Map)
	x, y := int(math.Floor(e.Left+east*(e.Right-e.Left))), int(math.Floor(e.Top+south*(e.Bottom-e.Top)))
	if !image.Pt(x, y).In(image.Rect(0, 0, m.Width, m.Height)) {
		return -1
	}
	return m.Values[y*m.Width+x]
}

func utm(west, north, cellX, cellY float64) *geo.Place {
	return &geo.Place{West: west, North: north, CellX: cellX, CellY: cellY, Metres: 1, Keys: geo.EPSGKeys(32612, false)}
}

// cut makes a source of 40x30 cells as an import does. Each cell's height tells which of the file's it is.
func cut(place *geo.Place, crop, way string) mask.Source {
	f := &heightmap.File{Raster: raster.Raster{Width: 40, Height: 30, Values: numbered(40, 30, nil).Values, Place: place}}
	g, err := f.Ground(importing.Options{Crop: crop, Flip: way, Terraces: "keep"})
	m := testbed.Must(g, err).Map
	m.FileWidth, m.FileHeight = f.Width, f.Height
	return mask.Source{Map: m, Crop: crop, Flip: way}
}

func drawCut(t *rapid.T, place *geo.Place) mask.Source {
	crop := rapid.SampledFrom([]string{"", "3,5,16x20", "20,2,20x17"}).Draw(t, "crop")
	return cut(place, crop, rapid.SampledFrom([]string{"", "vertical", "horizontal", "both"}).Draw(t, "flip"))
}

// eachCell visits the centres of a source's cells, with the column and row that each had in its file.
func eachCell(s mask.Source, visit func(east, south float64, column, row int)) {
	for i, value := range s.Values {
		visit((float64(i%s.Width)+0.5)/float64(s.Width), (float64(i/s.Width)+0.5)/float64(s.Height), int(value)%100, int(value)/100)
	}
}

func TestAGeoreferencedMaskLiesOnItsOwnGround(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := func(name string, low, high int) int { return rapid.IntRange(low, high).Draw(t, name) }
		// The half metre keeps the centres of cells further from the edges of pixels than an extent is snapped, which is 0.3 m.
		p := utm(float64(whole("west", -200, 200))+0.5, float64(whole("north", -200, 200))+0.5, float64(whole("x", 7, 90)), float64(whole("y", 7, 90)))
		m, source := numbered(whole("width", 40, 90), whole("height", 40, 90), p), drawCut(t, utm(0, 0, 30, 30))
		placed, _, err := mask.Place(m, source)
		if err != nil {
			t.Fatal(err)
		}
		if placed.Georeference == "" {
			return // it misses the crop
		}
		eachCell(source, func(east, south float64, column, row int) {
			x, y := (30*float64(column)+15-p.West)/p.CellX, (p.North+30*float64(row)+15)/p.CellY
			if got, want := shadeAt(placed, east, south), shadeAt(mask.Placed{Map: m}, x/float64(m.Width), y/float64(m.Height)); got != want {
				t.Fatalf("the file's cell %d,%d lies under pixel %g, want %g", column, row, got, want)
			}
		})
	})
}

func TestAMaskOfTheSourcesSizeFollowsItAndIsCarriedAlong(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		place := rapid.SampledFrom([]*geo.Place{nil, utm(500, 900, 30, 30)}).Draw(t, "place")
		first, second := drawCut(t, place), drawCut(t, place)
		m := numbered(40, 30, rapid.SampledFrom([]*geo.Place{nil, place}).Draw(t, "the mask's place"))
		placed, _, err := mask.Place(m, first)
		if err != nil || !slices.Equal(placed.Values, first.Values) || placed.Extent != (grid.Extent{}) {
			t.Fatalf("it lies at %v, %v", placed.Extent, err)
		}
		carried, _, err := mask.Carry(placed, first, second)
		eachCell(second, func(east, south float64, column, row int) {
			want := float32(column + 100*row)
			if got := shadeAt(carried, east, south); err != nil || slices.Contains(first.Values, want) != (got == want) || got != want && got > 0 {
				t.Fatalf("the file's cell %d,%d lies under pixel %g, %v", column, row, got, err)
			}
		})
	})
}

func TestAMaskOfAnotherSizeFollowsOnlyByItsShape(t *testing.T) {
	source := cut(nil, "4,6,20x20", "vertical")
	if twice, _, _ := mask.Place(numbered(80, 60, nil), source); twice.Width != 40 || twice.Values[0] != 8+100*51 {
		t.Errorf("one of the source's shape has %d columns, and begins with %g", twice.Width, twice.Values[0])
	}
	for _, side := range []int{20, 64} {
		m := numbered(side, side, nil)
		if placed, remarks, _ := mask.Place(m, source); !slices.Equal(placed.Values, m.Values) || len(remarks) != 1 {
			t.Errorf("one of the crop's shape, %d pixels wide, was changed, with %q", side, remarks)
		}
	}
}

func TestLongitudesMayRunFromZero(t *testing.T) {
	degrees := func(west float64) grid.Map {
		return numbered(20, 20, &geo.Place{West: west, North: 44, CellX: 1.0 / 3600, CellY: 1.0 / 3600, Degrees: true, Keys: geo.EPSGKeys(geo.WGS84, true)})
	}
	if placed, _, err := mask.Place(degrees(246.1), mask.Source{Map: degrees(-113.9)}); err != nil || placed.Width != 20 || placed.Extent != (grid.Extent{}) {
		t.Errorf("it lies at %v, %v", placed.Extent, err)
	}
}
