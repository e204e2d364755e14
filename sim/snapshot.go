package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	waterLayer  = "water"
	flowLayer   = "flow"
	changeLayer = "change"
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
	heights grid.Map
	span    grid.Range
	layers  map[string][]float32
	springs []process.Spring

	hasSea   bool
	seaLevel float64
}

func newSnapshot(heights grid.Map) *Snapshot {
	return &Snapshot{heights: heights, span: heights.Range(), layers: map[string][]float32{}}
}

// flood gives a snapshot of uneroded or enlarged ground its sea.
func (s *Snapshot) flood(sea float64) {
	shore := terrain.Shore(sea)
	if s.span.Low >= float64(shore) {
		return
	}
	if s.layers[waterLayer] == nil {
		s.layers[waterLayer] = make([]float32, len(s.heights.Values))
	}
	for i, height := range s.heights.Values {
		if height < shore {
			s.layers[waterLayer][i] = float32(max(sea-float64(height), 0))
		}
	}
}

// Snapshot returns the terrain as it is now, with its water and the other [Layers] that are named. What is in transit is not in it.
// It has the recipe's size, also while a coarser level runs.
//
// NAME_mask, for one of [MaskNames], names a layer too: from 0 for black to 1 for white, or nil while that mask is off.
func (e *Engine) Snapshot(layers ...string) (s *Snapshot, err error) {
	e.surely(func() { s, err = e.snapshot(layers) })
	return s, err
}

func (e *Engine) snapshot(layers []string) (*Snapshot, error) {
	s, err := e.levelSnapshot(slices.DeleteFunc(slices.Clone(layers), func(name string) bool { return maskOfLayer(name) >= 0 }))
	if err != nil {
		return nil, err
	}
	if !e.isOnLastLevel() {
		e.paintBoth()
		s = e.enlarge(s)
	}
	for _, name := range layers {
		if kind := maskOfLayer(name); kind >= 0 {
			s.layers[name] = e.maskLayer(kind)
		} else if name == changeLayer {
			s.addChange(e.last, e.machine.Pool)
		}
	}
	s.springs = e.springs
	s.setSeaLevel(e.origin.ground.sea())
	return s, nil
}

// maskOfLayer returns the place of a layer's mask in MaskNames, or -1.
func maskOfLayer(layer string) int {
	return slices.IndexFunc(MaskNames(), func(name string) bool { return name+maskSuffix == layer })
}

// levelSnapshot is on the grid of the level that is running, and lacks the change.
func (e *Engine) levelSnapshot(layers []string) (*Snapshot, error) {
	if e.ground == nil {
		return nil, errNotStarted
	}
	g := e.ground
	var s *Snapshot
	if e.at == beginning && e.stroked > 0 { // the terrain is made anew only when the run begins
		e.paintPresent()
		s = newSnapshot(e.present)
		s.flood(e.origin.ground.sea())
	} else {
		s = newSnapshot(grid.Map{Width: g.Width, Height: g.Height, Values: g.Metres(), CellSize: g.CellSize})
		s.layers[waterLayer] = g.AddSea(e.landWater())
	}
	if slices.ContainsFunc(layers, func(name string) bool { return name != waterLayer && name != changeLayer }) {
		g.Sync()
	}
	for _, name := range layers {
		switch {
		case !slices.Contains(Layers(), name):
			return nil, fmt.Errorf("there is no layer %q; use one of %s", name, strings.Join(Layers(), ", "))
		case name == changeLayer:
			e.paintPresent()
		case name != waterLayer && e.anchor != nil:
			s.layers[name] = e.pyramidLayer(name)
		case name != waterLayer:
			s.layers[name] = g.Layer(field.Layer(name))
		case s.layers[name] == nil:
			s.layers[name] = make([]float32, g.Width*g.Height)
		}
	}
	return s, nil
}

func (s *Snapshot) addChange(start grid.Map, workers *pool.Pool) {
	change := make([]float32, len(s.heights.Values))
	workers.Rows(len(change), 1, func(_, from, to int) {
		for i := from; i < to; i++ {
			change[i] = s.heights.Values[i] - start.Values[i]
		}
	})
	s.layers[changeLayer] = change
}

// Layer returns one of [Layers], laid out as the heights are, or nil if it was not asked for. The water
// is there unasked, unless there has never been any. The values are the snapshot's own, and must not be changed.
func (s *Snapshot) Layer(name string) []float32 { return s.layers[name] }

// Heightmap returns the heights in metres. Its Values are the snapshot's own, and must not be changed.
func (s *Snapshot) Heightmap() Heightmap { return Heightmap(s.heights) }

// Range returns the lowest and the highest height, in metres.
func (s *Snapshot) Range() (low, high float64) { return s.span.Low, s.span.High }

// NewSnapshot returns a snapshot of stored heights in metres, with some of [Layers]. It takes the values over.
func NewSnapshot(heights Heightmap, layers map[string][]float32) (*Snapshot, error) {
	m := grid.Map(heights)
	if err := grid.CheckSize(m.Width, m.Height); err != nil {
		return nil, err
	}
	// A run may take the ground far beyond the heights that a source may have.
	const farthest = 1e12
	if len(m.Values) != m.Width*m.Height || slices.ContainsFunc(m.Values, func(v float32) bool { return !(v > -farthest && v < farthest) }) {
		return nil, fmt.Errorf("a snapshot needs a height in metres for each of %dx%d cells", m.Width, m.Height)
	}
	if m.FullScale != 0 || !(m.CellSize > 0 && m.CellSize < farthest) {
		return nil, fmt.Errorf("a snapshot has metres and a cell size, and this has a FullScale of %g and a CellSize of %g", m.FullScale, m.CellSize)
	}
	s := newSnapshot(m)
	for name, values := range layers {
		switch {
		case !slices.Contains(Layers(), name):
			return nil, fmt.Errorf("there is no layer %q", name)
		case len(values) != len(m.Values) || slices.ContainsFunc(values, func(v float32) bool { return v-v != 0 }):
			return nil, fmt.Errorf("the layer %q needs a finite value for each of %dx%d cells", name, m.Width, m.Height)
		}
		s.layers[name] = values
	}
	return s, nil
}

// Springs lists where those that were painted are, oldest first.
func (s *Snapshot) Springs() (places []Dab) {
	for _, spring := range s.springs {
		places = append(places, Dab{East: spring.East, South: spring.South})
	}
	return places
}
