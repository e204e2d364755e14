package sim_test

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

// BenchmarkClassic times the classic run. If GULLY_YARDSTICK names the scalar baseline program, it times that too, and reports the ratio.
func BenchmarkClassic(b *testing.B) {
	input := load(b, "rainfall/input.r32")
	var seconds, steps float64
	for b.Loop() {
		report := erode(on("cpu"), classic, input).report
		seconds, steps = seconds+report.Seconds, steps+float64(report.Stages[0].Updates)
	}
	b.ReportMetric(1e9*seconds/steps, "ns/step")
	if yardstick := os.Getenv("GULLY_YARDSTICK"); yardstick != "" {
		out := testbed.Must(exec.Command(yardstick, "rainfall", testbed.Data(b, "rainfall/input.r32"), "2000000").Output())
		var baseline float64
		testbed.Must(fmt.Sscan(string(out), &baseline))
		b.ReportMetric(baseline, "yardstick-s")
		b.ReportMetric(baseline/(b.Elapsed().Seconds()/float64(b.N)), "x-yardstick")
	}
}
