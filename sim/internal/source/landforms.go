package source

import (
	"maps"
	"slices"
	"sync"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/layout/landform"
	"github.com/gully/gully/sim/internal/pyramid"
)

// siteCells is the longer side of the grid on which landforms see the ground around them.
const siteCells = 96

// landforms is what a Ground works out for them when it is first needed. Takes share it, so it has a lock.
type landforms struct {
	sync.Mutex
	pictures map[string]*landform.Picture // by the stamp's name
	site     grid.Map
	set      *landform.Set
	earlier  *landform.Set // of the ground that was reused, until there is a set
	// blended has the latest of each small size, perhaps by another ground's set. Reuse hands it on, so that only the
	// newest ground of an engine keeps it.
	blended map[pyramid.Size]landform.Blended
}

// SetStamp gives a stamp the heights of its file. It comes before any use of the ground. A stamp that names a file and
// is given none is left out.
func (g *Ground) SetStamp(name string, image *grid.Map) {
	if g.landforms.pictures == nil {
		g.landforms.pictures = map[string]*landform.Picture{}
	}
	g.landforms.pictures[name] = landform.NewPicture(image)
}

// HasStampsOf reports whether two grounds were given the same images.
func (g *Ground) HasStampsOf(other *Ground) bool {
	return g == other || maps.EqualFunc(g.pictures(), other.pictures(), func(a, b *landform.Picture) bool {
		return a.Image == b.Image
	})
}

func (g *Ground) pictures() map[string]*landform.Picture {
	g.landforms.Lock()
	defer g.landforms.Unlock()
	return g.landforms.pictures
}

// Reuse saves work by taking over what another ground has found out. hasSource says whether the two are the same
// without their objects.
func (g *Ground) Reuse(other *Ground, hasSource bool) {
	other.landforms.Lock()
	site, known, blended := other.landforms.site, other.landforms.pictures, other.landforms.blended
	earlier := other.landforms.set
	other.landforms.blended = nil
	other.landforms.Unlock()

	if earlier != nil && g != other {
		defer func() { // once the lock is free
			if hasSource {
				g.Landforms().TakeOver(earlier)
			} else {
				earlier.Forget()
			}
		}()
	}
	g.landforms.Lock()
	defer g.landforms.Unlock()
	if g.landforms.set == nil {
		g.landforms.earlier = earlier
	}
	if hasSource {
		g.landforms.blended = blended
	}
	if hasSource && g.landforms.site.Values == nil {
		g.landforms.site = site
	}
	pictures := maps.Clone(g.landforms.pictures)
	for name, ours := range pictures {
		if theirs := known[name]; theirs != nil && theirs.Image == ours.Image {
			pictures[name] = theirs
		}
	}
	g.landforms.pictures = pictures
}

// Backdrop returns the ground without its objects. What is decided for the whole map is the same on both.
func (g *Ground) Backdrop() *Ground {
	return &Ground{
		Size: g.Size, Values: g.Values, Fitted: g.Fitted, composed: g,
		source: g.source, noise: g.noise, landscape: g.landscape, zero: g.zero, full: g.full, flatSea: g.flatSea,
	}
}

// IsBackdrop reports whether the ground is another's Backdrop.
func (g *Ground) IsBackdrop() bool { return g.composed != nil }

// IsComposed reports whether any object shapes the ground, or that whose backdrop it is.
func (g *Ground) IsComposed() bool {
	isWaterway := func(o layout.Object) bool { return o.Kind == layout.River || o.Kind == layout.Lake }
	return g.IsBackdrop() || !g.Landforms().IsEmpty() || slices.ContainsFunc(g.objects, isWaterway)
}

// Site returns the ground without its objects, on a small grid that is the same at any output size.
func (g *Ground) Site() grid.Map {
	if g.IsBackdrop() {
		return g.composed.Site()
	}
	g.landforms.Lock()
	defer g.landforms.Unlock()
	return g.site()
}

func (g *Ground) site() grid.Map {
	if g.landforms.site.Values == nil {
		size := pyramid.Shape(siteCells, g.Aspect())
		size = pyramid.Size{Width: max(size.Width, 2), Height: max(size.Height, 2)}
		g.landforms.site = g.SamplePlain(size, pool.New(1))
	}
	return g.landforms.site
}

// Landforms returns those that are not hidden.
func (g *Ground) Landforms() *landform.Set {
	l := &g.landforms
	l.Lock()
	defer l.Unlock()
	if l.set != nil {
		return l.set
	}
	objects := slices.DeleteFunc(layout.OfKind(g.objects, landform.Kinds...), func(o layout.Object) bool {
		return g.fileStamps[o.Name] && l.pictures[o.Name] == nil
	})
	l.set = &landform.Set{}
	if len(objects) > 0 {
		site := g.site()
		on := g.Grid(pyramid.Size{Width: site.Width, Height: site.Height}, nil)
		l.set = landform.New(objects, landform.Site{
			Grid: on, Heights: site.Values, Seed: g.Seed(), Pictures: l.pictures, Earlier: l.earlier,
		})
	}
	l.earlier = nil
	return l.set
}

// Span is about the lowest and the highest ground, wherever on the map its objects are put.
func (g *Ground) Span() grid.Range {
	if g.IsBackdrop() {
		return g.composed.Span()
	}
	if set := g.Landforms(); !set.IsEmpty() {
		return set.Span()
	}
	return g.Site().Range()
}

func (g *Ground) blendLandforms(m grid.Map, workers *pool.Pool) {
	const keptCells = 1 << 19
	set, l := g.Landforms(), &g.landforms
	if set.IsEmpty() {
		return
	}
	size := pyramid.Size{Width: m.Width, Height: m.Height}
	l.Lock()
	earlier := l.blended[size]
	l.Unlock()
	set.Blend(g.Grid(size, workers), m.Values, earlier)
	if len(m.Values) > keptCells {
		return
	}
	l.Lock()
	defer l.Unlock()
	if l.blended == nil {
		l.blended = map[pyramid.Size]landform.Blended{}
	}
	l.blended[size] = landform.Blended{Set: set, Heights: slices.Clone(m.Values)}
}
