//go:build !linux || !cgo

package render

import "github.com/gully/gully/internal/gpu"

func newPainter() (painter, error) { return nil, gpu.ErrUnsupported }
