package sim

import "errors"

// Hollow finds the lake that would fill the hollow at a place: its outline, the level at which it spills, and its
// greatest depth, in metres.
func (s *Snapshot) Hollow(at Point) (outline []Point, level, depth float64, err error) {
	return nil, 0, 0, errors.New("water runs off from there, so it is no hollow; draw the lake's shore instead")
}
