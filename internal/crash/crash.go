// Package crash turns a panic into saved work, a log and a plain message.
//
// A panic can be caught only on its own goroutine, so every goroutine of Gully's defers [Guard]. A test enforces that.
package crash

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gully/gully/internal/assets"
)

const (
	// exitStatus is that of any failure. Go's own, 2, would tell a script that its command line was wrong.
	exitStatus = 1
	// saveTimeout ends a save that is waiting for the goroutine that has panicked.
	// It is enough to write the largest source.
	saveTimeout = time.Minute
)

var (
	logFolder atomic.Pointer[string] // nil until Arm
	saveHook  atomic.Pointer[func() (string, error)]
	ending    sync.Mutex // never unlocked, so that only the first panic is handled
)

// Arm makes Guard end the program, with a log in that folder.
// Until then a panic takes its usual course, as suits a library.
func Arm(logs string) { logFolder.Store(&logs) }

// OnPanic registers save to run before the program ends, until cancel is called.
// save returns the file that has the work, or "" if none was unsaved.
func OnPanic(save func() (file string, err error)) (cancel func()) {
	saveHook.Store(&save)
	return func() { saveHook.CompareAndSwap(&save, nil) }
}

// Guard must be deferred at a goroutine's start, after any call that signals its end, so that nothing which waits for
// it goes on with half a result while the work is being saved.
func Guard() {
	logs := logFolder.Load()
	if logs == nil {
		return
	}
	cause := recover()
	if cause == nil {
		return
	}
	ending.Lock()
	all := make([]byte, 1<<20)
	trace := fmt.Sprintf("panic: %v\n\n%s\nAll goroutines:\n\n%s", cause, debug.Stack(), all[:runtime.Stack(all, true)])
	tell := func(format string, args ...any) { fmt.Fprintf(os.Stderr, "gully: "+format+"\n", args...) }
	tell("stopped by a fault of its own: %q", fmt.Sprint(cause))
	if file, err := writeLog(*logs, trace); err != nil {
		_, _ = io.WriteString(os.Stderr, trace)
		tell("the crash log could not be written (%v); please report the lines above", err)
	} else {
		tell("the crash log is %s; please report it at %s", file, assets.Home)
	}
	switch file, err := saveWork(); {
	case err != nil:
		tell("the latest work could not be saved (%v); the next start offers the last autosave, if there is one", err)
	case file != "":
		tell("your unsaved work is in %s, and the next start offers it", file)
	}
	os.Exit(exitStatus)
}

func saveWork() (string, error) {
	save := saveHook.Load()
	if save == nil {
		return "", nil
	}
	var file string
	var err error
	over := make(chan struct{})
	go func() {
		defer close(over)
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("saving has failed too: %v", cause)
			}
		}()
		file, err = (*save)()
	}()
	select {
	case <-over:
		return file, err
	case <-time.After(saveTimeout):
		return "", fmt.Errorf("it took over %v", saveTimeout)
	}
}
