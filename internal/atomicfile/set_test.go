package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

// contents has what each file in the working folder holds, hidden ones too, and "" for anything else.
func contents() map[string]string {
	all := map[string]string{}
	for _, entry := range testbed.Must(os.ReadDir(".")) {
		all[entry.Name()] = ""
		if entry.Type().IsRegular() {
			all[entry.Name()] = string(testbed.Must(os.ReadFile(entry.Name())))
		}
	}
	return all
}

func TestASetThatFailsAtAnyRenameRestoresTheOldFiles(t *testing.T) {
	names := []string{"old", "new", "older", "newer"}
	for i, name := range names {
		for _, fault := range []string{"is a folder", "cannot be written", "context canceled"} {
			if fault == "is a folder" && strings.HasPrefix(name, "old") {
				continue
			}
			t.Chdir(t.TempDir())
			testbed.Must(0, errors.Join(WriteBytes("old", []byte("1")), WriteBytes("older", []byte("2")), WriteBytes("leftover", []byte("3"))))
			ctx, cancel := context.WithCancel(t.Context())
			want, set := contents(), NewSet(ctx)
			for _, name := range names {
				testbed.Must(0, set.Add(name, text("fresh")))
			}
			temporary := set.staged[i].temporary
			set.Remove("leftover")
			set.Remove("missing")
			testbed.Must(0, set.AddFolder("folder"))
			switch fault {
			case "is a folder":
				want[name] = ""
				testbed.Must(0, os.Mkdir(name, 0o700))
			case "cannot be written":
				testbed.Must(0, os.Remove(temporary))
			default:
				cancel()
			}
			err := set.Commit()
			set.Discard()
			cancel()
			if !strings.Contains(fmt.Sprint(err), fault) || strings.Contains(err.Error(), ".gully") || !maps.Equal(contents(), want) {
				t.Errorf("%s %s: the error is %v, and the folder has %v", name, fault, err, contents())
			}
		}
	}
}

func TestASetRemovesFilesAsItsOwnAppear(t *testing.T) {
	for _, added := range []map[string]string{{}, {"new": "fresh"}} {
		t.Chdir(t.TempDir())
		testbed.Must(0, WriteBytes("leftover", []byte("old")))
		set := NewSet(t.Context())
		for name, content := range added {
			testbed.Must(0, set.Add(name, text(content)))
		}
		set.Remove("leftover")
		before := contents()["leftover"]
		testbed.Must(0, set.Commit())
		set.Discard()
		if before != "old" || !maps.Equal(contents(), added) {
			t.Errorf("it held %q before, and the folder has %v", before, contents())
		}
	}
}

func TestOfTwoSetsAtOnceOneWinsWhole(t *testing.T) {
	t.Chdir(t.TempDir())
	const files = 30
	for range 5 {
		var sets []*Set
		for _, content := range []string{"a", "b"} {
			set := NewSet(t.Context())
			for i := range files {
				if content == "b" { // so that they would meet in the middle
					i = files - 1 - i
				}
				testbed.Must(0, set.Add(fmt.Sprint(i), text(content)))
			}
			sets = append(sets, set)
		}
		var both sync.WaitGroup
		for _, set := range sets {
			both.Go(func() {
				defer set.Discard()
				testbed.Must(0, set.Commit())
			})
		}
		both.Wait()
		all := contents()
		for _, content := range all {
			if content != all["0"] || len(all) != files {
				t.Fatalf("the folder has %v", all)
			}
		}
	}
}

func TestAMovedFileAppearsOnlyWithItsSet(t *testing.T) {
	from := filepath.Join(t.TempDir(), "made")
	t.Chdir(t.TempDir())
	testbed.Must(0, errors.Join(WriteBytes(from, []byte("new")), WriteBytes("a", []byte("old"))))
	set := NewSet(t.Context())
	testbed.Must(0, set.Move("a", from))
	before := contents()["a"]
	testbed.Must(0, set.Commit())
	set.Discard()
	if before != "old" || !maps.Equal(contents(), map[string]string{"a": "new"}) {
		t.Errorf("it held %q before, and the folder has %v", before, contents())
	}
}
