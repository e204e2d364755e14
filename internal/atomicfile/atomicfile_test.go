package atomicfile

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gully/gully/internal/testbed"
)

func TestAFailedWriteLeavesTheOldFileAndNoOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.png")
	testbed.Must(0, WriteBytes(path, []byte("old")))
	testbed.Must(0, Probe(path))
	err := Write(path, func(w io.Writer) error {
		testbed.Must(w.Write(make([]byte, 1<<20)))
		return syscall.ENOSPC
	})
	if err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("the error is %v", err)
	}
	if entries := testbed.Must(os.ReadDir(filepath.Dir(path))); len(entries) != 1 || string(testbed.Must(os.ReadFile(path))) != "old" {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestSweepLeavesWritesThatAreUnderWay(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{".gully-0123456789abcdef.tmp", ".gully-notes.tmp"} {
		testbed.Must(0, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
		testbed.Must(0, os.Chtimes(filepath.Join(folder, name), time.Time{}, time.Now().Add(-2*time.Hour)))
	}
	testbed.Must(0, Write(filepath.Join(folder, "new"), func(io.Writer) error {
		Sweep(folder, time.Hour)
		return nil
	}))
	if entries := testbed.Must(os.ReadDir(folder)); len(entries) != 2 || entries[0].Name() != ".gully-notes.tmp" || entries[1].Name() != "new" {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestSweepTakesAScratchOnlyOnceItsProgramHasGone(t *testing.T) {
	folder := t.TempDir()
	live, killed := testbed.Must(NewScratch(folder)), testbed.Must(NewScratch(folder))
	defer live.Remove()
	testbed.Must(0, killed.lock.Unlock())
	Sweep(folder, Abandoned)
	if left := testbed.Must(filepath.Glob(folder + "/*")); !slices.Equal(left, []string{live.Folder}) {
		t.Errorf("the folder holds %v, and the live one is %s", left, live.Folder)
	}
}

func TestAFailureInAScratchIsToldOfTheUsersFile(t *testing.T) {
	within := Explain(".gully-1.tmp/a", &os.PathError{Op: "write", Path: ".gully-2.tmp", Err: syscall.ENOSPC})
	if err := Explain("a.gif", within); !strings.HasPrefix(err.Error(), "a.gif: the disk is full") || strings.Contains(err.Error(), ".gully") {
		t.Errorf("the error is %v", err)
	}
}
