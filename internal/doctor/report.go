package doctor

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// Report is the file that `gully doctor --thorough` writes. Its keys must never change. Users send it to strangers, so
// it names no user, machine or file.
type Report struct {
	Version  string   `json:"version"`
	Go       string   `json:"go"`
	System   string   `json:"system"`
	CPU      CPU      `json:"cpu"`
	GPU      *GPU     `json:"gpu,omitempty"`
	NoGPU    string   `json:"no_gpu,omitempty"` // why
	Kernels  []Kernel `json:"kernels"`
	Timings  []Timing `json:"timings"`
	Problems []string `json:"problems,omitempty"` // that belong to no kernel or timing
	Seconds  float64  `json:"seconds"`
}

type CPU struct {
	Name    string `json:"name"`
	SIMD    string `json:"simd"`
	Threads int    `json:"threads"`
	Memory  int64  `json:"available_bytes"` // 0 if the system does not say
}

type GPU struct {
	Name       string `json:"name"`
	Kind       string `json:"kind"`
	Driver     string `json:"driver"`
	Memory     int64  `json:"memory_bytes"` // that Gully would use; 0 if it is not known
	BlockBytes int64  `json:"block_bytes"`
	Blocks     int    `json:"blocks"`
	SelfCheck  Check  `json:"self_check"`
}

// Kernel compares the forms of one kernel with its plain Go.
type Kernel struct {
	Name   string `json:"name"`
	Cases  int    `json:"cases"`
	Shader Check  `json:"shader,omitzero"`
	Vector Check  `json:"vector,omitzero"`
}

type Check struct {
	Verdict string `json:"verdict"`
	Detail  string `json:"detail,omitempty"`
}

// The verdicts.
const (
	Same     = "same"
	Differs  = "differs"
	Failed   = "failed"
	Untested = "untested"
)

// IsFault reports whether something is wrong with the machine, or with Gully.
func (c Check) IsFault() bool { return c.Verdict == Differs || c.Verdict == Failed }

// Timing is a process, or the default preset, on noise of one size.
type Timing struct {
	Name string `json:"name"`
	Size int    `json:"size"`
	CPU  *Run   `json:"cpu,omitempty"`
	GPU  *Run   `json:"gpu,omitempty"` // nil for what runs only on the CPU
	// Heights compares the two, if both have finished.
	Heights Check `json:"heights,omitzero"`
}

type Run struct {
	Seconds  float64 `json:"seconds"`
	Updates  int64   `json:"updates"`
	Finished bool    `json:"finished"` // or else it was stopped at its limit
	Problem  string  `json:"problem,omitempty"`

	digest uint32 // of the heights
	onHost bool   // whether the CPU has done it all
}

// HasFault reports whether anything differs or has failed.
func (r *Report) HasFault() bool {
	return r.GPU != nil && r.GPU.SelfCheck.IsFault() ||
		slices.ContainsFunc(r.Kernels, func(k Kernel) bool { return k.Shader.IsFault() || k.Vector.IsFault() }) ||
		slices.ContainsFunc(r.Timings, func(t Timing) bool { return t.Heights.IsFault() })
}

var absolutePath = regexp.MustCompile(`(^|[\s"'(=])(~[/\\]|/|[A-Za-z]:\\)[^\s"')]+`)

// explain gives an error's text without the paths that a driver may have put in it.
func explain(err error) string {
	text := err.Error()
	if home, _ := os.UserHomeDir(); len(home) > 1 { // it may have spaces
		text = strings.ReplaceAll(text, home, "~")
	}
	return absolutePath.ReplaceAllString(text, "${1}PATH")
}
