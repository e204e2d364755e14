package sim

import (
	"os"
	"regexp"
	"runtime"
	"sync"
	"time"
)

// Report says what an engine runs on, what it has done since Start or Restore, and where the material went.
type Report struct {
	Backend string        `json:"backend"` // "cpu" or "gpu"
	Device  string        `json:"device"`
	SIMD    string        `json:"simd"` // "avx2" or "off"
	Threads int           `json:"threads"`
	Seconds float64       `json:"seconds"` // spent in steps
	Stages  []StageReport `json:"stages"`
	Volume  Volumes       `json:"volume_m3"`
}

// StageReport is the work of all the turns of one stage.
type StageReport struct {
	Name    string  `json:"name"`
	Process string  `json:"process"`
	Backend string  `json:"backend"`
	Seconds float64 `json:"seconds"`
	Updates int64   `json:"updates"` // drop steps, or cells times passes
}

// Volumes is the ledger since the run began, in cubic metres. The terrain's volume has changed by
// Deposited - Eroded, which equals Uplifted + Edited + Resampled - Exported - InTransit.
type Volumes struct {
	Eroded    float64 `json:"eroded"`    // each cell's net fall over each turn of a stage
	Deposited float64 `json:"deposited"` // each cell's net rise over each turn of a stage
	Exported  float64 `json:"exported"`  // what left the map, less what came in
	Uplifted  float64 `json:"uplifted"`
	Edited    float64 `json:"edited"`
	Resampled float64 `json:"resampled"`
	InTransit float64 `json:"in_transit"` // carried by drops
}

// work is what one stage has done.
type work struct {
	time    time.Duration
	updates int64 // in finished turns
}

func (e *Engine) currentWork() *work {
	name := e.plan.member(e.at).name
	if e.work[name] == nil {
		e.work[name] = &work{}
	}
	return e.work[name]
}

// Report describes the engine, and its run if it has one.
func (e *Engine) Report() Report {
	r := Report{Backend: "cpu", Device: processorName(), SIMD: "off", Threads: e.machine.Crew.Size(), Stages: []StageReport{}}
	if e.machine.AVX2 {
		r.SIMD = "avx2"
	}
	if e.machine.Device != nil {
		r.Backend, r.Device = "gpu", e.machine.Device.Name()
	}
	if e.ground == nil {
		return r
	}

	for _, m := range e.plan.members() {
		stage := StageReport{Name: m.name, Process: m.process.Name, Backend: r.Backend}
		if w := e.work[m.name]; w != nil {
			stage.Seconds, stage.Updates = w.time.Seconds(), w.updates
		}
		if e.turn != nil && m.name == e.plan.member(e.at).name {
			stage.Updates += e.turn.Updates()
		}
		r.Stages, r.Seconds = append(r.Stages, stage), r.Seconds+stage.Seconds
	}

	e.ground.Sync()
	ledger, unit := e.ground.Ledger(), e.ground.Quantum*e.ground.CellSize*e.ground.CellSize
	r.Volume = Volumes{Eroded: float64(ledger.Eroded) * unit, Deposited: float64(ledger.Deposited) * unit, Exported: float64(ledger.Exported) * unit}
	if e.turn != nil {
		r.Volume.InTransit = float64(e.turn.Save().InTransit()) * unit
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
