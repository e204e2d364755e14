package export

import (
	"fmt"
	"slices"

	"github.com/gully/gully/internal/grid"
)

// Shape is a terrain's grid, in cells.
type Shape struct {
	Width, Height int
	Wraps         bool
}

// tiles counts those along a shape's longer side and along its shorter one. 0 leaves the number open.
func (r Request) tiles(s Shape) (longer, shorter int) {
	if r.Tiles.Down > 0 && s.Height > s.Width {
		return r.Tiles.Down, r.Tiles.Across
	}
	return max(r.Tiles.Across, 1), r.Tiles.Down
}

// sharedEdge is 1 if tiles have an edge in common.
func (r Request) sharedEdge() int {
	if engineOf(r.For).abutting {
		return 0
	}
	return 1
}

// repeatedEdge is 1 if the files repeat a wrapping terrain's first row and column after its last, or else 0.
func (r Request) repeatedEdge(s Shape) int {
	if s.Wraps && (engineOf(r.For).vertices || r.IsMesh() || max(r.Tiles.Across, r.Tiles.Down) > 1) {
		return r.sharedEdge()
	}
	return 0
}

// sizes lists the cells along its longer side that a terrain of that shape can be built with, or nil if any will do.
// The request must have passed Check.
func (r Request) sizes(s Shape) (sizes []int) {
	e := engineOf(r.For)
	shared := r.sharedEdge()
	tiles, _ := r.tiles(s)
	if e.sides == nil && tiles == 1 {
		return nil
	}
	for side := grid.MinSide; side <= grid.MaxSide; side++ {
		size := tiles*(side-shared) + shared - r.repeatedEdge(s)
		isTaken := (e.sides == nil || slices.Contains(e.sides, side)) && (e.fits == nil || e.fits(tiles, side))
		if size <= grid.MaxSide && isTaken {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// Fit returns the size nearest to a shape's own that suits the request. If the user asked for the shape's size,
// it is an error when that does not suit.
func (r Request) Fit(s Shape, asked bool) (int, error) {
	size := max(s.Width, s.Height)
	sizes := r.sizes(s)
	i, found := slices.BinarySearch(sizes, size)
	if sizes == nil || found {
		return size, nil
	}
	near := slices.Clone(sizes[max(i-1, 0):min(i+1, len(sizes))])
	if near[0] == size-r.repeatedEdge(s) { // it is the size of the file
		return near[0], nil
	}
	if !asked {
		if last := near[len(near)-1]; size*size > near[0]*last {
			return last, nil
		}
		return near[0], nil
	}
	e := engineOf(r.For)
	switch tiles, _ := r.tiles(s); {
	case e.sides == nil:
		return 0, fmt.Errorf("%d cells do not make %d equal tiles with shared edges; use %s",
			size, tiles, joinWords(near, "or"))
	case tiles > 1:
		return 0, fmt.Errorf("%d cells do not make %d tiles of a size that %s takes; use %s",
			size, tiles, e.title, joinWords(near, "or"))
	}
	for i := range near {
		near[i] += r.repeatedEdge(s)
	}
	return 0, fmt.Errorf("%s does not take %d cells along a side; use %s", e.title, size, joinWords(near, "or"))
}

// axes lays out a shape whose size fits.
func (r Request) axes(s Shape) (across, down axis, err error) {
	e := engineOf(r.For)
	shared := r.sharedEdge()
	begin := func(cells int) axis {
		covered := cells + r.repeatedEdge(s)
		return axis{cells: cells, wraps: s.Wraps, covered: covered, samples: covered, sharedEdge: shared}
	}
	long, short := begin(max(s.Width, s.Height)), begin(min(s.Width, s.Height))
	long.tiles, short.tiles = r.tiles(s)
	long.step = (long.samples - shared) / long.tiles
	quads := short.samples - shared
	asked := short.tiles
	if asked == 0 {
		short.tiles = max(1, (quads+long.step/2)/long.step)
	}
	switch {
	case e.sides == nil:
		short.step = (quads + short.tiles - 1) / short.tiles
		if asked == 0 { // rounding the step up can leave nothing for the last of many tiles
			short.tiles = (quads + short.step - 1) / short.step
		}
	case e.unit == nil || long.tiles > 1:
		short.step = long.step
		if e.unit != nil {
			short.tiles = (quads + long.step - 1) / long.step
		}
		short.samples = short.tiles*short.step + shared
		short.stretched = e.unit == nil && short.samples != short.covered
	default:
		unit := e.unit(long.samples)
		short.tiles = 1
		short.step = (quads + unit - 1) / unit * unit
		short.samples = short.step + shared
	}
	across, down = long, short
	if s.Height > s.Width {
		across, down = short, long
	}
	if _, last := short.tile(short.tiles - 1); last < 2 {
		err = fmt.Errorf("%d cells are too few for %d tiles; use fewer tiles, or a larger size",
			short.cells, short.tiles)
	} else if asked != 0 && asked != short.tiles {
		err = fmt.Errorf("tiles for %s are square, so this terrain makes %dx%d; ask for that, or for one number",
			e.title, across.tiles, down.tiles)
	}
	return across, down, err
}

// Unpadded takes a shape whose longer side fits, and returns the next size that needs no padding or stretching.
func (r Request) Unpadded(s Shape) (width, height int) {
	across, down, _ := r.axes(s)
	return across.samples - r.repeatedEdge(s), down.samples - r.repeatedEdge(s)
}
