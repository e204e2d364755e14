package sim

import "github.com/gully/gully/internal/heightmap"

// Heightmap is a grid of heights. Name the fields in a literal: more may be added.
type Heightmap struct {
	Width, Height int       // in cells, each from 16 to 16385
	Values        []float32 // row by row, the north row first
	FullScale     float64   // the value of white, such as 65535; 0 if the values are metres
	CellSize      float64   // in metres; 0 if it is not known
}

// Snapshot is the terrain at one moment. It never changes, and any goroutine may use it.
type Snapshot struct {
	heights heightmap.Map
	span    heightmap.Range
}

func newSnapshot(heights heightmap.Map) *Snapshot { return &Snapshot{heights, heights.Range()} }

// Heightmap returns the heights in metres. Its Values are the snapshot's own, and must not be changed.
func (s *Snapshot) Heightmap() Heightmap { return Heightmap(s.heights) }

// Range returns the lowest and the highest height, in metres.
func (s *Snapshot) Range() (low, high float64) { return s.span.Low, s.span.High }
