package water

import (
	"slices"

	"github.com/gully/gully/sim/internal/terrain"
)

// cpuSheet works in place, a row at a time. Its discharge has a plane for the cells' east faces, and then one for their south faces.
//
// A step first works out the seams, which are the faces between bands of rows. The bands then need nothing of each other.
type cpuSheet struct {
	ground *terrain.Terrain
	motion
	rock    hardRock
	rules   *rules
	bands   []band
	seams   []faceRow // north of each band, and south of the last
	workers []*worker // each is made by the thread that first needs it

	seamJob, sweepJob, joinJob func(part, item int) // bound once
}

type band struct {
	terrain.Band
	lost int64
	pace float32
}

func newCPUSheet(ground *terrain.Terrain, m motion) *cpuSheet {
	s := &cpuSheet{ground: ground, motion: m, workers: make([]*worker, ground.Pool.Size())}
	s.motion = s.save()
	if m.load == nil {
		s.motion = newMotion(&ground.Grid)
	}
	for _, rows := range ground.Bands() {
		s.bands = append(s.bands, band{Band: rows})
	}
	s.seams = make([]faceRow, len(s.bands)+1)
	s.seamJob, s.sweepJob, s.joinJob = s.seam, s.sweep, s.join
	return s
}

func (s *cpuSheet) step(r *rules, springs []gush) {
	g := s.ground
	for _, spring := range springs {
		if g.Heights[spring.cell] > g.Sea {
			g.Water[spring.cell] += spring.depth
		}
	}
	s.rules, s.rock = r, newHardRock(g)
	if r.shower > 0 {
		s.rain(r)
	}
	terrain.Surround(&g.Grid, g.Water)
	if g.Edges == terrain.Wrap {
		terrain.Surround(&g.Grid, s.load)
		terrain.Surround(&g.Grid, s.discharge)
		terrain.Surround(&g.Grid, s.discharge[g.Len():])
	}
	g.Pool.Each(len(s.seams), s.seamJob)
	g.Pool.Each(len(s.bands), s.sweepJob)
	g.Pool.Each(len(s.seams), s.joinJob)
	for i := range s.bands {
		g.Lost += s.bands[i].lost
	}
}

// seamRow is the row that has a seam on its north side.
func (s *cpuSheet) seamRow(seam int) int {
	if seam == len(s.bands) {
		return s.ground.Rows
	}
	return s.bands[seam].From
}

// alongRow is the discharge through the faces along a row, and northOf that through those on its north side.
func (s *cpuSheet) alongRow(y int) []float32 {
	return s.discharge[s.ground.Index(-1, y):][:s.ground.Columns+1]
}

func (s *cpuSheet) northOf(y int) []float32 {
	return s.discharge[s.ground.Len()+s.ground.Index(0, y-1):][:s.ground.Columns]
}

func (s *cpuSheet) seam(_, item int) {
	if s.seams[item].discharge == nil {
		s.seams[item] = newFaceRow(s.ground.Columns)
	}
	s.northFaces(&s.seams[item], s.seamRow(item))
}

func (s *cpuSheet) sweep(part, item int) {
	g, b := s.ground, &s.bands[item]
	if s.workers[part] == nil {
		s.workers[part] = newWorker(g.Columns)
	}
	w, north := s.workers[part], &s.seams[item]
	var lost int64
	if b.From == 0 {
		lost -= north.crossed()
	}
	for y := b.From; y < b.To; y++ {
		south := &s.seams[item+1]
		if y+1 < b.To {
			south = &w.between[y&1]
			s.northFaces(south, y+1)
		}
		// No face needs the old discharge along this row any more, nor afterwards that on its north side.
		w.along.discharge = s.alongRow(y)
		s.faces(&w.along, g.Index(-1, y), 1, g.Stride, 0)
		lost += s.cells(w, north, south, g.Index(0, y))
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

func (s *cpuSheet) join(_, item int) {
	copy(s.northOf(s.seamRow(item)), s.seams[item].discharge)
	if item < len(s.bands) {
		s.ground.RefreshRimOf(s.bands[item].Band)
	}
}

func (s *cpuSheet) pace(*rules) (most float32) {
	s.ground.Pool.Each(len(s.bands), func(_, item int) {
		b := &s.bands[item]
		var most float32
		for y := b.From; y < b.To; y++ {
			most = max(most, s.paceOf(y))
		}
		b.pace = most
	})
	for i := range s.bands {
		most = max(most, s.bands[i].pace)
	}
	return most
}

func (s *cpuSheet) settle(*rules) {
	g := s.ground
	g.SumRows(func(row int) int64 {
		heights, loads := g.Heights[row:][:g.Columns], s.load[row:][:g.Columns]
		for x, load := range loads {
			heights[x] += load
		}
		clear(loads)
		return 0
	})
}

func (s *cpuSheet) save() motion { return motion{slices.Clone(s.discharge), slices.Clone(s.load)} }
func (s *cpuSheet) close()       {}
