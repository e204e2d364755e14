package paint

import (
	"slices"
	"strings"
	"sync"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/stroke"
)

// Evaluator returns what works masks out on some heights, with all the paint so far.
func (p Painter) Evaluator(heights grid.Map) *mask.Evaluator {
	return p.evaluator(heights, p.Marks.Strokes)
}

// evaluator is Evaluator with only the first of the strokes.
func (p Painter) evaluator(heights grid.Map, strokes []*stroke.Stroke) *mask.Evaluator {
	size := pyramid.Size{Width: heights.Width, Height: heights.Height}
	coats := coats{p, p.Canvas(heights), strokes}
	return &mask.Evaluator{
		Builder: p.Origin.MaskBuilder(heights, p.Pool),
		Library: p.Origin,
		Cells:   p.Origin.Ground.Grid(size, p.Pool),
		Paint:   coats.apply,
		Coats:   coats,
		Sea:     new(p.Origin.Ground.Sea()),
		Works:   func() []layout.Object { return layout.OfKind(p.Origin.Recipe.Objects(), layout.Pad, layout.Road) },
		Streams: usualStreams,
	}
}

// usualStreams is the share of the map that a stream drains, for masks. The erosion must not depend on a palette's.
const usualStreams = 0.004

// coats is the paint of the named masks on one grid.
type coats struct {
	Painter
	canvas  brush.Grid
	strokes []*stroke.Stroke
}

// strokesFor returns the list that has those of a mask.
func (c coats) strokesFor(name string) []*stroke.Stroke {
	if material, isUncovering := strings.CutSuffix(name, mask.UncoveringSuffix); isUncovering {
		return c.strokesUncovering(material)
	}
	if recipe.HasRole(name) {
		return c.Origin.PaintStrokes()
	}
	return c.strokes
}

// strokesUncovering lists those on a material, and those that have laid another which is shown over it since.
func (c coats) strokesUncovering(material string) (strokes []*stroke.Stroke) {
	isShown := map[string]bool{}
	for _, s := range c.Origin.Recipe.OfRole(recipe.Material) {
		isShown[s.Name] = s.Enabled()
	}
	for _, s := range c.Origin.PaintStrokes() {
		if s.Name == material || strokes != nil && isShown[s.Name] && !s.Erase {
			strokes = append(strokes, s)
		}
	}
	return strokes
}

// signOf is 1 for a stroke of strokesFor that whitens a mask, -1 for one that darkens it, and else 0.
func signOf(s *stroke.Stroke, name string) float32 {
	switch own, isUncovering := strings.CutSuffix(name, mask.UncoveringSuffix); {
	case s.Name == own && !s.Erase:
		return 1
	case s.Name == own || isUncovering:
		return -1
	}
	return 0
}

// Strokes is for mask.Coats.
func (c coats) Strokes(name string) (on []any) {
	for _, s := range c.strokesFor(name) {
		if signOf(s, name) != 0 {
			on = append(on, s)
		}
	}
	return on
}

// Cells is for mask.Coats.
func (c coats) Cells(name string) []mask.CellPaint {
	return c.Named.paintOf(name, c.canvas, c.strokesFor(name)).cells
}

func (c coats) apply(name string, white []float32) {
	cells := c.Cells(name)
	c.Pool.Rows(len(cells), 1, func(_, from, to int) {
		for i := from; i < to; i++ {
			white[i] = portable.Clamp(white[i]+cells[i].Added, cells[i].Low, cells[i].High)
		}
	})
}

// namedPaint is the paint of one named mask on one grid.
type namedPaint struct {
	name          string
	width, height int
	cells         []mask.CellPaint // nil without any dabs
	seen          []*stroke.Stroke // the list, as far as it has been painted
	sign          float32          // of the stroke that is being painted
}

// ReadRow gives black, so that what a brush writes back is its dab alone.
func (n *namedPaint) ReadRow(_, _ int, row []float32) { clear(row) }

func (n *namedPaint) WriteRow(x, y int, row []float32) {
	cells := n.cells[y*n.width+x:]
	for i, dab := range row {
		dab = float32(dab * n.sign)
		c := &cells[i]
		c.Added += dab
		c.Low = portable.Clamp(c.Low+dab, 0, 1)
		c.High = portable.Clamp(c.High+dab, 0, 1)
	}
}

// update paints the strokes that it lacks.
func (n *namedPaint) update(canvas brush.Grid, strokes []*stroke.Stroke) {
	for _, s := range strokes[len(n.seen):] {
		if n.sign = signOf(s, n.name); n.sign == 0 {
			continue
		}
		if n.cells == nil {
			n.cells = slices.Repeat([]mask.CellPaint{{High: 1}}, n.width*n.height)
		}
		for d := range s.BrushDabs {
			canvas.Write(n, canvas.PaintMask(n, d, false))
		}
	}
	n.seen = strokes
}

// leadsTo reports whether a list begins with the strokes that it has seen. Those on materials can be taken back.
func (n *namedPaint) leadsTo(strokes []*stroke.Stroke) bool {
	return len(n.seen) <= len(strokes) && slices.Equal(n.seen, strokes[:len(n.seen)])
}

// cachedCells bounds a NamedCache to 96 MiB: 32 masks at 512², or two at 2048².
const cachedCells = 1 << 23

// NamedCache keeps the paint that was used last, so that the next stroke or frame need not repeat it.
// It depends on no recipe, and serves one list of strokes as that grows.
type NamedCache struct {
	recent []*namedPaint // the latest first
}

func (c *NamedCache) paintOf(name string, canvas brush.Grid, strokes []*stroke.Stroke) *namedPaint {
	n := &namedPaint{name: name, width: canvas.Width, height: canvas.Height}
	isSame := func(o *namedPaint) bool { return o.name == n.name && o.width == n.width && o.height == n.height }
	if i := slices.IndexFunc(c.recent, isSame); i >= 0 && c.recent[i].leadsTo(strokes) {
		n = c.recent[i]
	}
	n.update(canvas, strokes)
	if n.cells == nil {
		return n
	}
	c.recent = slices.Insert(slices.DeleteFunc(c.recent, isSame), 0, n)
	room := cachedCells
	c.recent = slices.DeleteFunc(c.recent, func(o *namedPaint) bool {
		room -= len(o.cells)
		return room < 0
	})
	return n
}

// SharedCache is a NamedCache for the snapshots of one run, which any goroutine may use.
type SharedCache struct {
	mutex sync.Mutex
	cache NamedCache
}

// Borrow returns the cache, and the call that gives it back. If it is nil or in use, that is an empty one.
func (s *SharedCache) Borrow() (_ *NamedCache, giveBack func()) {
	if s == nil || !s.mutex.TryLock() {
		return &NamedCache{}, func() {}
	}
	return &s.cache, s.mutex.Unlock
}
