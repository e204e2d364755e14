package relief

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim"
)

const fullSurvey = 2049 // cells along the longer side, at most

// site is what the surroundings say about a point. Its measures suit the map's size, and do not follow its resolution.
type site struct {
	sky           float32 // the share that is open
	hollow, basin float32 // how far it lies below the ground close by and further off: about ±1 in a marked valley or on a ridge
	flow          float32 // 0 on an open slope, and 1 in a river
	damp          float32 // the same, spread over the banks
	loose         float32 // 0 on bedrock, and 1 on deep sediment
	above         float32 // the slope a little way uphill, which sheds scree
	patch         float32 // broad noise
}

// surveyed is all that a survey depends on.
type surveyed struct {
	snapshot, anchor *sim.Snapshot
	side, source     int // its own cells along the longer side, and those of the ground that it is shrunk from
	exaggeration     float64
	landscape        bool // whether more than sky and hollow is wanted
}

// survey is the work that the sun and the palette have no part in.
type survey struct {
	surveyed
	width, height int
	sites         []site
	// The flow that rivers follow, and the ground under it.
	flow []float32
	bed  grid.Map
}

// update surveys the scene if it needs it. ground is its surface on the lit map.
func (v *survey) update(s *scene, ground grid.Map, workers *pool.Pool) {
	texels, limit, growth := max(ground.Width, ground.Height), fullSurvey, 2.0
	if s.Draft {
		limit, growth = s.draftSide, 3
	}
	side := s.halved(min(limit, texels))
	wanted := surveyed{s.snapshot, s.Anchor, side, min(texels, s.cells()), s.Exaggeration, s.isLandscape()}
	if wanted == v.surveyed {
		return
	}
	if texels > s.cells() {
		ground = s.surface()
	}
	ground = s.shrunk(ground, side, workers)
	v.surveyed, v.width, v.height = wanted, ground.Width, ground.Height
	v.sites = resize(v.sites, len(ground.Values))

	radius := max(1, side/300)
	near := blurred(ground.Values, v.width, radius, workers)
	perNear := 3.5 / (float32(radius) * float32(ground.CellSize) * max(meanSlope(ground), 0.1))
	workers.Rows(v.height, v.width, func(_, from, to int) {
		sky := make([]float32, v.width)
		for y := from; y < to && s.ctx.Err() == nil; y++ {
			openSky(sky, ground, y, ground.CellSize/s.Exaggeration, growth)
			for x, height := range rowOf(ground, y) {
				i := y*v.width + x
				v.sites[i] = site{sky: sky[x], hollow: clamp((near[i]-height)*perNear, -1.5, 1.5)}
			}
		}
	})
	if v.landscape && s.ctx.Err() == nil {
		v.readLand(s, ground, workers)
	}
	if s.ctx.Err() != nil {
		v.surveyed = surveyed{}
	}
}

// readLand fills in what decides the materials.
func (v *survey) readLand(s *scene, ground grid.Map, workers *pool.Pool) {
	extent := float32(ground.CellSize) * float32(v.side)
	var flow, sediment []float32
	if v.flow, v.bed = s.recorded("flow"), s.ground; v.flow == nil {
		flow = estimateFlow(ground)
		v.flow, v.bed = flow, ground
	} else {
		flow = s.shrunk(s.mapOf(v.flow), v.side, workers).Values
	}
	if layer := s.recorded("sediment"); layer != nil {
		sediment = s.shrunk(s.mapOf(layer), v.side, workers).Values
	}

	wet := make([]float32, len(flow))
	for i, amount := range flow {
		wet[i] = clamp(log2(1+amount*(60/extent))*(1.0/9), 0, 1.2)
	}
	banks, wide := max(1, v.side/150), max(2, v.side/50)
	damp := blurred(blurred(wet, v.width, banks, workers), v.width, banks, workers)
	far := blurred(ground.Values, v.width, wide, workers)
	perFar := 3.5 / (float32(wide) * float32(ground.CellSize) * max(meanSlope(ground), 0.05))

	steepness := make([]float32, len(flow))
	eachRow := func(job func(y int, east, south []float32)) {
		workers.Rows(v.height, v.width, func(_, from, to int) {
			east, south := make([]float32, v.width), make([]float32, v.width)
			for y := from; y < to; y++ {
				slopes(east, south, ground, y)
				job(y, east, south)
			}
		})
	}
	eachRow(func(y int, east, south []float32) {
		for x := range east {
			steepness[y*v.width+x] = sqrt(east[x]*east[x] + south[x]*south[x])
		}
	})
	stride, deep, easing := max(1, float32(v.side)/170), extent/2500, s.land().easing
	eachRow(func(y int, east, south []float32) {
		for x, height := range rowOf(ground, y) {
			i := y*v.width + x
			at, slope := &v.sites[i], steepness[i]
			at.basin, at.flow, at.damp = clamp((far[i]-height)*perFar, -1.5, 1.5), wet[i], saturate(3*damp[i]-0.3)
			if sediment != nil {
				at.loose = sediment[i] / (sediment[i] + deep)
			} else {
				at.loose = ease(0.75 + 0.5*at.basin - 3*slope)
			}
			dx, dy := east[x]*stride/(slope+0.01), south[x]*stride/(slope+0.01)
			for steps := float32(1); steps <= 2; steps++ {
				column, row := min(max(int(float32(x)+0.5+steps*dx), 0), v.width-1), min(max(int(float32(y)+0.5+steps*dy), 0), v.height-1)
				at.above += steepness[row*v.width+column] * easing / 2
			}
		}
		patches().mapRow(east, y, v.side, patchSamples, vector{})
		for x, noise := range east {
			v.sites[y*v.width+x].patch = noise
		}
	})
}

// meanSlope is a rough one, from a few rows.
func meanSlope(ground grid.Map) float32 {
	east, south := make([]float32, ground.Width), make([]float32, ground.Width)
	sum, count := float32(0), 0
	for y := 0; y < ground.Height; y += 1 + ground.Height/32 {
		slopes(east, south, ground, y)
		for x := range east {
			if slope := sqrt(east[x]*east[x] + south[x]*south[x]); slope > 0 { // the sea does not count
				sum, count = sum+slope, count+1
			}
		}
	}
	return sum / float32(max(count, 1))
}

// recorded returns a layer, or nil if there is none or no process has added to it.
func (s *scene) recorded(name string) []float32 {
	if layer := s.layer(name); slices.ContainsFunc(layer, func(value float32) bool { return value != 0 }) {
		return layer
	}
	return nil
}

func mixSites(out, from, to []site, at []sample) {
	for x, c := range at {
		s, a, b, share := &out[x], &from[c.first], &to[c.second], float32(c.share)*(1.0/256)
		s.sky, s.hollow = a.sky+(b.sky-a.sky)*share, a.hollow+(b.hollow-a.hollow)*share
		s.basin, s.flow = a.basin+(b.basin-a.basin)*share, a.flow+(b.flow-a.flow)*share
		s.damp, s.loose = a.damp+(b.damp-a.damp)*share, a.loose+(b.loose-a.loose)*share
		s.above, s.patch = a.above+(b.above-a.above)*share, a.patch+(b.patch-a.patch)*share
	}
}
