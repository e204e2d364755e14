package waterway

const (
	// brookSides times the map's side is the most flow that is left beside a river's line, as beside a traced one.
	brookSides = 0.25
	// drainedWidths is the side of the least square that a river counts as draining, in its widths.
	drainedWidths = 70
)

// gatherFlow returns the greatest flow in a river's channel at each station or above it, before that is dug.
func (c *canvas) gatherFlow(r *River) []float32 {
	const mostSamples = 32 // to each side
	if c.flow == nil {
		return nil
	}
	gathered := make([]float32, len(r.Widths))
	step := c.Step()
	var most float32
	for i, at := range r.Line.Points {
		across := sideways(r.Line.Points[max(i-1, 0)], r.Line.Points[min(i+1, len(gathered)-1)])
		reach := float64(r.Widths[i]/2) + float64(2*rimCells*c.cell)
		samples := int(min(2*reach/c.cell, mostSamples))
		for k := -samples; k <= samples; k++ {
			place := at.Add(across.Times(float64(k) / float64(samples) * reach))
			if cell, onMap := cellAt(c.Grid, int(place.East/step.East), int(place.South/step.South)); onMap {
				most = max(most, c.flow[cell])
			}
		}
		side := drainedWidths * r.Widths[i]
		most = max(most, float32(min(side*side, c.Size.East*c.Size.South)/c.cell), float32(2*brookSides*c.side))
		gathered[i] = most
	}
	return gathered
}

// drawFlow puts all of a river's flow on the cells of its line.
func (c *canvas) drawFlow(r *River, gathered []float32) {
	if c.flow == nil {
		return
	}
	c.eachSquare(r.Line, 0, func(segment, x, y int) {
		if cell, onMap := cellAt(c.Grid, x, y); onMap && segment <= r.mouth {
			c.flow[cell] = max(c.flow[cell], gathered[segment])
		}
	})
}
