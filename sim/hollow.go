package sim

import (
	"github.com/gully/gully/sim/internal/layout/waterway"
)

// Hollow finds the lake that would fill the hollow at a place: its outline for [Recipe.AddObject], the level at which
// it spills, and its greatest depth, in metres. The place may lie a little way up the hollow's side. A hollow that
// only a narrow gorge drains counts too, as the lake's shore will close that.
func (s *Snapshot) Hollow(at Point) (outline []Point, level, depth float64, err error) {
	h, err := waterway.FindHollow(s.maps.Heights, s.SeaLevel(), at.inner().Point)
	if err != nil {
		return nil, 0, 0, err
	}
	return convertAll(h.Outline, publicPoint), h.Level, h.Depth, nil
}
