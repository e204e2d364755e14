package landform

import (
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
)

// The blends, in the order of the parameter's choices.
const (
	add = iota
	higher
	lower
	replace
)

// stamp is a heightmap, or a landscape of noise, that fades out towards its edge.
type stamp struct {
	footprint
	frame
	half        layout.Point // of its width and its length
	blend       int
	feather     float64
	ragged      ripple
	zero, scale float32 // a value of the image stands for zero + scale × value metres

	landscape *landscape // nil if it has a picture
	image     grid.Map   // that suits a grid; see withPictures
}

// probeCells is the width of the copy of a stamp on which its edge and its slopes are measured.
const probeCells = 48

func (p *planner) stamp(o layout.Object, key uint32) form {
	width, at := o.Values["width"], o.Knots[0].Point
	s := &stamp{frame: frame{at, layout.Point{East: 1}.Turned(o.Values["rotation"])}}
	s.picture = p.Pictures[o.Name]
	s.footprint.origin, s.size, s.blend = at, width, int(o.Values["blend"])
	s.half = layout.Point{East: width / 2, South: width / 2}
	s.feather = o.Values.Suggest("feather", min(width/5, grid.MaxMetres))
	s.ragged = newRipple(s.frame, key, width/3, 3, 0.5)

	var probe grid.Map
	span := grid.Range{High: 1}
	if s.picture != nil {
		probe, span = s.picture.prepared().across(probeCells), s.picture.prepared().span
		s.half.South *= float64(s.picture.Image.Height) / float64(s.picture.Image.Width)
		own, ok := s.picture.ownHeight(width)
		if !ok {
			own = naturalRise(width, naturalShare(probe, span))
		}
		o.Values.Suggest("height", withinLimits(own))
	} else {
		values := param.Defaults(noise.Params)
		for key := range values {
			values[key] = o.Values.Suggest("noise."+key, values[key])
		}
		s.landscape = p.landscape(o.Name, values, key)
		probe = s.landscape.probe
		o.Values.Suggest("height", naturalRise(width, values["relief"]))
	}
	height, scale := o.Values["height"], 0.0
	if span.High > span.Low {
		scale = height / (span.High - span.Low)
	}
	p.seat(s, o, float64((edgeLevel(probe, s.blend)-span.Low)*scale))
	s.zero, s.scale = float32(o.Values["base"]-float64(span.Low*scale)), float32(scale)
	along, across := s.axis.Times(s.half.East), rightOf(s.axis).Times(s.half.South)
	s.box = layout.BoxAround(at.Add(along).Add(across), at.Add(along).Sub(across), at.Sub(along).Add(across),
		at.Sub(along).Sub(across))
	return s
}

// seat works out the base of a stamp whose edge lies that far above its lowest point, and the heights that it spans.
func (p *planner) seat(s *stamp, o layout.Object, edge float64) {
	base, stated := o.Values["base"]
	switch {
	case s.blend == add:
		base = p.middle() + o.Values.Suggest("base", -edge)
	case !stated:
		level := p.levelAt(s.frame.origin, p.groundAround(s.half.East, s.frame.origin))
		o.Values["base"] = withinLimits(level - edge)
		base = p.middle() - edge
	}
	s.heights = grid.Range{Low: base, High: base + o.Values["height"]}
	switch s.blend {
	case higher:
		s.heights.Low = p.middle()
	case lower:
		s.heights.High = p.middle()
	}
}

// edgeLevel is the value of an image that is to meet the ground. For a stamp that raises it that is a low one of its
// border, so that its valleys are no pits, and for one that lowers it a high one.
func edgeLevel(m grid.Map, blend int) float64 {
	var border []float32
	for i, value := range m.Values {
		if x, y := i%m.Width, i/m.Width; min(x, y) == 0 || x == m.Width-1 || y == m.Height-1 {
			border = append(border, value)
		}
	}
	slices.Sort(border)
	tenths := [...]int{add: 1, higher: 1, lower: 9, replace: 5}[blend]
	return float64(border[len(border)*tenths/10])
}

// naturalShare is the height that gives an image natural slopes, as a share of its width.
func naturalShare(m grid.Map, span grid.Range) float64 {
	const slope, most = 0.3, 0.3
	var sum float64
	for i, value := range m.Values {
		around := m.Neighbours(i)
		for _, neighbour := range around {
			sum += math.Abs(float64(m.Values[neighbour] - value))
		}
	}
	// The mean of a gradient's parts along the axes is 2/π of its length.
	gradient := sum / float64(4*len(m.Values)) * (math.Pi / 2) * float64(m.Width)
	if gradient == 0 {
		return most
	}
	return min(slope*(span.High-span.Low)/gradient, most)
}

