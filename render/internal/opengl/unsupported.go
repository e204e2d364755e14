//go:build !(linux || windows) || !cgo

package opengl

import "github.com/gully/gully/internal/gpu"

// New always fails in this build.
func New() (Painter, error) { return nil, gpu.ErrUnsupported }
