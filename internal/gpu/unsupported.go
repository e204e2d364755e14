//go:build !(linux || windows) || !cgo

package gpu

import "errors"

// ErrUnsupported is why this build opens no context.
var ErrUnsupported = errors.New("this build has no OpenGL support; use the one that comes with the editor, on Linux or Windows")

// OpenWithin always fails in this build.
func OpenWithin(Limits) (Device, error) { return nil, ErrUnsupported }
