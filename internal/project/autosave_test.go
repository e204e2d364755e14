package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gully/gully/internal/testbed"
)

// editor has an autosave that does nothing until it is told to.
type editor struct {
	*Autosave
	project  *Project
	path     string
	stamp    uint64
	failures []error
}

func newEditor(t *testing.T, folder, path string) *editor {
	e := &editor{project: sample(t), path: path}
	e.Autosave = StartAutosave(folder, time.Hour, func() (*Project, string, uint64) { return e.project, e.path, e.stamp }, func(err error) { e.failures = append(e.failures, err) })
	t.Cleanup(func() { e.Close(false) })
	return e
}

func contents(folder string) []string {
	return append(testbed.Must(filepath.Glob(folder+"/*")), testbed.Must(filepath.Glob(folder+"/*/*"))...)
}

func TestOnlyTheWorkOfEditorsThatHaveEndedIsOffered(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "recovery")
	alive, older, newer, clean := newEditor(t, folder, ""), newEditor(t, folder, "/maps/a.gully"), newEditor(t, folder, ""), newEditor(t, folder, "")
	for _, e := range []*editor{alive, older, newer, clean} {
		e.update()
	}
	if orphans := Orphans(folder); len(orphans) > 0 {
		t.Fatalf("%v are offered while their editors run", orphans)
	}
	if (Orphan{File: alive.lease.copyPath()}).Discard() == nil {
		t.Error("a running editor's work was discarded")
	}
	newer.project.Takes[0].Name, newer.stamp = "last words", 1
	olderCopy := older.lease.copyPath()
	older.Close(true)
	newer.Close(true)
	clean.Close(false)
	check(os.Chtimes(olderCopy, time.Time{}, time.Now().Add(-time.Hour)))
	orphans := Orphans(folder)
	if len(orphans) != 2 || orphans[0].Path != "" || orphans[1].Path != "/maps/a.gully" || testbed.Must(Read(orphans[0].File)).Takes[0].Name != "last words" {
		t.Fatalf("the orphans are %v", orphans)
	}
	for _, orphan := range append(orphans, orphans...) {
		check(orphan.Discard())
	}
	alive.Close(false)
	if len(contents(folder)) > 0 {
		t.Errorf("%v are left", contents(folder))
	}
}

func TestTheCopyFollowsTheStamp(t *testing.T) {
	folder := t.TempDir()
	e := newEditor(t, folder, "")
	name := func() string {
		e.update()
		return testbed.Must(Read(e.lease.copyPath())).Takes[0].Name
	}
	name()
	e.project.Takes[0].Name = "changed"
	if name() != "Take 1" {
		t.Error("it was written again with the same stamp")
	}
	e.stamp++
	if name() != "changed" {
		t.Error("it was not written with a new stamp")
	}
	if e.path = "/maps/b.gully"; name() != "changed" || ownPath(e.lease.copyPath()) != e.path {
		t.Error("it was not written with a new path")
	}
	check(os.RemoveAll(folder))
	if name() != "changed" || len(Orphans(folder)) > 0 {
		t.Error("it did not outlast the loss of its folder")
	}
	e.project = nil
	e.Close(true)
	if len(contents(folder)) > 0 || len(e.failures) > 0 {
		t.Errorf("with nothing unsaved, %v are left, and the failures are %v", contents(folder), e.failures)
	}
}

func TestAFailureIsToldOnceAndRecoveredWorkOutlastsIt(t *testing.T) {
	elsewhere, folder := t.TempDir(), filepath.Join(t.TempDir(), "recovery")
	newEditor(t, elsewhere, "").Close(true)
	e := newEditor(t, folder, "")
	e.replaced = Orphans(elsewhere)
	for round := 1; round <= 2; round++ {
		check(os.RemoveAll(folder))
		check(os.WriteFile(folder, nil, 0o600))
		e.update()
		e.update()
		if len(e.failures) != round || !strings.Contains(e.failures[0].Error(), folder) || len(Orphans(elsewhere)) != 2-round {
			t.Fatalf("the failures are %v, and the orphans %v", e.failures, Orphans(elsewhere))
		}
		check(os.Remove(folder))
		e.update()
		testbed.Must(Read(e.lease.copyPath()))
		if len(Orphans(elsewhere)) > 0 {
			t.Error("the recovered work is still offered")
		}
	}
}

func TestRefreshDoesNotWaitForTheInterval(t *testing.T) {
	asked := make(chan bool, 1)
	a := StartAutosave(t.TempDir(), time.Hour, func() (*Project, string, uint64) {
		asked <- true
		return nil, "", 0
	}, nil)
	defer a.Close(false)
	a.Refresh()
	select {
	case <-asked:
	case <-time.After(time.Minute):
		t.Error("it waits")
	}
}

func TestOnlyWhatAKillLeftIsClearedAway(t *testing.T) {
	folder := t.TempDir()
	alive, dead := newEditor(t, folder, ""), newEditor(t, folder, "")
	alive.update()
	dead.update()
	left := dead.lease.folder
	dead.Close(true)
	const temporary = ".gully-0123456789abcdef.tmp"
	files := map[string]bool{ // whether each should stay
		filepath.Join(alive.lease.folder, temporary):       true,
		filepath.Join(left, temporary):                     false,
		filepath.Join(folder, leasePrefix+"1", temporary):  false,
		filepath.Join(folder, leasePrefix+"2", "mine.png"): true,
		filepath.Join(folder, "mine.gully"):                true,
	}
	for path := range files {
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, nil, 0o600))
	}
	if orphans := Orphans(folder); len(orphans) != 1 || (Orphan{File: filepath.Join(folder, "mine.gully")}).Discard() == nil {
		t.Errorf("the orphans are %v, or a project was discarded", orphans)
	}
	files[filepath.Join(folder, leasePrefix+"1")] = false
	for path, stays := range files {
		if _, err := os.Stat(path); (err == nil) != stays {
			t.Errorf("%s: %v", path, err)
		}
	}
}
