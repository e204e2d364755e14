// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// Write puts what fill writes in place of the file at path. After a failure, a kill or a loss of power,
// path holds the old file or the new one, whole.
//
// The new file has the old one's permissions, and a read-only one is refused. A symbolic link is followed.
// Other hard links keep the old content. A pipe or a device such as /dev/stdout is written to, and not replaced.
func Write(path string, fill func(w io.Writer) error) error {
	return WriteContext(context.Background(), path, fill)
}

// WriteContext is Write, but leaves the old file if ctx ends first.
func WriteContext(ctx context.Context, path string, fill func(w io.Writer) error) error {
	set := NewSet(ctx)
	defer set.Discard()
	if err := set.Add(path, fill); err != nil {
		return err
	}
	return set.Commit()
}

func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Probe reports what would stop a Write to path, so that no long job is run in vain.
func Probe(path string) error {
	t, err := findTarget(path)
	if err != nil || t.isStream {
		return Explain(path, err)
	}
	file, err := t.createTemporary()
	if err == nil {
		err = errors.Join(file.Close(), os.Remove(file.Name()))
	}
	return Explain(path, err)
}

// Replaces reports whether a Write to path would destroy some content. Writing to a pipe or a device does not.
func Replaces(path string) bool {
	t, _ := findTarget(path) // what cannot be written is reported by Probe
	return t.old != nil && !t.isStream && t.old.Mode().IsRegular() && t.old.Size() > 0
}

// FreeName returns path, with a number after it if something has that name.
func FreeName(path string) string {
	name := path
	for n := 2; Exists(name); n++ {
		name = fmt.Sprint(path, "-", n)
	}
	return name
}

// Exists reports whether anything has that name, even a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// SyncFolder makes the names in a folder outlast a loss of power, where the system has a way:
// Windows and some file systems have none.
func SyncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
