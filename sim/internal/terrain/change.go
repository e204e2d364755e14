package terrain

import "sync"

// LargestChange returns how far the map lies below and above some heights on its grid at most, in metres. It makes no copy of the map.
func (t *Terrain) LargestChange(from []float32) (cut, fill float64) {
	t.fetchHeights()
	var mutex sync.Mutex
	t.Pool.Rows(t.Height, t.Width, func(_, first, end int) {
		var low, high float32
		row := make([]float32, t.Width)
		for y := first; y < end; y++ {
			t.ReadRow(0, y, row)
			for x, was := range from[y*t.Width:][:t.Width] {
				if change := row[x] - was; change < low {
					low = change
				} else if change > high {
					high = change
				}
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		cut, fill = max(cut, -float64(low)), max(fill, float64(high))
	})
	return cut, fill
}
