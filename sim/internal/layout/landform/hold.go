package landform

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
)

// pin is a place on a crest, around which the ground is lifted as a whole by what the crest has lost.
type pin struct {
	at     layout.Point
	radius float64
}

// leeway is how far a summit, a top or a floor may depart from its height, in metres. rise is its distance from the
// ground around it.
func leeway(rise, height float64) float64 {
	return min(0.008*rise, max(0.015*math.Abs(height), 0.001*rise))
}

// pull is the share of its shape that a form of that size gets back. On a few cells erosion could only blur it, and on
// many it carves it.
func (w *window) pull(size float64) float32 {
	const few, many = 8, 260 // cells across
	const negligible = 0.03
	cells := size / w.cell()
	left := min(max((many-cells)/(many-few), 0), 1)
	return float32(max(float64(left*left*left)-negligible, 0) / (1 - negligible))
}

// Grip is how the cells of one grid are tied to the landforms. It never changes.
type Grip struct {
	set   *Set
	forms []form
	// On a small grid, which is held many times, these are worked out once. Otherwise they are nil.
	pulls, grips []float32
}

// Grip works out what it is worth keeping for a grid.
func (s *Set) Grip(g layout.Grid, keep bool) *Grip {
	grip := &Grip{set: s, forms: s.forms}
	if !keep {
		return grip
	}
	grip.pulls, grip.grips = make([]float32, g.Width*g.Height), make([]float32, g.Width*g.Height)
	s.eachTile(g, s.forms, func(t *tile) {
		t.grip()
		for y := range t.rows {
			copy(t.row(grip.pulls, y), t.planes[pullPlane][y*t.columns:])
			copy(t.row(grip.grips, y), t.planes[gripPlane][y*t.columns:])
		}
	})
	return grip
}

// Bytes is the memory that it keeps alive.
func (g *Grip) Bytes() int {
	if g == nil {
		return 0
	}
	return 4 * (len(g.pulls) + len(g.grips))
}

func (t *tile) grip() {
	clear(t.planes[pullPlane])
	clear(t.planes[gripPlane])
	t.eachWindow(form.grip)
}

// isSmall reports whether a form has so few cells that its whole shape is drawn back.
func isSmall(f form, g layout.Grid) bool {
	w := window{lattice: lattice{step: g.Step()}}
	return w.pull(f.extent().size) > 0
}

// Small leaves out the landforms that a grid resolves well. It is nil if that is all of them.
func (g *Grip) Small(on layout.Grid) *Grip {
	return g.only(func(f form) bool { return isSmall(f, on) })
}

// Sharp is Small with the summits and the cliffs, which are all that even a slight erosion spoils.
func (g *Grip) Sharp(on layout.Grid) *Grip {
	return g.only(func(f form) bool {
		kind := f.extent().object.Kind
		return kind == layout.Peak || kind == layout.Plateau || isSmall(f, on)
	})
}

func (g *Grip) only(keeps func(f form) bool) *Grip {
	forms := slices.DeleteFunc(slices.Clone(g.forms), func(f form) bool { return !keeps(f) })
	if len(forms) == 0 {
		return nil
	}
	return &Grip{set: g.set, forms: forms}
}

// Hold turns eroded heights, in place, into how far each cell is to rise. goal is the uneroded ground.
//
// First the pins lift whole mountains, which keeps what erosion has carved. Small forms are then pulled towards their
// shape. What still departs by more than the grip allows is taken back, and as that grows with the distance from a
// summit, it makes no pimple.
func (g *Grip) Hold(on layout.Grid, heights, goal []float32) {
	lost := losses(g.forms, on, heights, goal)
	g.set.eachTile(on, g.forms, func(t *tile) {
		if len(t.placed) == 0 {
			for y := range t.rows {
				clear(t.row(heights, y))
			}
			return
		}
		if g.pulls == nil {
			t.grip()
		}
		clear(t.planes[pinPlane])
		clear(t.planes[weightPlane])
		t.eachWindow(func(f form, w *window) { w.lift(f.extent().pins, lost[f]) })
		for y := range t.rows {
			part := func(plane int) []float32 { return t.planes[plane][y*t.columns:][:t.columns] }
			pulls, grips := part(pullPlane), part(gripPlane)
			if g.pulls != nil {
				pulls, grips = t.row(g.pulls, y), t.row(g.grips, y)
			}
			holdRow(t.row(heights, y), t.row(goal, y), part(pinPlane), part(weightPlane), pulls, grips)
		}
	})
}

func holdRow(heights, goal, lifts, weights, pulls, grips []float32) {
	for x, height := range heights {
		if weights[x]+pulls[x]+grips[x] == 0 {
			heights[x] = 0
			continue
		}
		lost := goal[x] - height
		left := lost
		if weights[x] > 0 {
			left -= lifts[x] / portable.Sqrt(1+float32(weights[x]*weights[x]))
		}
		left = float32(left * (1 - pulls[x]))
		// This leaves a small difference as it is, and takes a large one to the grip's limit.
		if over := float32(left * grips[x]); over != 0 {
			over *= over
			left /= portable.Sqrt(portable.Sqrt(1 + float32(over*over)))
		}
		heights[x] = lost - left
	}
}

// losses returns how far the highest ground at each pin lies below that of the goal.
func losses(forms []form, g layout.Grid, heights, goal []float32) map[form][]float32 {
	const near, steps = 0.12, 4 // the share of a pin's radius that is searched, at so many places each way
	all := map[form][]float32{}
	for _, f := range forms {
		all[f] = make([]float32, len(f.extent().pins))
	}
	g.Pool.Each(len(forms), func(_, n int) {
		for i, p := range forms[n].extent().pins {
			// A pin that is off the map, or smaller than a cell, has nothing to go by.
			isOn := g.Wrap || layout.Box{Max: g.Size}.Overlaps(layout.BoxAround(p.at))
			if !isOn || p.radius < g.Step().East {
				continue
			}
			is, was := math.Inf(-1), math.Inf(-1)
			for y := -steps; y <= steps; y++ {
				for x := -steps; x <= steps; x++ {
					if x*x+y*y <= steps*steps {
						at := p.at.Add(layout.Point{East: float64(x), South: float64(y)}.Times(near * p.radius / steps))
						is, was = max(is, g.Sample(heights, at)), max(was, g.Sample(goal, at))
					}
				}
			}
			all[forms[n]][i] = float32(was - is)
		}
	})
	return all
}

// lift adds some pins to the tile's planes.
func (w *window) lift(pins []pin, losses []float32) {
	const centreWeight = 3
	box := w.box()
	lifts, weights := w.tile.planes[pinPlane], w.tile.planes[weightPlane]
	for n, p := range pins {
		if losses[n] == 0 || !box.Overlaps(layout.BoxAround(p.at).Grown(p.radius)) {
			continue
		}
		across := w.tile.scratch(w.columns)
		for column := range across {
			east := float32((w.at(column, 0).East - p.at.East) / p.radius)
			across[column] = float32(east * east)
		}
		for row := range w.rows {
			south := float32((w.at(0, row).South - p.at.South) / p.radius)
			inRow := 1 - float32(south*south)
			first := w.start + row*w.tile.columns
			for column := 0; inRow > 0 && column < len(across); column++ {
				if weight := inRow - across[column]; weight > 0 {
					weight = float32(centreWeight * weight * weight * weight)
					lifts[first+column] += float32(weight * losses[n])
					weights[first+column] += weight
				}
			}
		}
		w.tile.used -= len(across)
	}
}
