package water

import (
	"slices"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// cpuBackend works in place, a row at a time.
//
// A step first works out the seams, which are the faces between bands of rows. The bands then need nothing of each
// other.
type cpuBackend struct {
	terrain *terrain.Terrain
	motion
	present sheet
	bands   []band
	seams   []faceRow // north of each band, and south of the last
	workers []*worker // each is made by the thread that first needs it

	seamJob, sweepJob, joinJob func(part, item int) // bound once
}

type band struct {
	terrain.Band
	lost int64
}

func newCPUBackend(g *terrain.Terrain, m motion) *cpuBackend {
	s := &cpuBackend{terrain: g, motion: m, workers: make([]*worker, g.Pool.Size())}
	s.motion = s.save()
	if m.load == nil {
		s.motion = newMotion(&g.Grid)
	}
	for _, rows := range g.Bands() {
		s.bands = append(s.bands, band{Band: rows})
	}
	s.seams = make([]faceRow, len(s.bands)+1)
	s.seamJob, s.sweepJob, s.joinJob = s.seam, s.sweep, s.join
	return s
}

func (s *cpuBackend) sheet(r *rules) *sheet {
	s.present = newSheet(s.terrain, r)
	s.present.loads, s.present.discharges = kernel.InMemory(s.load), kernel.InMemory(s.discharge)
	return &s.present
}

func (s *cpuBackend) pour(springs []inflow) {
	pourRow(&pouring{&s.present, kernel.InMemory(springs), len(springs), mostOnACell(springs)}, 0, len(springs))
}

func (s *cpuBackend) step() {
	g := s.terrain
	terrain.CopyToRim(&g.Grid, g.Water)
	if g.Edges == terrain.Wrap {
		terrain.CopyToRim(&g.Grid, s.load)
		terrain.CopyToRim(&g.Grid, s.discharge)
		terrain.CopyToRim(&g.Grid, s.discharge[g.Len():])
	}
	g.Pool.Each(len(s.seams), s.seamJob)
	g.Pool.Each(len(s.bands), s.sweepJob)
	g.Pool.Each(len(s.seams), s.joinJob)
	for i := range s.bands {
		g.Lost += s.bands[i].lost
	}
}

// seamRow is the row that has a seam on its north side.
func (s *cpuBackend) seamRow(seam int) int {
	if seam == len(s.bands) {
		return s.terrain.Rows
	}
	return s.bands[seam].From
}

// alongRow is the discharge through the faces along a row, and northOf that through those on its north side.
func (s *cpuBackend) alongRow(y int) []float32 {
	return s.discharge[s.terrain.Index(-1, y):][:s.terrain.Columns+1]
}

func (s *cpuBackend) northOf(y int) []float32 {
	return s.discharge[s.terrain.Len()+s.terrain.Index(0, y-1):][:s.terrain.Columns]
}

// worker returns that of a thread, ready for the present step.
func (s *cpuBackend) worker(part int) *worker {
	if s.workers[part] == nil {
		s.workers[part] = newWorker(s.terrain.Columns)
	}
	s.workers[part].sheet = s.present
	return s.workers[part]
}

func (s *cpuBackend) seam(part, item int) {
	if s.seams[item].discharge == nil {
		s.seams[item] = newFaceRow(s.terrain.Columns)
	}
	s.worker(part).northFaces(&s.seams[item], s.seamRow(item))
}

func (s *cpuBackend) sweep(part, item int) {
	g := s.terrain
	b := &s.bands[item]
	w, north := s.worker(part), &s.seams[item]
	var lost int64
	if b.From == 0 {
		lost -= north.crossed()
	}
	for y := b.From; y < b.To; y++ {
		south := &s.seams[item+1]
		if y+1 < b.To {
			south = &w.between[y&1]
			w.northFaces(south, y+1)
		}
		// No face needs the old discharge along this row any more, nor afterwards that on its north side.
		w.along.discharge = s.alongRow(y)
		w.faces(&w.along, w.eastOf(g.Index(-1, y)))
		w.north, w.south = north, south
		lost += w.cells(y)
		if y > b.From {
			copy(s.northOf(y), north.discharge)
		}
		north = south
	}
	if b.To == g.Rows {
		lost += north.crossed()
	}
	b.lost = lost
}

func (s *cpuBackend) join(_, item int) {
	copy(s.northOf(s.seamRow(item)), s.seams[item].discharge)
	if item < len(s.bands) {
		s.terrain.RefreshRimOf(s.bands[item].Band)
	}
}

func (s *cpuBackend) save() motion { return motion{slices.Clone(s.discharge), slices.Clone(s.load)} }
func (s *cpuBackend) close()       {}
