package sim

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"sync"

	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/sim/internal/run"
	"github.com/gully/gully/sim/internal/schedule"
)

// Report says what an engine runs on, what it has done since Start or Restore, and where the material went.
type Report struct {
	Backend  string        `json:"backend"` // "cpu" or "gpu"
	Device   string        `json:"device"`
	SIMD     string        `json:"simd"` // "avx2", "neon" or "off"
	Threads  int           `json:"threads"`
	Seconds  float64       `json:"seconds"` // spent in steps
	Stages   []StageReport `json:"stages"`
	Volume   Volumes       `json:"volume_m3"`
	Fallback string        `json:"fallback,omitempty"` // see [Engine.Fallback]

	// The most that any cell lies below and above the uneroded ground, in metres, as the layer "change" has it.
	// They are 0 until the run has ended.
	LargestCut  float64 `json:"largest_cut_m"`
	LargestFill float64 `json:"largest_fill_m"`
	Inexact     bool    `json:"inexact,omitempty"` // whether the device is known to round otherwise than the CPU

	// Notes say where a river, a lake, a pad or a road could not do as it was asked, once the run has ended.
	// [Engine.Notes] has them too.
	Notes []string `json:"notes,omitempty"`
}

// StageReport is the work of all the turns of one stage.
type StageReport struct {
	Name    string  `json:"name"`
	Process string  `json:"process"`
	Backend string  `json:"backend"`
	Seconds float64 `json:"seconds"`
	Updates int64   `json:"updates"` // drop steps, or cells times passes
	// Used holds the lowest value that a parameter really had, where the process may depart from it:
	// slope_cap for hillslope.
	Used  map[string]float64 `json:"used,omitempty"`
	Notes []string           `json:"notes,omitempty"` // for the user, where the stage did other than was asked
	// Remarks are the same notes, with their keys kept apart.
	Remarks []Note `json:"-"`
}

// Volumes is the ledger since the run began, in cubic metres. The terrain's volume has changed by
// Uplifted + Edited + Resampled - Exported - InTransit, and Eroded - Deposited equals Exported + InTransit.
type Volumes struct {
	Eroded    float64 `json:"eroded"`    // each cell's net fall over each turn of a stage
	Deposited float64 `json:"deposited"` // each cell's net rise over each turn of a stage
	Exported  float64 `json:"exported"`  // what left the map or reached the sea, less what came in
	Uplifted  float64 `json:"uplifted"`
	Edited    float64 `json:"edited"` // by strokes since the first step, filters, snow and ice, and at the end works
	Resampled float64 `json:"resampled"`
	InTransit float64 `json:"in_transit"` // carried by drops or water
}

// Report describes the engine, and its run if it has one.
func (e *Engine) Report() (r Report) {
	switch {
	case e.backend == nil:
		return r
	case e.run == nil:
		return e.reportMachine()
	}
	_ = e.withRun(func(current *run.Run) { // which fails only without a run
		r = e.reportMachine()
		m := &current.Moment
		level := m.Schedule[m.At.Level]
		r.Seconds = current.WorkOf("").Time.Seconds()
		for _, stage := range level.Stages() {
			report := reportStage(stage, current.WorkOf(stage.Name), r.Backend, e.backend.HostOnly(&stage, level.Grid))
			r.Stages = append(r.Stages, report)
			r.Seconds += report.Seconds
		}
		r.Volume = Volumes(current.Volumes())
		if m.At != schedule.Start && e.Progress() == 1 { // only then, as it takes the heights from a device
			r.LargestCut, r.LargestFill = current.LargestChange()
			r.Notes = current.WorksNotes()
		}
	})
	return r
}

func (e *Engine) reportMachine() Report {
	machine := e.backend.Machine
	r := Report{
		Backend: "cpu", Device: processorName(), SIMD: simd.Name(), Threads: machine.Pool.Size(),
		Stages: []StageReport{}, Fallback: e.backend.Fallback,
	}
	if machine.Device != nil {
		r.Backend = "gpu"
		r.Device = machine.Device.Name()
		r.Inexact = e.backend.Inexact
	}
	return r
}

// reportStage takes the engine's back end, and the reason why the stage keeps to the CPU, if there is one.
func reportStage(stage schedule.Stage, work run.StageWork, backend, hostOnly string) StageReport {
	r := StageReport{
		Name: stage.Name, Process: stage.Process.Name, Backend: backend,
		Seconds: work.Time.Seconds(), Updates: work.Updates, Used: maps.Clone(work.Used),
	}
	if hostOnly != "" && backend != "cpu" {
		r.Backend = "cpu"
		r.Remarks = []Note{{text: []string{stage.Name + " " + hostOnly}}}
	}
	for _, p := range stage.Process.Params {
		if used, ok := work.Used[p.Key]; ok && used < stage.Values[p.Key] {
			text := fmt.Sprintf("%%s was lowered from %g to %.3g; %s", stage.Values[p.Key], used, stage.Process.Remedy)
			keys := []NoteKey{{Stage: stage.Name, Key: p.Key}}
			for _, key := range stage.Process.RemedyKeys {
				keys = append(keys, NoteKey{Stage: stage.Name, Key: key, Short: true})
			}
			r.Remarks = append(r.Remarks, newNote(text, keys...))
		}
	}
	r.Notes = convertAll(r.Remarks, Note.String)
	return r
}

var processorName = sync.OnceValue(func() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // other systems get the architecture's name
	if match := regexp.MustCompile(`(?m)^model name\s*:\s*(.+)$`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return runtime.GOARCH
})
