package mend

// diffuse evens out gentle ground. On steep ground, where ridges and gullies are as small as the rounding, it evens out
// only the curvature, which leaves them their height.
func (t *terraces) diffuse(values, bends []float32, isNoisy bool) {
	const rounds, rate, curvatureRate = 5, 0.2, 1.0 / 40
	half, whole := float32(t.step/2), float32(0.999*t.step) // which rounding cannot make more than a step
	if isNoisy {
		half = whole
	}
	low, high := t.low, t.high
	shoreBelow := low
	shoreAbove := high
	if t.hasSea {
		shoreBelow += float32(1.5 * t.step)
	}
	if t.hasPlateau {
		shoreAbove -= float32(1.5 * t.step)
	}
	for range rounds {
		t.workers.Rows(t.height, t.width, func(_, from, to int) {
			for y := from; y < to; y++ {
				t.laplacian(bends[y*t.width:][:t.width], values, y)
			}
		})
		t.workers.Rows(t.height, t.width, func(_, from, to int) {
			wrinkles := make([]float32, t.width)
			for y := from; y < to; y++ {
				t.laplacian(wrinkles, bends, y)
				first := y * t.width
				row := values[first:][:t.width]
				stored := t.stored[first:][:t.width]
				kinds := t.kinds[first:][:t.width]
				bend := bends[first:][:t.width]
				for x, value := range row {
					reach := half
					switch kinds[x] {
					case flat:
						continue
					case steep:
						value -= float32(curvatureRate * wrinkles[x])
					default:
						value += float32(rate * bend[x])
						if stored[x] < shoreBelow || stored[x] > shoreAbove {
							reach = whole
						}
					}
					row[x] = clamp(clamp(value, stored[x]-reach, stored[x]+reach), low, high)
				}
			}
		})
	}
}

// clamp is several times as fast as min and max, which check for NaN.
func clamp(value, low, high float32) float32 {
	if value < low {
		return low
	}
	if value > high {
		return high
	}
	return value
}

// laplacian leaves out the direction that crosses the map's edge, so that a slope runs straight up to it.
func (t *terraces) laplacian(out, values []float32, y int) {
	row := values[y*t.width:][:t.width]
	north, south := row, row
	if y > 0 && y < t.height-1 {
		north, south = values[(y-1)*t.width:][:t.width], values[(y+1)*t.width:][:t.width]
	}
	out, north, south = out[:len(row)], north[:len(row)], south[:len(row)]
	for x := 1; x < len(row)-1; x++ {
		out[x] = laplacianAt(row[x], row[x-1], row[x+1], north[x], south[x])
	}
	for _, x := range [...]int{0, len(row) - 1} {
		out[x] = laplacianAt(row[x], row[x], row[x], north[x], south[x])
	}
}
