package terrain

import (
	"github.com/gully/gully/internal/grid"
)

var shiftByKernel = NewShiftKernel("shift by", `
layout(std430, binding = 4) readonly buffer Rises { float rises[]; };

float riseAt(int x, int y) {
    return rises[clamp(y - mapInset, 0, mapRows - 1) * mapColumns + clamp(x - mapInset, 0, mapColumns - 1)];
}
`)

// ShiftBy is Shift by a map of metres, wherever the terrain is. The margin goes with the map's border. Call it between
// turns.
func (t *Terrain) ShiftBy(metres []float32) {
	span := grid.Map{Values: metres}.Range()
	if span.Low == 0 && span.High == 0 {
		return
	}
	t.MakeRoom(max(span.High, 0))
	if t.Device != nil && !t.HasLock() {
		rises := t.Upload(Words(metres))
		defer t.Device.Free(rises)
		t.ShiftOnDevice(shiftByKernel, &struct {
			Uniforms
			mapInset, mapColumns, mapRows int32
		}{*t.Uniforms(), int32(t.inset), int32(t.Width), int32(t.Height)}, rises)
		return
	}
	t.OnHost(func() {
		t.Shift(func() func(y int) []float32 {
			live := make([]float32, t.Columns)
			return func(y int) []float32 {
				row := metres[min(max(y-t.inset, 0), t.Height-1)*t.Width:][:t.Width]
				if t.inset <= 0 {
					return row[-t.inset:]
				}
				copy(live[t.inset:], row)
				for x := range t.inset {
					live[x], live[t.Columns-1-x] = row[0], row[t.Width-1]
				}
				return live
			}
		})
	})
}
