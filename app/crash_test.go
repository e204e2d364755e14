package app

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

var memoryIsFaulty atomic.Bool

func faultyMemory() int64 {
	if memoryIsFaulty.Load() {
		panic("a fault in the loop")
	}
	return 0
}

func causeFault(e *editor, where byte) {
	if where == panicInTheWindow {
		e.tasks.OnMain(func() { panic("a fault in the window") })
	}
	memoryIsFaulty.Store(true)
	e.doc.PlanBuild("256")
}

// The autosave is an hour away, so only the panic itself can have saved the work.
func TestAPanicLeavesTheWorkAndALog(t *testing.T) {
	state := t.TempDir()
	r := newRobot(t, "cpu", "GULLY_TEST_RECIPE=terrain.size = 96", "GULLY_TEST_FAULTS=1", "XDG_STATE_HOME="+state)
	var before sight
	for where, fault := range map[byte]string{
		panicInTheWindow: "a fault in the window", panicInTheLoop: "a fault in the loop",
	} {
		r.xdotool("key", "period")
		before = r.until("it has taken a step", func(s sight) bool { return paused(s) && s.Progress > before.Progress })
		testbed.Must(r.probe.Write([]byte{where}))
		_ = r.editor.Wait()
		status := r.editor.ProcessState.ExitCode()
		if status != 1 || !strings.Contains(r.log.String(), "your unsaved work is in") {
			t.Fatalf("after %s the status is %d", fault, status)
		}
		logged := false
		for _, log := range testbed.Must(filepath.Glob(filepath.Join(state, "gully", "crashes", "*.log"))) {
			logged = logged || strings.Contains(string(testbed.Must(os.ReadFile(log))), "panic: "+fault)
		}
		if !logged {
			t.Errorf("no log has %s", fault)
		}

		r.log.Reset()
		r.startEditor()
		r.until("it tells of the crash, with the offer to come", func(s sight) bool {
			return s.Dialog && s.Notices == 2
		})
		r.xdotool("key", "Return")
		r.until("it offers the work", func(s sight) bool { return s.Dialog && s.Notices == 1 })
		r.xdotool("key", "Return")
		r.until("the work is back", func(s sight) bool {
			return paused(s) && !s.Dialog && s.Terrain == before.Terrain && s.Progress == before.Progress
		})
	}
	r.xdotool("key", "ctrl+q")
	r.ends()
	if logs := testbed.Must(filepath.Glob(filepath.Join(state, "gully", "crashes", "*.log"))); len(logs) != 2 {
		t.Errorf("two crashes and a clean end have left %v", logs)
	}
}
