package brush

import (
	"math"

	"github.com/gully/gully/internal/grid"
)

const (
	// A bank leaves the bed at bankSlope, in m/m. It steepens from there, so that it meets any hillside within
	// bankReach of the map's longer side.
	bankSlope, bankReach = 0.75, 0.03
	// leastBed is the least half-width of a bed, in cells. It leaves no gap in a diagonal road.
	leastBed = 0.75
	// roadTile is the side of the squares of cells that are graded together.
	roadTile = 16
)

// Road is a line of flattened and locked ground. Its dabs have one radius and one falloff.
type Road []Dab

// station is a dab of a road, in cells.
type station struct{ x, y, height float64 }

// grader cuts and fills the ground along one road. Its lengths are in cells.
type grader struct {
	Grid
	stations []station
	bed      float64 // half of its width
	easing   float64 // how far along the road the bed's heights are averaged
	reach    float64 // of the banks, beyond the bed
	// model has the bed's heights if the dabs' own no longer hold. It is nil otherwise.
	model *Plane
}

// Grade gives a road a bed that is level from side to side, and banks of cut and fill. It begins at the dab from.
func (g Grid) Grade(heights Surface, road Road, from int) { g.grader(road).grade(heights, from) }

// GradeBed is Grade without the banks.
func (g Grid) GradeBed(heights Surface, road Road, from int) {
	r := g.grader(road)
	r.reach = math.SmallestNonzeroFloat32
	r.grade(heights, from)
}

// Regrade is Grade for a whole road that has been sculpted since. The bed gets the heights that it has on model, where
// it is graded already.
func (g Grid) Regrade(heights Surface, road Road, model Plane) {
	r := g.grader(road)
	r.model = &model
	for i := range r.stations {
		s := &r.stations[i]
		x, y := int(math.Round(s.x)), int(math.Round(s.y))
		if g.Wrap || x >= 0 && x < g.Width && y >= 0 && y < g.Height {
			s.height = r.modelAt(x, y)
		}
	}
	r.grade(heights, 0)
}

func (g Grid) grader(road Road) *grader {
	radius := g.Cells(road[0])
	r := &grader{Grid: g, reach: float64(bankReach * float64(max(g.Width, g.Height)))}
	r.bed = max(float64(radius*(1-road[0].Falloff/2)), leastBed)
	r.easing = max(float64(2*radius), r.bed+2)
	for _, d := range road {
		r.stations = append(r.stations, station{
			float64(d.East*float64(g.Width)) - 0.5, float64(d.South*float64(g.Height)) - 0.5, d.Height,
		})
	}
	return r
}

func (r *grader) modelAt(x, y int) float64 {
	return float64(r.model.Values[modulo(y, r.Height)*r.Width+modulo(x, r.Width)])
}

// grade works on the tiles within reach of stations[from:].
func (r *grader) grade(heights Surface, from int) {
	done := map[Window]bool{}
	var near, banking []station
	for _, s := range r.stations[from:] {
		reach := r.bed + max(r.reach, r.easing)
		first := func(at float64) int { return roadTile * int(math.Floor((at-reach)/roadTile)) }
		for y := first(s.y); float64(y) <= s.y+reach; y += roadTile {
			for x := first(s.x); float64(x) <= s.x+reach; x += roadTile {
				tile := Window{x, y, roadTile, roadTile}
				if done[tile] {
					continue
				}
				done[tile] = true
				tile = r.clip(tile)
				if tile.Width*tile.Height == 0 {
					continue
				}
				p := r.read(heights, tile)
				near, banking = r.stationsFor(p, near[:0], banking[:0])
				if len(near)+len(banking) > 0 {
					r.gradeTile(p, near, banking)
					r.Write(heights, p)
				}
			}
		}
	}
}

// stationsFor lists the stations that shape the bed in a patch, and those whose banks may cut or fill it.
func (r *grader) stationsFor(p Patch, near, banking []station) (_, _ []station) {
	span := grid.Map{Values: p.Values}.Range()
	for _, s := range r.stations {
		across := max(float64(p.X)-s.x, s.x-float64(p.X+p.Width-1), 0)
		down := max(float64(p.Y)-s.y, s.y-float64(p.Y+p.Height-1), 0)
		if max(across, down) >= r.bed+max(r.reach, r.easing) {
			continue
		}
		distance := length(across, down)
		if distance < r.easing {
			near = append(near, s)
		}
		if max(span.High-s.height, s.height-span.Low) > r.bank(distance) {
			banking = append(banking, s)
		}
	}
	return near, banking
}

// bank is how many metres the ground may lie above or below a station, at a distance from it.
func (r *grader) bank(distance float64) float64 {
	beyond := max(distance-r.bed, 0)
	if beyond >= r.reach {
		return math.Inf(1)
	}
	return bankSlope * r.CellSize * beyond / (1 - beyond/r.reach)
}

func (r *grader) gradeTile(p Patch, near, banking []station) {
	for i, value := range p.Values {
		x, y := p.X+i%p.Width, p.Y+i/p.Width
		floor, ceiling := math.Inf(-1), math.Inf(1)
		for _, s := range banking {
			bank := r.bank(length(float64(x)-s.x, float64(y)-s.y))
			floor, ceiling = max(floor, s.height-bank), min(ceiling, s.height+bank)
		}
		height := min(max(float64(value), floor), ceiling)
		// Beside a steep road, and between the legs of a hairpin, one station's cut meets another's fill.
		if floor > ceiling {
			height = (floor + ceiling) / 2
		}
		if level, distance := r.bedAt(x, y, near); distance <= r.bed && r.model != nil {
			height = r.modelAt(x, y)
		} else if bank := r.bank(distance); distance < r.easing {
			height = min(max(height, level-bank), level+bank)
		}
		p.Values[i] = float32(height)
	}
}

// bedAt returns the road's height beside a cell, as a weighted mean of the stations, and the distance to the nearest.
func (r *grader) bedAt(x, y int, near []station) (level, distance float64) {
	var weights, rises float64
	distance = math.Inf(1)
	for _, s := range near {
		d := length(float64(x)-s.x, float64(y)-s.y)
		if d >= r.easing {
			continue
		}
		// Heights count from the first station's, so that a level road is exactly level.
		if weights == 0 {
			level = s.height
		}
		weight := 1 - d*d/(r.easing*r.easing)
		weight = float64(weight*weight) + 1e-12
		weights += weight
		rises += float64(weight * (s.height - level))
		distance = min(distance, d)
	}
	if weights == 0 {
		return 0, distance
	}
	return level + rises/weights, distance
}

func length(across, down float64) float64 {
	return math.Sqrt(float64(across*across) + float64(down*down))
}
