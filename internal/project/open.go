package project

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/flate"
)

var (
	errForeign = errors.New("this is not a Gully project; choose a file that Gully saved as .gully")
	errCutOff  = errors.New("the project is cut off, as by a copy that did not finish; copy it again, or use a backup")
)

// newerError is the heading of a file that this release cannot read.
type newerError heading

func (e newerError) Error() string {
	return fmt.Sprintf("the project is from a newer Gully (%.40q, format %d), and this one reads up to format %d; update Gully to open it", e.Release, e.Version, version)
}

// damaged blames an error on the file's content. It passes on nil, and errors of the disk or of a limit.
func damaged(err error) error {
	_, disk := errors.AsType[*fs.PathError](err)
	_, limit := errors.AsType[limitError](err)
	if err == nil || disk || limit {
		return err
	}
	return fmt.Errorf("the project is damaged (%.300s); use a backup", err.Error())
}

func withFile[T any](path string, use func(r *reader) (T, error)) (none T, _ error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return none, err
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		return none, errors.New("this is not a file; choose a project")
	}
	file, err := os.Open(path)
	if err != nil {
		return none, err
	}
	defer func() { _ = file.Close() }()
	if info, err = file.Stat(); err != nil { // a save may have replaced it meanwhile
		return none, err
	}
	r, err := newReader(file, info.Size())
	if err != nil {
		return none, err
	}
	return use(r)
}

func newReader(file io.ReaderAt, size int64) (*reader, error) {
	const mark, nameOffset = "PK\x03\x04", 30 // of the first entry of a zip
	head := make([]byte, min(size, int64(nameOffset+len(manifestName))))
	if size == 0 {
		return nil, errors.New("the file is empty; copy it again, or use a backup")
	} else if _, err := file.ReadAt(head, 0); err != nil {
		return nil, err
	}
	isOurs := bytes.HasPrefix(head, []byte(mark)) &&
		bytes.HasPrefix([]byte(manifestName), head[min(nameOffset, len(head)):])

	directory, err := zip.NewReader(file, size)
	if err != nil {
		if !isOurs {
			return nil, errForeign
		}
		const endMark, endBytes = "PK\x05\x06", 22
		end := make([]byte, len(endMark))
		if _, endErr := file.ReadAt(end, max(size-endBytes, 0)); endErr == nil && string(end) == endMark {
			return nil, damaged(errors.New("its list of contents cannot be read"))
		}
		return nil, errCutOff
	}
	directory.RegisterDecompressor(zip.Deflate, flate.NewReader)
	r := &reader{entries: map[string]*zip.File{}, decoded: map[any]any{}, fileBytes: size}
	for _, entry := range directory.File {
		r.entries[entry.Name] = entry
	}
	if r.entries[manifestName] == nil && !isOurs {
		return nil, errForeign
	}
	return r, nil
}

// manifest returns the manifest in its newest form, once it is known to be within the limits, and sets r.cost.
func (r *reader) manifest() (*manifest, error) {
	text, err := r.text(manifestName, maxManifestBytes)
	if err != nil {
		return nil, damaged(err)
	}
	// A newer manifest may have any shape beyond its heading.
	var m manifest
	switch err := json.Unmarshal(text, &m.heading); {
	case err != nil:
		return nil, damaged(fmt.Errorf("%s: %w", manifestName, err))
	case m.Format != formatName:
		return nil, errForeign
	case m.Version > version:
		return nil, newerError(m.heading)
	case m.Version < 1:
		return nil, damaged(errors.New("it has no version"))
	}
	// The lists are counted first, as an element of two bytes in the file takes a hundred in memory.
	var lists struct{ Takes, Bookmarks []struct{} }
	err = json.Unmarshal(text, &lists)
	if len(lists.Takes)+len(lists.Bookmarks) > maxTakes {
		return nil, errTooManyTakes
	} else if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil {
		return nil, damaged(fmt.Errorf("%s: %w", manifestName, err))
	}
	m.migrate()
	if r.cost, err = m.cost(r.size); err != nil {
		return nil, damaged(err)
	}
	return &m, r.cost.check(r.fileBytes)
}

// size is an entry's unpacked length, as the archive states it. The zip reader fails an entry that is longer.
func (r *reader) size(name string) uint64 {
	if entry := r.entries[name]; entry != nil {
		return entry.UncompressedSize64
	}
	return 0
}

// readEntry decodes the content of an entry. Its checksum is compared when decode reaches its end.
func readEntry[T any](r *reader, name string, decode func(content io.Reader) (T, error)) (value T, _ error) {
	entry := r.entries[name]
	if entry == nil {
		return value, fmt.Errorf("its part %q is missing", name)
	}
	content, err := entry.Open()
	if err == nil {
		value, err = decode(content)
		err = errors.Join(err, content.Close())
	}
	if disk, ok := errors.AsType[*fs.PathError](err); ok && disk.Op == "read" {
		return value, disk
	} else if err != nil {
		return value, fmt.Errorf("its part %q is corrupt", name)
	}
	return value, nil
}

func (r *reader) text(name string, limit uint64) ([]byte, error) {
	if r.size(name) > limit {
		return nil, fmt.Errorf("its part %q is too long", name)
	}
	return readEntry(r, name, io.ReadAll)
}
