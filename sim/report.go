package sim

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"sync"
	"time"

	"github.com/gully/gully/sim/internal/process"
)

// Report says what an engine runs on, what it has done since Start or Restore, and where the material went.
type Report struct {
	Backend  string        `json:"backend"` // "cpu" or "gpu"
	Device   string        `json:"device"`
	SIMD     string        `json:"simd"` // "avx2" or "off"
	Threads  int           `json:"threads"`
	Seconds  float64       `json:"seconds"` // spent in steps
	Stages   []StageReport `json:"stages"`
	Volume   Volumes       `json:"volume_m3"`
	Fallback string        `json:"fallback,omitempty"` // see [Engine.Fallback]

	// The most that any cell lies below and above the uneroded ground, in metres, as the layer "change" has it. They are 0 until the run has ended.
	LargestCut  float64 `json:"largest_cut_m"`
	LargestFill float64 `json:"largest_fill_m"`
	Inexact     bool    `json:"inexact,omitempty"` // whether the device is known to round otherwise than the CPU
}

// StageReport is the work of all the turns of one stage.
type StageReport struct {
	Name    string  `json:"name"`
	Process string  `json:"process"`
	Backend string  `json:"backend"`
	Seconds float64 `json:"seconds"`
	Updates int64   `json:"updates"` // drop steps, or cells times passes
	// Used holds the lowest value that a parameter really had, where the process may depart from it: slope_cap for hillslope.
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
	Edited    float64 `json:"edited"` // by strokes since the first step
	Resampled float64 `json:"resampled"`
	InTransit float64 `json:"in_transit"` // carried by drops or water
}

// work is what one stage has done.
type work struct {
	time    time.Duration
	updates int64
	used    map[string]float64 // never changed in place
}

func (w *work) add(turn process.Turn) {
	w.updates += turn.Updates()
	if reporter, ok := turn.(process.Reporter); ok {
		used := reporter.Used()
		for key, value := range w.used {
			used[key] = min(used.Suggest(key, value), value)
		}
		w.used = used
	}
}

func (e *Engine) stageReport(m member, backend string) StageReport {
	var w work
	if done := e.work[m.name]; done != nil {
		w = *done
	}
	if e.turn != nil && m.name == e.course.member(e.at).name {
		w.add(e.turn)
	}
	r := StageReport{Name: m.name, Process: m.process.Name, Backend: backend, Seconds: w.time.Seconds(), Updates: w.updates, Used: maps.Clone(w.used)}
	if why := e.hostOnly(&m, e.at.level); why != "" && backend != "cpu" {
		r.Backend, r.Remarks = "cpu", []Note{{text: []string{m.name + " " + why}}}
	}
	for _, p := range m.params {
		if used, ok := w.used[p.Key]; ok && used < m.resolved[p.Key] {
			format := fmt.Sprintf("%%s was lowered from %g to %.3g; %s", m.resolved[p.Key], used, m.process.Remedy)
			keys := []NoteKey{{Stage: m.name, Key: p.Key}}
			for _, key := range m.process.RemedyKeys {
				keys = append(keys, NoteKey{Stage: m.name, Key: key, Short: true})
			}
			r.Remarks = append(r.Remarks, newNote(format, keys...))
		}
	}
	for _, note := range r.Remarks {
		r.Notes = append(r.Notes, note.String())
	}
	return r
}

func (e *Engine) currentWork() *work {
	name := "" // between levels
	if !e.at.isArrival() {
		name = e.course.member(e.at).name
	}
	if e.work[name] == nil {
		e.work[name] = &work{}
	}
	return e.work[name]
}

// Report describes the engine, and its run if it has one.
func (e *Engine) Report() (r Report) {
	if e.machine.Pool == nil {
		return r
	}
	e.surely(func() { r = e.report() })
	return r
}

func (e *Engine) report() Report {
	r := Report{Backend: "cpu", Device: processorName(), SIMD: "off", Threads: e.machine.Pool.Size(), Stages: []StageReport{}, Fallback: e.fallback}
	if e.machine.AVX2 {
		r.SIMD = "avx2"
	}
	if e.machine.Device != nil {
		r.Backend, r.Device = "gpu", e.machine.Device.Name()
		r.Inexact = e.inexact
	}
	if e.ground == nil {
		return r
	}

	if between := e.work[""]; between != nil {
		r.Seconds = between.time.Seconds()
	}
	for _, m := range e.course[e.at.level].members() {
		stage := e.stageReport(m, r.Backend)
		r.Stages, r.Seconds = append(r.Stages, stage), r.Seconds+stage.Seconds
	}

	l, area := e.ground.Ledger(), e.ground.CellSize*e.ground.CellSize
	r.Volume = Volumes{
		Eroded: l.Eroded * area, Deposited: l.Deposited * area, Exported: l.Exported * area,
		Uplifted: l.Uplifted * area, Edited: l.Edited * area, Resampled: l.Resampled * area,
	}
	if e.at != beginning && e.Progress() == 1 { // it takes the heights from a device
		e.paintPresent()
		r.LargestCut, r.LargestFill = e.ground.LargestChange(e.present.Values)
	}
	if turn := e.savedTurn(); turn != nil {
		r.Volume.InTransit = float64(turn.InTransit()) * e.ground.Quantum * area
	}
	return r
}

var processorName = sync.OnceValue(func() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // other systems get the architecture's name
	if match := regexp.MustCompile(`(?m)^model name\s*:\s*(.+)$`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return runtime.GOARCH
})
