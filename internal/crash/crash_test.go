package crash

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func theFault() { panic("the fault") }

// TestMain is also the program that crashes.
func TestMain(m *testing.M) {
	how, folder := os.Getenv("CRASH_HOW"), os.Getenv("CRASH_FOLDER")
	if how == "" {
		os.Exit(m.Run())
	}
	work := filepath.Join(folder, "work")
	save := func() (string, error) { return work, os.WriteFile(work, []byte("saved"), 0o600) }
	switch how {
	case "unarmed":
	case "no folder":
		Arm("")
	case "command", "twice":
		Arm(folder)
	case "rescue panics":
		Arm(folder)
		save = func() (string, error) { panic("again") }
	default:
		defer Watch(folder)()
	}
	OnPanic(save)
	if how == "clean" {
		return
	}
	var all sync.WaitGroup
	for range 1 + strings.Count(how, "twice") {
		all.Go(func() {
			if how != "unguarded" {
				defer Guard()
			}
			theFault()
		})
	}
	all.Wait()
}

func crash(t *testing.T, how, folder string) (status int, said string) {
	t.Helper()
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), "CRASH_HOW="+how, "CRASH_FOLDER="+folder)
	out, err := child.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return child.ProcessState.ExitCode(), string(out)
}

func TestAPanicSavesTheWorkAndALog(t *testing.T) {
	for _, c := range []struct {
		how                 string
		status              int
		says                string
		logged, saved, told bool
	}{
		{"command", 1, "your unsaved work is in", true, true, false},
		{"twice", 1, "your unsaved work is in", true, true, false},
		{"editor", 1, "the crash log is", true, true, true},
		{"rescue panics", 1, "could not be saved (saving has failed too: again)", true, false, false},
		{"no folder", 1, "crash.theFault", false, true, false},
		{"unguarded", 2, "panic: the fault", true, false, true},
		{"unarmed", 2, "panic: the fault", false, false, false},
		{"clean", 0, "", false, false, false},
	} {
		t.Run(c.how, func(t *testing.T) {
			folder := t.TempDir()
			status, said := crash(t, c.how, folder)
			if status != c.status || !strings.Contains(said, c.says) {
				t.Errorf("status %d, want %d and %q in:\n%s", status, c.status, c.says, said)
			}
			if _, err := os.Stat(filepath.Join(folder, "work")); (err == nil) != c.saved {
				t.Errorf("the work: %v", err)
			}
			logs, _ := filepath.Glob(filepath.Join(folder, "*.log"))
			if len(logs) > 1 || (len(logs) == 1) != c.logged {
				t.Fatalf("the logs are %v", logs)
			}
			if c.logged {
				if text, _ := os.ReadFile(logs[0]); !bytes.HasPrefix(text, []byte("gully ")) || !bytes.Contains(text, []byte("panic: the fault")) || !bytes.Contains(text, []byte("crash.theFault")) {
					t.Errorf("the log does not show the fault:\n%s", text)
				}
			}
			if first, second := Unreported(folder), Unreported(folder); (first != "") != c.told || second != "" {
				t.Errorf("the next two starts tell of %q and %q", first, second)
			}
		})
	}
}

func TestOldLogsAreClearedAway(t *testing.T) {
	folder := t.TempDir()
	put := func(name, text string, age time.Duration) {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 25 {
		put(fmt.Sprintf("editor-%d.log", i), heading()+"panic", time.Duration(i+1)*time.Hour)
	}
	put("editor-running.log", heading(), time.Minute)
	put("editor-killed.log", heading(), 40*24*time.Hour)
	put("notes.txt", "", 40*24*time.Hour)
	if told := Unreported(folder); filepath.Base(told) != "editor-0.log" {
		t.Errorf("told of %q, and not the latest", told)
	}
	for name, stays := range map[string]bool{"editor-19.log": true, "editor-20.log": false, "editor-running.log": true, "editor-killed.log": false, "notes.txt": true} {
		if _, err := os.Stat(filepath.Join(folder, name)); (err == nil) != stays {
			t.Errorf("%s: %v", name, err)
		}
	}
}
