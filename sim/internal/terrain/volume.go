package terrain

import "github.com/gully/gully/internal/grid"

// volumeOver is how far the map lies above its uneroded ground, in metres times cells.
func (t *Terrain) volumeOver(land *landStats, source grid.Map) float64 {
	rows := make([]float64, t.Height)
	t.Pool.Rows(t.Height, t.Width, func(_, from, to int) {
		subtractRows(rows[from:to], source.Values[from*t.Width:], t.Width)
		for y := from; y < to && t.heldMetres != nil; y++ {
			for x, metres := range t.heldMetres[y*t.Width:][:t.Width] {
				if t.isHeld(x, y) {
					rows[y] += float64(metres)
				}
			}
		}
	})
	gain := float64(float64(land.volume)*t.Quantum) + float64(float64(land.cells)*t.Datum)
	for _, sum := range rows {
		gain += sum
	}
	return gain
}

// subtractRows sets each sum to 0 less the values of its row, in their order. It takes two rows at once, as each
// subtraction waits for the one before.
func subtractRows(sums []float64, values []float32, width int) {
	for y := 0; y < len(sums); y += 2 {
		next := min(y+1, len(sums)-1)
		upper, lower := values[y*width:][:width], values[next*width:][:width]
		var first, second float64
		for x, value := range upper {
			first -= float64(value)
			second -= float64(lower[x])
		}
		sums[y], sums[next] = first, second
	}
}

// isHeld reports whether a cell of the map keeps its height. On a device, no brush may have moved the coast.
func (t *Terrain) isHeld(x, y int) bool {
	if t.Device == nil {
		return t.Bedrock[t.Cell(x, y)] == Held
	}
	return t.heldMetres[y*t.Width+x] < t.shore || t.Edges == Fixed && t.onBorder(x, y)
}
