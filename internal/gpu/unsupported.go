//go:build !(linux || windows) || !cgo

package gpu

import "errors"

// ErrUnsupported is why this build opens no context.
var ErrUnsupported = errors.New("this build has no OpenGL support; " +
	"use the one that comes with the editor, on Linux or Windows")

func Adapters() ([]Adapter, error) { return nil, ErrUnsupported }

func openDevice(choice string, _ Limits) (Device, error) {
	_, err := findAdapter(choice)
	return nil, err
}
