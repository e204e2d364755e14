// Package store keeps the open work on disk: in its project file, and in a recovery copy while it is unsaved.
package store

import (
	"time"

	"github.com/gully/gully/internal/project"
)

// File is where work is saved. All its editions share one, so that an undo does not take a Save As back.
type File struct {
	Path        string              // "" until it is saved
	Edition     uint64              // of the work that is in the file, or that was opened
	Fingerprint project.Fingerprint // of the file at that edition

	written project.Fingerprint // Write's own copy of Fingerprint, as the writes run ahead of the document's loop
}

func NewFile(path string, found project.Fingerprint) *File {
	return &File{Path: path, Fingerprint: found, written: found}
}

// Write saves a project. Unless forced, it refuses to replace what someone else has written to the file.
// It may run on another goroutine, one call at a time, so the caller sets the exported fields afterwards.
func (f *File) Write(path string, p *project.Project, force bool) (written project.Fingerprint, err error) {
	if !force {
		err = f.written.Check(path)
	}
	if err == nil {
		err = project.Write(path, p)
	}
	if err == nil {
		f.written = project.FingerprintOf(path)
	}
	return f.written, err
}

// Recovery keeps a copy of unsaved work in a folder, and there tells other editors which project is open.
// The zero value has no folder, and does nothing.
type Recovery struct {
	folder   string
	autosave *project.Autosave

	announced string // the project that other editors have been told of
	withdraw  func() // takes that back; nil if there is none
	discarded bool
}

// Unsaved returns the work to copy, or nil if all is saved, with its own file and its edition.
type Unsaved = func() (p *project.Project, path string, edition uint64)

// Start calls unsaved at each interval, on a goroutine of its own. folder may be "".
func (r *Recovery) Start(folder string, every time.Duration, unsaved Unsaved, failed func(error)) {
	if folder != "" {
		r.folder = folder
		r.autosave = project.StartAutosave(folder, every, unsaved, failed)
	}
}

// Refresh has the copy brought up to date soon. Recovered orphans are deleted once it is.
func (r *Recovery) Refresh(recovered ...project.Orphan) {
	if r.autosave != nil {
		r.autosave.Refresh(recovered...)
	}
}

// Flush writes the copy at once, and returns its file, or "" if there is none. Any goroutine may call it.
func (r *Recovery) Flush() (file string, err error) {
	if r.autosave == nil {
		return "", nil
	}
	return r.autosave.Flush()
}

// Announce says which project is open, or "" for none. It reports a new one that another editor has open too.
func (r *Recovery) Announce(path string) (shared bool) {
	if path == r.announced || r.folder == "" {
		return false
	}
	if r.withdraw != nil {
		r.withdraw()
		r.withdraw = nil
	}
	r.announced = path
	if path != "" {
		shared, r.withdraw = project.Announce(r.folder, path)
	}
	return shared
}

// Discard has Close remove the copy.
func (r *Recovery) Discard() { r.discarded = true }

// Close writes the copy a last time, unless the work has been discarded.
func (r *Recovery) Close() {
	r.Announce("")
	if r.autosave != nil {
		r.autosave.Close(!r.discarded)
	}
}
