//go:build !kernelwatch

package kernel

// Watched says whether Watcher is called.
const Watched = false
