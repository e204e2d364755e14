//go:build !linux || !cgo

package gpu

import "errors"

// ErrUnsupported is why this build opens no context.
var ErrUnsupported = errors.New("this build has no OpenGL support, which needs Linux and cgo")

// Open always fails in this build.
func Open() (Device, error) { return nil, ErrUnsupported }
