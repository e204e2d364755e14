package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/bench"
	"github.com/gully/gully/internal/doctor"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/parity"
)

// largeSize keeps a graphics card busy, which the preview's size does not.
const largeSize = 2048

// kernelWorkloads take some seconds, so tests replace them with fewer.
var kernelWorkloads = parity.Workloads

// thorough is the flags of `doctor --thorough`.
type thorough struct {
	wanted         bool
	report, device string
	size           int
}

func addThoroughFlags(c *cobra.Command) *thorough {
	t := &thorough{}
	c.Flags().BoolVar(&t.wanted, "thorough", false, "compare every shader with the CPU, time each process and "+
		"the default preset on both, and write a report; takes under five minutes")
	c.Flags().StringVar(&t.report, "report", "", "write that to `FILE.json` (default gully-report.json)")
	c.Flags().Func("device", "examine this `GPU`: its number in doctor's list, or a part of its name "+
		"(default: a discrete one)", func(text string) error {
		t.device = text
		return checkDevice(text)
	})
	c.Flags().IntVar(&t.size, "size", 0,
		fmt.Sprintf("time maps of `N`×N cells (default %d and %d)", bench.UsualSize, largeSize))
	topic(c, "A thorough report")
	return t
}

// checkUnused refuses the flags that mean nothing without --thorough.
func (t *thorough) checkUnused(c *cobra.Command) error {
	for _, flag := range []string{"report", "device", "size"} {
		if c.Flags().Changed(flag) {
			return job.Usagef("--%s is for --thorough; add that", flag)
		}
	}
	return nil
}

func (t *thorough) run(c *cobra.Command) error {
	progress := newBar(c)
	options := doctor.Options{
		Device: t.device, Sizes: []int{bench.UsualSize, largeSize}, Limits: doctor.UsualLimits,
		Workloads: kernelWorkloads(), Progress: progress.showPart,
	}
	if c.Flags().Changed("size") {
		if _, err := bench.New(t.size); err != nil {
			return job.Usagef("--size: %w", err)
		}
		options.Sizes = []int{t.size}
	}
	path := cmp.Or(t.report, freeReportName())
	if err := atomicfile.Probe(path); err != nil {
		return err
	}
	var report *doctor.Report
	if err := interruptibly(c.Context(), func() (err error) {
		defer progress.clear()
		report, err = doctor.Examine(c.Context(), options)
		return err
	}); err != nil {
		return err
	}
	return deliver(c, report, path)
}

// deliver prints the findings first, so that a full disk does not lose them.
func deliver(c *cobra.Command, report *doctor.Report, path string) error {
	printTable(c, findingRows(report))
	c.Println()
	printTable(c, timingRows(report))
	if out, ok := c.OutOrStdout().(*bufio.Writer); ok {
		_ = out.Flush() // before the last lines on standard error; run reports a failure
	}
	if err := atomicfile.WriteContext(c.Context(), path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	}); err != nil {
		return err
	}
	note(c, "wrote "+path+": the report, which names no user or file")
	if report.HasFault() {
		return errors.New("not everything gives the results of the plain Go; please send that report to Gully's developers")
	}
	return nil
}

// freeReportName keeps the reports of earlier runs, which may be of other devices.
func freeReportName() string {
	name := "gully-report.json"
	for n := 2; atomicfile.Exists(name); n++ {
		name = fmt.Sprintf("gully-report-%d.json", n)
	}
	return name
}

func findingRows(r *doctor.Report) [][]string {
	rows := [][]string{
		{"gully", fmt.Sprintf("%s, %s, %s", r.Version, r.Go, r.System)},
		{"cpu", fmt.Sprintf("%s; %d threads; SIMD %s", r.CPU.Name, r.CPU.Threads, r.CPU.SIMD)},
	}
	rows = append(rows, kernelRows(r, "vectors", func(k doctor.Kernel) doctor.Check { return k.Vector })...)
	if g := r.GPU; g == nil {
		rows = append(rows, []string{"gpu", "none, so no shader was compared and only the CPU was timed: " + r.NoGPU})
	} else {
		rows = append(rows, []string{"gpu", g.Name + "; " + g.Kind}, []string{"driver", g.Driver},
			[]string{"limits", fmt.Sprintf("%d storage blocks of %s", g.Blocks, memory.FormatBytes(g.BlockBytes))})
		rows = append(rows, kernelRows(r, "shaders", func(k doctor.Kernel) doctor.Check { return k.Shader })...)
		rows = append(rows, []string{"self-check", cmp.Or(g.SelfCheck.Detail, "passed with the CPU's bits")})
		if g.Kind == gpu.Software.String() {
			rows = append(rows, []string{"note", "this driver runs on the CPU, so its times say nothing of a graphics card"})
		}
	}
	for _, problem := range r.Problems {
		rows = append(rows, []string{"problem", problem})
	}
	return rows
}

// kernelRows count the kernels that pass a check, and have a row for each of the others.
func kernelRows(r *doctor.Report, heading string, checkOf func(doctor.Kernel) doctor.Check) (rows [][]string) {
	same := 0
	for _, k := range r.Kernels {
		if check := checkOf(k); check.Verdict == doctor.Same {
			same++
		} else if check.Verdict != "" {
			rows = append(rows, []string{check.Verdict, k.Name + ": " + check.Detail})
		}
	}
	if count := same + len(rows); count > 0 {
		return slices.Insert(rows, 0, []string{heading, fmt.Sprintf("%d of %d give the bits of the plain Go", same, count)})
	}
	return nil
}

func timingRows(r *doctor.Report) [][]string {
	rows := [][]string{{"what", "size", "cpu", "gpu", "heights"}}
	for _, t := range r.Timings {
		uncompared := "-"
		if t.CPU != nil && t.GPU != nil {
			uncompared = "not compared: a run was cut short"
		}
		rows = append(rows, []string{t.Name, fmt.Sprint(t.Size), describeRun(t, t.CPU), describeRun(t, t.GPU),
			cmp.Or(t.Heights.Verdict, uncompared)})
	}
	if r.GPU == nil {
		for i := range rows {
			rows[i] = rows[i][:3]
		}
	}
	return rows
}

func describeRun(t doctor.Timing, run *doctor.Run) string {
	switch {
	case run == nil:
		return "-"
	case run.Problem != "":
		return run.Problem
	case t.Name == doctor.PresetName && run.Finished:
		return fmt.Sprintf("%.2f s", run.Seconds)
	case t.Name == doctor.PresetName:
		return fmt.Sprintf("over %.0f s", run.Seconds)
	case run.Updates == 0 || run.Seconds == 0:
		return "too small"
	}
	return fmt.Sprintf("%.4g M updates/s", float64(run.Updates)/run.Seconds/1e6)
}
