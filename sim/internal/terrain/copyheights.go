package terrain

import "github.com/gully/gully/internal/gpu"

// CopyHeights returns a copy of the heights, wherever they are. It borrows the ledger's memory, so it lasts until the next Account,
// and nothing may have changed since the last.
func (t *Terrain) CopyHeights() ([]int32, gpu.Buffer) {
	if t.Device != nil {
		t.Device.Copy(t.Buffers.before, t.Buffers.Heights, t.Len())
		return nil, t.Buffers.before
	}
	t.Pool.Rows(t.Rows+2, t.Stride, func(_, from, to int) { copy(t.before[from*t.Stride:to*t.Stride], t.Heights[from*t.Stride:]) })
	return t.before, 0
}
