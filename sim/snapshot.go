package sim

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/run"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/source"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

// Heightmap is a grid of heights.
type Heightmap struct {
	Width, Height int       // in cells, each from 16 to 16385
	Values        []float32 // row by row, the north row first
	FullScale     float64   // the value of white, such as 65535; 0 if the values are metres
	CellSize      float64   // in metres; 0 if it is not known
	Black, White  float64   // the metres that 0 and FullScale stand for, unless the recipe says otherwise; both 0 if they are not known
	Georeference  string    // where the grid lies on the Earth, in a form of Gully's own; "" if it is not known

	FileWidth, FileHeight int // the cells of its file, before any crop or resampling; 0 if they are not known
}

// Snapshot is the terrain at one moment. It never changes, and any goroutine may use it.
type Snapshot struct {
	maps     run.Maps
	hasSea   bool
	seaLevel float64
	moment   *history.Moment // that its materials come from; nil if it has none
	placed   *placedCache    // shared by all that are dressed from it; may be nil
}

// newSnapshot takes the maps over. It compares the sea's level in float32, as the heights are rounded to that.
func newSnapshot(m run.Maps, seaLevel float64) *Snapshot {
	m.Cache = &mask.Cache{}
	s := &Snapshot{maps: m, hasSea: float32(m.Span.Low) <= float32(seaLevel), seaLevel: seaLevel}
	s.placed = &placedCache{}
	if s.hasSea {
		m.NeedWater()
	}
	return s
}

// Prepare returns the ground that a recipe starts from: heights at the recipe's size and scale, or noise if that
// is nil, with the objects that shape it. The notes say what had to be assumed.
// It leaves out the stamps that have a file; [PrepareWith] takes those.
func Prepare(recipe *Recipe, heights *Heightmap) (ground *Snapshot, notes []string, err error) {
	return PrepareWith(recipe, heights)
}

// PrepareWith is [Prepare] with the images that [Engine.Start] would get, of which it uses those of stamps.
func PrepareWith(recipe *Recipe, heights *Heightmap, images ...Mask) (ground *Snapshot, notes []string, err error) {
	g, start, err := prepareGround(recipe, (*grid.Map)(heights), convertAll(images, Mask.inner))
	if err != nil {
		return nil, nil, err
	}
	workers := pool.New(runtime.GOMAXPROCS(0))
	defer workers.Close()
	m := run.NewMaps(g.Sample(g.Size, workers))
	m.Flood(g.Sea())
	ground = newSnapshot(m, g.Sea())
	ground.moment = start
	return ground, g.Notes, nil
}

// prepareGround also returns the start of a run, for its materials. That is nil if an image is missing.
func prepareGround(r *Recipe, heights *grid.Map, images []history.Mask) (*source.Ground, *history.Moment, error) {
	if origin, err := history.NewOrigin(r.inner(), heights, images); err == nil {
		return origin.Ground, new(history.NewTake(origin, nil, schedule.Start).At(schedule.Start)), nil
	}
	g, err := source.New(r.inner(), heights)
	if err == nil {
		err = history.GiveStamps(g, r.inner(), images)
	}
	return g, nil, err
}

// Snapshot returns the terrain as it is now, with its water and the other [Layers] that are named.
// What is in transit is not in it. It has the recipe's size, also while a coarser level runs.
//
// NAME_mask, for one of [MaskNames], names a layer too: from 0 for black to 1 for white, or nil while that mask is off.
// So does the name of one of [Recipe.NamedMasks] or of an object. Its rules are judged on the snapshot's own terrain.
func (e *Engine) Snapshot(layers ...string) (s *Snapshot, err error) {
	if e.run == nil {
		return nil, errNotStarted
	}
	asked := e.sortLayers(layers)
	if len(asked.unknown) > 0 {
		return nil, e.errNoLayer(asked.unknown[0])
	}
	if err := asked.checkExpected(e.run); err != nil {
		return nil, err
	}
	err = e.withRun(func(r *run.Run) {
		m := r.WithNamedMasks(asked.named, asked.fields, func(fields []*field.Field) run.Maps {
			return r.Maps(fields, asked.kinds)
		})
		s = e.Moment().Dress(newSnapshot(m, r.Moment.Take.Origin.Ground.Sea()))
	})
	return s, err
}