// landscape is a stamp's noise. Finding its range takes a while, so it goes from one set to the next.
type landscape struct {
	*noise.Landscape
	values param.Values
	key    uint32
	probe  grid.Map
}

func (p *planner) landscape(name string, values param.Values, key uint32) *landscape {
	if p.Earlier != nil && p.Earlier.stamps[name] != nil {
		if l := p.Earlier.stamps[name].landscape; l != nil && l.key == key && maps.Equal(l.values, values) {
			return l
		}
	}
	l := &landscape{Landscape: noise.New(values, key, 1, false), values: values, key: key}
	l.probe = l.image(probeCells, pool.New(1))
	return l
}

func (l *landscape) image(cells int, workers *pool.Pool) grid.Map {
	return grid.Map{Width: cells, Height: cells, Values: l.On(cells, cells, 0, 1).Heights(workers)}
}

// withPictures returns the forms with the image of each stamp that is needed, at the size that suits a grid.
func withPictures(forms []form, g layout.Grid, isNeeded func(f form) bool) []form {
	const allCells, fewest, most = 1 << 25, 8, 1024 // of the images of noise, which are kept until the grid is done
	forms = slices.Clone(forms)
	var stamps []*stamp
	count := countStamps(forms)
	for i, f := range forms {
		if s, ok := f.(*stamp); ok && isNeeded(f) {
			stamps = append(stamps, new(*s))
			forms[i] = stamps[len(stamps)-1]
		}
	}
	w := window{tile: &tile{grid: g}}
	for _, s := range stamps {
		columns := s.size / g.Step().East
		if s.picture != nil {
			// A copy with up to a third more cells than the grid still has next to nothing that could alias.
			s.image = s.picture.prepared().across(columns / 1.5)
			continue
		}
		finest := max(s.size/w.finest(s.size), most*s.size/max(g.Size.East, g.Size.South))
		columns = min(columns, finest, most, math.Sqrt(allCells/float64(count)))
		s.image = s.landscape.image(max(int(columns), fewest), g.Pool)
	}
	return forms
}

func countStamps(forms []form) (count int) {
	for _, f := range forms {
		if _, isStamp := f.(*stamp); isStamp {
			count++
		}
	}
	return count
}

func (s *stamp) clear(*window) {}

// cover is 1 inside the feather, and 0 at the edge. The feather rounds the corners, and is ragged.
func (s *stamp) cover(w *window) []float32 {
	shorter := min(s.half.East, s.half.South)
	feather := max(min(s.feather, shorter), w.cell()/2)
	corner := min(2*s.feather, shorter)
	cover := w.field(min(feather, s.size/4)/6, func(l *lattice) []float32 {
		depths := s.ragged.on(w.tile, l, 0.9)
		for i, at := range l.each {
			local := s.local(at)
			east, south := math.Abs(local.East)-s.half.East+corner, math.Abs(local.South)-s.half.South+corner
			beyond := layout.Point{East: max(east, 0), South: max(south, 0)}.Length() + min(max(east, south), 0)
			depth := float32((corner - beyond) / feather)
			depths[i] = depth + float32(portable.Greatest(depth*(1-depth), 0)*depths[i])
		}
		return depths
	})
	for i, depth := range cover {
		cover[i] = smoothStep(depth)
	}
	return cover
}

func (s *stamp) build(w *window) {
	cover := s.cover(w)
	values := w.field(s.size/float64(s.image.Width)/1.5, w.byPlace(func(at layout.Point) float64 {
		local := s.local(at)
		return float64(sample(&s.image, 0.5+local.East/(2*s.half.East), 0.5+local.South/(2*s.half.South)))
	}))
	height, bed, claim := w.tile.planes[heightPlane], w.tile.planes[bedPlane], w.tile.planes[claimPlane]
	for i, cell := range w.cells {
		share, metres := cover[i], s.zero+float32(s.scale*values[i])
		for _, ground := range [...]*float32{&height[cell], &bed[cell]} {
			switch {
			case s.blend == add:
				*ground += float32(share * metres)
			case s.blend == replace, s.blend == higher && metres > *ground, s.blend == lower && metres < *ground:
				*ground = portable.Mix(*ground, metres, share)
			}
		}
		if s.blend == replace {
			claim[cell] *= 1 - share
		}
	}
}

func (s *stamp) grip(w *window) {
	pull := w.pull(s.size)
	if pull == 0 {
		return
	}
	cover, pulls := s.cover(w), w.tile.planes[pullPlane]
	for i, cell := range w.cells {
		pulls[cell] = portable.Greatest(pulls[cell], pull*cover[i])
	}
}
