package atomicfile

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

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

func TestALinkAndAModeAreKept(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	testbed.Must(0, os.WriteFile(target, nil, 0o600))
	testbed.Must(0, os.Symlink(target, link))
	testbed.Must(0, WriteBytes(link, []byte("new")))
	if info := testbed.Must(os.Stat(target)); info.Size() != 3 || info.Mode().Perm() != 0o600 {
		t.Errorf("the target has %d bytes and mode %v", info.Size(), info.Mode())
	}
}
