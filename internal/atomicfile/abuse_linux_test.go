package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gully/gully/internal/testbed"
)

const nobody = 65534

func impatient(t *testing.T) {
	usual := waitTimeout
	waitTimeout = 20 * time.Millisecond
	t.Cleanup(func() { waitTimeout = usual })
}

func TestWhatCannotBeWrittenGetsOneLineAndChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	impatient(t)
	long := strings.Repeat("n", 256)
	testbed.Must(0, errors.Join(os.Mkdir("folder", 0o777), os.Mkdir("shut", 0o555), os.WriteFile("read-only", []byte("old"), 0o444),
		os.Symlink("read-only", "link"), os.Symlink("loop", "loop"), os.Symlink("gone/a", "astray"), os.Symlink("/dev/full", "full"),
		syscall.Mkfifo("pipe", 0o666), os.Chmod("pipe", 0o666), syscall.Mknod("socket", syscall.S_IFSOCK|0o666, 0), os.Chmod(".", 0o777)))
	cases := map[string]string{
		"folder": "folder is a folder", "new/": "new/ is a folder", "": `"" is a folder`,
		"gone/a": "gone/a: there is no folder gone;", "astray": "astray: there is no folder gone;", "read-only/a": "read-only/a: there is no folder",
		"read-only": "read-only: it is read-only", "link": "link: it is read-only", "shut/a": "shut/a cannot be written (permission denied); choose a folder",
		long: long + " cannot be written (file name too long); choose a shorter", "a\x00": `"a\x00" cannot be written`, "gone\n/a": `"gone\n/a": there is no`,
		"loop": "loop cannot be written (too many levels of symbolic links); mend", "socket": "socket: it is a disk or a socket",
		"full": "full: the disk is full", "pipe": "pipe is a pipe that nothing reads",
	}
	if os.Geteuid() == 0 { // whom no mode stops
		cases["another's"] = "another's: it is read-only"
		testbed.Must(0, errors.Join(os.WriteFile("another's", nil, 0o644), syscall.Seteuid(nobody)))
		defer func() { testbed.Must(0, syscall.Seteuid(0)) }()
	}
	before := contents()
	for path, want := range cases {
		got := fmt.Sprint(WriteBytes(path, []byte("new")))
		if !strings.HasPrefix(got, want) || !strings.Contains(got, "; ") || strings.Contains(got, "\n") || strings.Contains(got, ".gully") {
			t.Errorf("%q gives %s, want %s", path, got, want)
		}
		if probed := fmt.Sprint(Probe(path)); probed != got && path != "full" && path != "pipe" {
			t.Errorf("%q is probed as %s, and written as %s", path, probed, got)
		}
		if !maps.Equal(contents(), before) {
			t.Fatalf("%q has left %v", path, contents())
		}
	}
}

func TestLinksModesAndOwnersAreKept(t *testing.T) {
	t.Chdir(t.TempDir())
	testbed.Must(0, errors.Join(os.WriteFile("target", []byte("old"), 0o600), os.Chmod("target", 0o660), os.Link("target", "hard"), os.Symlink("target", "link"),
		os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "deep"), os.Symlink("../../later", "a/b/dangling"), os.WriteFile("a/made", []byte("moved"), 0o644)))
	owner := os.Geteuid()
	if owner == 0 {
		owner = nobody
		testbed.Must(0, os.Chown("target", owner, owner))
	}
	for content, add := range map[string]func(*Set) error{
		"new":   func(s *Set) error { return s.Add("link", text("new")) },
		"moved": func(s *Set) error { return s.Move("link", "a/made") },
	} {
		set := NewSet(t.Context())
		testbed.Must(0, errors.Join(add(set), set.Add("deep/dangling", text("made"))))
		if err := set.Add("target", text("again")); !strings.HasPrefix(fmt.Sprint(err), "target: it is the same file as link") {
			t.Errorf("a second name for one file gives %v", err)
		}
		testbed.Must(0, set.Commit())
		set.Discard()
		info, want := testbed.Must(os.Stat("target")), map[string]string{"target": content, "hard": "old", "later": "made", "link": "", "a": "", "deep": ""}
		if !maps.Equal(contents(), want) || info.Mode() != 0o660 || int(info.Sys().(*syscall.Stat_t).Uid) != owner {
			t.Errorf("the folder has %v, and the target the mode %v and %+v", contents(), info.Mode(), info.Sys())
		}
	}
}

func TestAPipeIsFilledAndAStalledOneCanBeCancelled(t *testing.T) {
	t.Chdir(t.TempDir())
	testbed.Must(0, syscall.Mkfifo("pipe", 0o600))
	plenty, read := strings.Repeat("x", 1<<21), make(chan []byte)
	time.AfterFunc(20*time.Millisecond, func() { read <- testbed.Must(os.ReadFile("pipe")) })
	if err := Write("pipe", text(plenty)); err != nil || string(<-read) != plenty {
		t.Errorf("a reader that comes late does not get it all: %v", err)
	}
	stalled := testbed.Must(os.OpenFile("pipe", os.O_RDWR, 0))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := WriteContext(ctx, "pipe", text(plenty)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
	testbed.Must(0, stalled.Close())
}

func TestTheStandardOutputKeepsWhatItHas(t *testing.T) {
	t.Chdir(t.TempDir())
	log, usual := testbed.Must(os.Create("log")), os.Stdout
	testbed.Must(io.WriteString(log, "first "))
	os.Stdout = log
	err := WriteBytes(fmt.Sprint("/proc/self/fd/", log.Fd()), []byte("second"))
	os.Stdout = usual
	if errors.Join(err, log.Close()) != nil || contents()["log"] != "first second" {
		t.Errorf("the error is %v, and the folder has %v", err, contents())
	}
}

func TestASetWaitsForTheFoldersLockButNotForEver(t *testing.T) {
	t.Chdir(t.TempDir())
	impatient(t)
	folder, set := testbed.Must(os.Open(".")), NewSet(t.Context())
	defer set.Discard()
	testbed.Must(0, errors.Join(unix.Flock(int(folder.Fd()), unix.LOCK_EX), set.Add("a", text("1")), set.Add("b", text("2"))))
	start := time.Now()
	if err := errors.Join(set.Commit(), folder.Close()); err != nil || time.Since(start) < waitTimeout || contents()["b"] != "2" {
		t.Errorf("after %v the error is %v, and the folder has %v", time.Since(start), err, contents())
	}
}
