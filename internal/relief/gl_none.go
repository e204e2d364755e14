//go:build !(linux || windows) || !cgo

package relief

import "github.com/gully/gully/internal/gpu"

func newPainter() (painter, error) { return nil, gpu.ErrUnsupported }
