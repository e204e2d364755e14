// Package kernel is what generated kernels run on.
package kernel
