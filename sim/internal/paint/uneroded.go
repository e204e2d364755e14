package paint

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/stroke"
)

// Uneroded is the ground that a run began with, on one grid. Strokes are painted on it only when it is needed.
type Uneroded struct {
	Map     grid.Map // whose values are never changed in place, as checkpoints and snapshots share them
	Added   float64  // by the strokes since the first step, in metres times cells
	strokes int      // how many it has
}

// AsPainted takes over ground that has all the strokes so far, so that it can get the later ones.
func (p Painter) AsPainted(m grid.Map) Uneroded {
	return Uneroded{Map: m, strokes: len(p.Marks.Strokes)}
}

// countingPlane adds up what it gains.
type countingPlane struct {
	brush.Plane
	added *float64
}

func (c countingPlane) WriteRow(x, y int, row []float32) {
	for i, was := range c.Values[y*c.Width+x:][:len(row)] {
		*c.added += float64(row[i]) - float64(was)
	}
	c.Plane.WriteRow(x, y, row)
}

// PaintPending paints the strokes that the ground lacks, and returns its heights.
func (p Painter) PaintPending(u *Uneroded) grid.Map {
	canvas := p.Canvas(u.Map)
	conditions := p.Conditions()
	roads := &p.Marks.Roads
	var lock Mask
	var copied bool
	for ; u.strokes < len(p.Marks.Strokes); u.strokes++ {
		s := p.Marks.Strokes[u.strokes]
		isBase := u.strokes < p.Marks.Base
		moves := s.Sculpts() || s.Tool == stroke.Erode && isBase
		if !moves && (!s.Locks() || len(roads.works) == 0) {
			continue
		}
		if !copied {
			u.Map.Values = slices.Clone(u.Map.Values)
			copied = true
		}
		if s.Tool == stroke.Erode {
			earlier := p.Marks.Strokes[:u.strokes]
			on := p.evaluator(u.Map, earlier)
			on.Relief = 0 // which is not known until all of these strokes are made
			lock.update(mask.Lock, p.Origin.MaskSources()[mask.Lock], on, earlier)
			if lock.white != nil {
				conditions.Lock = brush.Plane{Width: u.Map.Width, Values: lock.white}
			}
		}
		plane := brush.Plane{Width: u.Map.Width, Values: u.Map.Values}
		// A later road has its banks where the eroded ground needs them.
		// Banks here would show through as the source's detail, so it gets only its bed.
		var surface brush.Surface = countingPlane{plane, &u.Added}
		layRoad := canvas.GradeBed
		if isBase {
			surface = plane
			layRoad = canvas.Grade
		}
		for d := range s.BrushDabs {
			if moves {
				canvas.Write(surface, s.Touch(canvas, plane, d, conditions))
			}
		}
		roads.Lay(u.strokes, surface, layRoad)
	}
	return u.Map
}
