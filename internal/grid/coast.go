package grid

// smoothLand is LandOver with the steps of the cells blurred away, so that its half-way line is a smooth coast.
// The centre of each cell stays on its own side of that.
func (m Map) smoothLand(sea float32) []float32 {
	const margin = 0.05
	land := m.LandOver(sea)
	blurred := m.blurAlong(m.blurAlong(land, 1, m.Width), m.Width, m.Height)
	for i, isLand := range land {
		if isLand == 1 {
			blurred[i] = max(blurred[i], 0.5+margin)
		} else {
			blurred[i] = min(blurred[i], 0.5-margin)
		}
	}
	return blurred
}

// blurAlong blurs along an axis that has count cells, stride apart.
func (m Map) blurAlong(values []float32, stride, count int) []float32 {
	weights := [...]float32{1, 6, 15, 20, 15, 6, 1}
	blurred := make([]float32, len(values))
	for i := range blurred {
		at := i / stride % count
		for n, weight := range weights {
			other := min(max(at+n-len(weights)/2, 0), count-1)
			blurred[i] += float32(weight / 64 * values[i+(other-at)*stride])
		}
	}
	return blurred
}

// withSeaBed returns the map with its ground carried on down under a flat sea, for two cells, at the slope that takes
// it through the coast of smoothLand. Enlarged, the land then meets that coast with no lip.
func (m Map) withSeaBed(sea float32, land []float32) Map {
	shore := make([]float32, len(m.Values)) // depths of the cells beside land
	for i, share := range land {
		if share > 0.5 || share == 0 {
			continue
		}
		var sum, count float32
		for _, j := range m.Neighbours(i) {
			if land[j] > 0.5 {
				sum += (m.Values[j] - sea) * (0.5 - share) / (land[j] - 0.5)
				count++
			}
		}
		shore[i] = sum / max(count, 1)
	}
	bedded := m
	bedded.Values = make([]float32, len(m.Values))
	for i, value := range m.Values {
		if value <= sea {
			depth := shore[i]
			if depth == 0 {
				for _, j := range m.Neighbours(i) {
					depth = max(depth, 2*shore[j])
				}
			}
			value = sea - depth
		}
		bedded.Values[i] = value
	}
	return bedded
}
