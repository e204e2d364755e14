package mask

import "math"

// boxPasses of a box filter come near enough to a Gaussian to be round.
const boxPasses = 3

// bundleLines is how many lines are filtered together, so that columns are read a cache line at a time.
const bundleLines = 16

// bundle holds one cell of each of those lines.
type bundle [bundleLines]float64

// blurMetres spreads a sharp edge over that many metres, which are four standard deviations.
func (b *Builder) blurMetres(values []float32, metres float64) {
	deviation := metres / b.CellSize / 4
	b.Blur(values, float64(deviation*deviation))
}

// boxFor is the width of the box that has a variance, in cells. Its two outermost cells count in part.
func boxFor(variance float64) float64 {
	whole := math.Floor((math.Sqrt(1+float64(12*variance)) - 1) / 2) // cells to each side
	width := 2*whole + 1
	outer := float64((whole + 1) * (whole + 1))
	return width + width*(variance-whole*(whole+1)/3)/(outer-variance)
}

// Blur is near to a Gaussian filter with a variance in cells².
func (b *Builder) Blur(values []float32, variance float64) {
	if variance <= 0 {
		return
	}
	longest := float64(max(b.Width, b.Height))
	box := boxFor(min(variance/boxPasses, longest*longest))
	b.blurLines(values, box, b.Height, b.Width, b.Width, 1)
	b.blurLines(values, box, b.Width, 1, b.Height, b.Width)
}

// blurLines filters count lines, which begin `apart` values apart and have cells values, `step` apart.
func (b *Builder) blurLines(values []float32, box float64, count, apart, cells, step int) {
	box = min(box, float64(2*cells-2))
	pad := int(box/2) + 1
	b.Pool.Rows((count+bundleLines-1)/bundleLines, bundleLines*cells, func(_, from, to int) {
		lines, sums := make([]bundle, cells), make([]bundle, cells+2*pad+1)
		for first := from * bundleLines; first < min(to*bundleLines, count); first += bundleLines {
			some := min(bundleLines, count-first)
			for i := range lines {
				for n := range some {
					lines[i][n] = float64(values[(first+n)*apart+i*step])
				}
			}
			for range boxPasses {
				b.boxFilter(lines, sums, box, pad)
			}
			for i := range lines {
				for n := range some {
					values[(first+n)*apart+i*step] = float32(lines[i][n])
				}
			}
		}
	})
}

// boxFilter takes differences of running sums, which begin pad cells before the lines.
func (b *Builder) boxFilter(lines, sums []bundle, box float64, pad int) {
	for i := range len(sums) - 1 {
		before, after, cell := &sums[i], &sums[i+1], &lines[b.foldCell(i-pad, len(lines))]
		for n := range bundleLines {
			after[n] = before[n] + cell[n]
		}
	}
	back, backPart := math.Modf(float64(pad) + 0.5 - box/2)
	front, frontPart := math.Modf(float64(pad) + 0.5 + box/2)
	for i := range lines {
		cell := &lines[i]
		behind, ahead := (*[2]bundle)(sums[i+int(back):]), (*[2]bundle)(sums[i+int(front):])
		for n := range bundleLines {
			from := behind[0][n] + float64(backPart*(behind[1][n]-behind[0][n]))
			to := ahead[0][n] + float64(frontPart*(ahead[1][n]-ahead[0][n]))
			cell[n] = (to - from) / box
		}
	}
}
