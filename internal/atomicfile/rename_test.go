package atomicfile

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gully/gully/internal/testbed"
)

// holdOpen has that many renames of a file, or over it, fail with errno. Only access denied stands for an open file, as on Windows.
func holdOpen(t *testing.T, name string, refusals int, errno syscall.Errno) (tries *int) {
	rename, errnos, waitTimeout := systemRename, heldOpen, renameTimeout
	t.Cleanup(func() { systemRename, heldOpen, renameTimeout = rename, errnos, waitTimeout })
	heldOpen = []syscall.Errno{syscall.EACCES}
	tries = new(int)
	systemRename = func(from, to string) error {
		if from == name || to == name {
			if *tries++; *tries <= refusals {
				return &os.LinkError{Op: "rename", Old: from, New: to, Err: errno}
			}
		}
		return os.Rename(from, to)
	}
	return tries
}

// replaceAll moves to a folder with the files a, b and c, and then replaces a and b, and removes c.
func replaceAll(t *testing.T) error {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a", "b", "c"} {
		testbed.Must(0, os.WriteFile(name, []byte("old"), 0o600))
	}
	set := NewSet(t.Context())
	defer set.Discard()
	testbed.Must(0, errors.Join(set.Add("a", text("new")), set.Add("b", text("new"))))
	set.Remove("c")
	return set.Commit()
}

func TestARenameWaitsForAFileThatIsHeldBriefly(t *testing.T) {
	for _, name := range []string{"a", "b", "c"} {
		t.Run(name, func(t *testing.T) {
			tries := holdOpen(t, name, 3, syscall.EACCES)
			if err := replaceAll(t); err != nil || *tries != 4 || !maps.Equal(contents(), map[string]string{"a": "new", "b": "new"}) {
				t.Errorf("after %d tries the error is %v, and the folder has %v", *tries, err, contents())
			}
		})
	}
}

func TestAFileThatStaysOpenIsNamedWithThatCause(t *testing.T) {
	for _, name := range []string{"a", "b", "c"} {
		t.Run(name, func(t *testing.T) {
			holdOpen(t, name, 1<<30, syscall.EACCES)
			renameTimeout = 20 * time.Millisecond
			message := fmt.Sprint(replaceAll(t))
			if !strings.HasPrefix(message, name+" cannot be replaced") || !strings.Contains(message, "virus scanner") || strings.Contains(message, ".gully") {
				t.Errorf("the error is %s", message)
			}
			if !maps.Equal(contents(), map[string]string{"a": "old", "b": "old", "c": "old"}) {
				t.Errorf("the folder has %v", contents())
			}
		})
	}
}

func TestOtherFailuresOfARenameAreNotRetried(t *testing.T) {
	tries := holdOpen(t, "b", 1<<30, syscall.EROFS)
	if err := replaceAll(t); err == nil || *tries != 1 || strings.Contains(err.Error(), "virus scanner") {
		t.Errorf("after %d tries the error is %v", *tries, err)
	}
}
