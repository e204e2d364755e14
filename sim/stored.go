package sim

import "maps"

// CompletedBy returns a stored snapshot with the layers that it lacks, and the springs, taken from a replay of the same moment and size.
// The water and the change follow from the stored terrain, and not from the replay's.
func (s *Snapshot) CompletedBy(replay *Snapshot) *Snapshot {
	if s.heights.Width != replay.heights.Width || s.heights.Height != replay.heights.Height {
		return s
	}
	whole := *s
	whole.layers, whole.springs = maps.Clone(s.layers), replay.springs
	for name, values := range replay.layers {
		switch {
		case whole.layers[name] != nil || values == nil:
		case name == waterLayer: // which is stored if there has ever been any
			whole.layers[name] = make([]float32, len(values))
		case name == changeLayer:
			change := make([]float32, len(values))
			for i, height := range s.heights.Values {
				change[i] = height - (replay.heights.Values[i] - values[i])
			}
			whole.layers[name] = change
		default:
			whole.layers[name] = values
		}
	}
	return &whole
}
