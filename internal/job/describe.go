package job

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

// Corrected is why a project from an earlier release replays to other detail.
const Corrected = "this release corrects faults in the erosion"

func DescribeBackend(report sim.Report) string {
	if report.Inexact {
		return "GPU: " + report.Device + ", whose results differ slightly from the CPU's"
	}
	if report.Backend == "gpu" {
		return "GPU: " + report.Device
	}
	kernels := strings.ToUpper(report.SIMD)
	if report.SIMD == "off" {
		kernels = "plain Go"
	}
	if report.Threads == 1 {
		return "CPU: 1 thread, " + kernels
	}
	return fmt.Sprintf("CPU: %d threads, %s", report.Threads, kernels)
}

// DescribeChange says how far a run has taken the ground from where it began.
func DescribeChange(report sim.Report) string {
	return fmt.Sprintf("the largest cut is %s, and the largest fill %s",
		project.Metres(report.LargestCut), project.Metres(report.LargestFill))
}

// FreeName returns name, or if that is "" or taken, the stem with the first number from n on that is not taken.
func FreeName(name, stem string, n int, taken []string) string {
	for ; name == "" || slices.Contains(taken, name); n++ {
		name = fmt.Sprint(stem, " ", n)
	}
	return name
}

// ListNames joins a few names, and counts the rest.
func ListNames(names []string) string {
	const listed = 12
	if len(names) > listed+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:listed], ", "), len(names)-listed)
	}
	return strings.Join(names, ", ")
}
