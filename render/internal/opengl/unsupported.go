//go:build !(linux || windows) || !cgo

package opengl

import "github.com/gully/gully/internal/gpu"

func New() (Painter, error) { return nil, gpu.ErrUnsupported }