// Sketch is a quick, small Snapshot: on the grid of the level that is running, reduced to at most side cells along
// its longer side. It has named masks and objects, but none of [MaskNames].
func (e *Engine) Sketch(side int, layers ...string) (s *Snapshot, err error) {
	if e.run == nil {
		return nil, errNotStarted
	}
	asked := e.sortLayers(layers)
	if err := asked.checkExpected(e.run); err != nil {
		return nil, err
	}
	err = e.withRun(func(r *run.Run) {
		m := r.WithNamedMasks(asked.named, asked.fields, r.LevelMaps)
		whole := newSnapshot(m, r.Moment.Take.Origin.Ground.Sea())
		s = e.Moment().Dress(newSnapshot(whole.maps.Reduced(side), whole.SeaLevel()))
	})
	return s, err
}

// askedLayers is what some names stand for.
type askedLayers struct {
	fields  []*field.Field
	kinds   []int    // places in MaskNames
	named   []string // named masks and objects
	unknown []string
}

// sortLayers is for an engine that has started.
func (e *Engine) sortLayers(names []string) (asked askedLayers) {
	for _, given := range names {
		name := recipe.Fold(given)
		kind := slices.IndexFunc(MaskNames(), func(mask string) bool { return mask+recipe.MaskSuffix == name })
		section, _ := e.run.Moment.Recipe.Section(name)
		switch f := field.Layer(name); {
		case name == MaterialLayers:
			asked.fields = append(asked.fields, layersFor(&e.run.Moment, name)...)
		case f != nil && !section.IsMask && section.Kind == nil: // a mask may have the name of a layer that gives way
			asked.fields = append(asked.fields, f)
		case kind >= 0:
			asked.kinds = append(asked.kinds, kind)
		case section.IsMask || section.Kind != nil:
			asked.named = append(asked.named, name)
		default:
			asked.unknown = append(asked.unknown, given)
		}
	}
	asked.fields = withoutRepeats(asked.fields)
	return asked
}

func (e *Engine) errNoLayer(name string) error {
	const mostListed = 20 // of the masks and objects
	named := e.Recipe().NamedMasks()
	for _, o := range e.Recipe().Objects() {
		named = append(named, o.Name)
	}
	if len(named) > mostListed {
		named = append(named[:mostListed], "or another mask or object")
	}
	return fmt.Errorf("there is no layer %q; use one of %s", name, strings.Join(append(Layers(), named...), ", "))
}

// Layer returns one of [Layers] or a mask, laid out as the heights are, or nil if it was not asked for. The water
// is there unasked, unless there has never been any. The values are the snapshot's own, and must not be changed.
func (s *Snapshot) Layer(name string) []float32 { return s.maps.Layers[recipe.Fold(name)] }

// Heightmap returns the heights in metres. Its Values are the snapshot's own, and must not be changed.
func (s *Snapshot) Heightmap() Heightmap { return Heightmap(s.maps.Heights) }

// Length is the metres from north to south on which objects are laid. The map has a whole number of rows, so that may
// differ from their sum by up to half of one.
func (s *Snapshot) Length() float64 {
	if works := s.maps.Works; works != nil && works.Length > 0 {
		return works.Length
	}
	return float64(s.maps.Heights.Height) * s.maps.Heights.CellSize
}

// Range returns the lowest and the highest height, in metres.
func (s *Snapshot) Range() (low, high float64) { return s.maps.Span.Low, s.maps.Span.High }

// SeaLevel is in metres, and -Inf if no ground is as low as a sea. All ground at or below it is sea.
// The water layer cannot tell that, as a sea whose bed is at its level has a depth of 0.
func (s *Snapshot) SeaLevel() float64 {
	if !s.hasSea {
		return math.Inf(-1)
	}
	return s.seaLevel
}

// Springs lists where those that were painted are, oldest first.
func (s *Snapshot) Springs() (places []Dab) {
	for _, spring := range s.maps.Springs {
		places = append(places, Dab{East: spring.East, South: spring.South})
	}
	return places
}
