// Package testbed finds what tests need from the machine, and compares terrains.
//
// A test whose need is not met is skipped, and says why. With GULLY_TEST_STRICT set, as in scripts/test,
// missing OpenGL or tools fail it instead.
package testbed

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gully/gully/internal/gpu"
)

// Lacks ends a test that the machine cannot run.
func Lacks(t testing.TB, what string, cause error) {
	t.Helper()
	if os.Getenv("GULLY_TEST_STRICT") != "" {
		t.Fatalf("%s is required: %v", what, cause)
	}
	t.Skipf("no %s: %v", what, cause)
}

// NeedTool ends a test unless a program is on the PATH.
func NeedTool(t testing.TB, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		Lacks(t, name, err)
	}
}

// NeedGL ends a test unless OpenGL 4.3 works.
func NeedGL(t testing.TB) {
	t.Helper()
	device, err := gpu.Open()
	if err != nil {
		Lacks(t, "OpenGL 4.3", err)
	}
	device.Close()
}

// OnBothBackends runs a test as "cpu" and as "gpu".
func OnBothBackends(t *testing.T, test func(t *testing.T, backend string)) {
	t.Run("cpu", func(t *testing.T) { test(t, "cpu") })
	t.Run("gpu", func(t *testing.T) {
		NeedGL(t)
		test(t, "gpu")
	})
}

// Data returns the path of a file from other people's tools, in the folder that GULLY_TEST_DATA names.
func Data(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("GULLY_TEST_DATA")
	if folder == "" {
		t.Skipf("GULLY_TEST_DATA is not set, so there is no %s", name)
	}
	return filepath.Join(folder, name)
}

// Must returns a value, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Change is after - before, on a map of that width, without a border of that many cells.
func Change(before, after []float32, width, border int) (change []float64) {
	for y := border; y < len(before)/width-border; y++ {
		for x := border; x < width-border; x++ {
			change = append(change, float64(after[y*width+x])-float64(before[y*width+x]))
		}
	}
	return change
}

// Mean is the arithmetic mean.
func Mean(values []float64) (mean float64) {
	for _, value := range values {
		mean += value
	}
	return mean / float64(len(values))
}

// RMS is the root of the mean square.
func RMS(values []float64) (rms float64) {
	for _, value := range values {
		rms += value * value
	}
	return math.Sqrt(rms / float64(len(values)))
}

// Correlation is Pearson's.
func Correlation(a, b []float64) float64 {
	var ab, aa, bb float64
	meanA, meanB := Mean(a), Mean(b)
	for i := range a {
		x, y := a[i]-meanA, b[i]-meanB
		ab += x * y
		aa += x * x
		bb += y * y
	}
	return ab / math.Sqrt(aa*bb)
}

// Cycle is a plain recipe at one scale, for tests that must not depend on a preset.
const Cycle = `[[stage]]
name = "cycle"
repeat = 10
stage = [{process = "rainfall", scale = 45, deposition = 0.2}, {process = "thermal", angle = 40, iterations = 10}]`
