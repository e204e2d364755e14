package history

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/gully/gully/internal/document/store"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

const (
	maxTakes     = 1000
	maxBookmarks = 200

	// SavedName is that of the bookmark which keeps a saved terrain that no replay brings back.
	SavedName = "As saved"
)

var stamps atomic.Uint64

// NewStamp returns a number that is higher than any before it, for an ID, a revision or an edition.
func NewStamp() uint64 { return stamps.Add(1) }

// Take is one path through the erosion.
type Take struct {
	ID     int
	Name   string
	Moment *sim.Checkpoint // thin, at its playhead and the preview's size

	Input     job.Input   // with the values at the playhead, and the output size
	Base      *sim.Recipe // the recipe as it was chosen or opened, which resets return to
	Sizes     job.Sizes
	Low, High float64 // the heights that the run began with

	Revision uint64 // changes with the take's result
	Notes    string // where the run, once it has ended, did other than was asked
	Rerun    bool   // whether this release has run it, so that a bookmark's terrain from another does not stand for it
}

// End returns the furthest moment of a take.
func End(moment *sim.Checkpoint) *sim.Checkpoint { return moment.At(math.Inf(1)) }

// Bookmark is a take as it was at one moment, under an ID and a name of its own.
type Bookmark struct {
	Take    Take
	Terrain *sim.Snapshot // nil if a project did not hold it
}

// Saved is the terrain that a project came with, until a replay has matched it or the playhead has left it.
type Saved struct {
	Bookmark Bookmark
	Backend  string // that made it
	Outdated bool   // whether a replay differs from it, or is expected to
}

// Work is all that undo restores. Copies share its slices, so those are never changed in place.
type Work struct {
	Take   Take // the present one. In the open work its Moment is stale, as the engine has the playhead
	Others []Take

	Bookmarks         []Bookmark
	BookmarksRevision uint64

	Edition    uint64 // changes with anything that a save would keep
	File       *store.File
	Saved      *Saved // may be nil
	CatchingUp bool   // whether a run was under way to show a change, which undo then takes up again
}

func (w *Work) Modified() bool { return w.Edition != w.File.Edition }

// Takes lists all in the order that they were made.
func (w *Work) Takes() []Take {
	takes := append([]Take{w.Take}, w.Others...)
	slices.SortFunc(takes, func(a, b Take) int { return cmp.Compare(a.ID, b.ID) })
	return takes
}

// FindOther returns an index of Others, or -1.
func (w *Work) FindOther(id int) int {
	return slices.IndexFunc(w.Others, func(t Take) bool { return t.ID == id })
}

// AddTake leaves the present take at a moment, and goes on with a copy. The name "" numbers it.
func (w *Work) AddTake(name string, leftAt *sim.Checkpoint) error {
	if len(w.Others)+1 >= maxTakes {
		return fmt.Errorf("a project holds at most %d takes; delete some", maxTakes)
	}
	var taken []string
	for _, t := range w.Takes() {
		taken = append(taken, t.Name)
	}
	w.Take.Moment = leftAt
	w.Others = append(slices.Clip(w.Others), w.Take)
	w.Take.ID = int(NewStamp())
	w.Take.Name = job.FreeName(name, "Take", len(taken)+1, taken)
	return nil
}

// SwitchTake leaves the present take at a moment, and makes one of Others the present one.
func (w *Work) SwitchTake(other int, leftAt *sim.Checkpoint) {
	w.Take.Moment = leftAt
	w.Others = slices.Clone(w.Others)
	w.Take, w.Others[other] = w.Others[other], w.Take
}

// RenameTake reports whether there is such a take.
func (w *Work) RenameTake(id int, name string) (found bool) {
	if i := w.FindOther(id); i >= 0 {
		w.Others = slices.Clone(w.Others)
		w.Others[i].Name = name
		return true
	}
	if id == w.Take.ID {
		w.Take.Name = name
	}
	return id == w.Take.ID
}

// DeleteTake removes one of Others.
func (w *Work) DeleteTake(other int) {
	w.Others = slices.Delete(slices.Clone(w.Others), other, other+1)
}

// FindBookmark returns an index of Bookmarks, or -1.
func (w *Work) FindBookmark(id int) int {
	return slices.IndexFunc(w.Bookmarks, func(b Bookmark) bool { return b.Take.ID == id })
}

// NextBookmarkName returns name, or a numbered one if that is "". It fails if there is no room for another.
func (w *Work) NextBookmarkName(name string) (string, error) {
	if len(w.Bookmarks) >= maxBookmarks {
		return "", fmt.Errorf("a project holds at most %d bookmarks; delete some", maxBookmarks)
	}
	return cmp.Or(name, job.FreeName("", "Bookmark", len(w.Bookmarks)+1, w.bookmarkNames())), nil
}

func (w *Work) bookmarkNames() (names []string) {
	for _, b := range w.Bookmarks {
		names = append(names, b.Take.Name)
	}
	return names
}

func (w *Work) AddBookmark(name string, b Bookmark) {
	b.Take.ID = int(NewStamp())
	b.Take.Name = name
	w.setBookmarks(append(slices.Clip(w.Bookmarks), b))
}

// RenameBookmark takes an index of Bookmarks.
func (w *Work) RenameBookmark(i int, name string) {
	w.setBookmarks(slices.Clone(w.Bookmarks))
	w.Bookmarks[i].Take.Name = name
}

// DeleteBookmark takes an index of Bookmarks.
func (w *Work) DeleteBookmark(i int) {
	w.setBookmarks(slices.Delete(slices.Clone(w.Bookmarks), i, i+1))
}

func (w *Work) setBookmarks(bookmarks []Bookmark) {
	w.Bookmarks = bookmarks
	w.BookmarksRevision = NewStamp()
}

// RetireSaved drops Saved. If no replay can bring its terrain back, it becomes a bookmark, so that a save still has it.
func (w *Work) RetireSaved() {
	old := w.Saved
	w.Saved = nil
	hasIt := func(b Bookmark) bool {
		return b.Terrain != nil && project.Difference(b.Terrain, old.Bookmark.Terrain) == ""
	}
	if old != nil && old.Outdated && !slices.ContainsFunc(w.Bookmarks, hasIt) {
		w.AddBookmark(job.FreeName(SavedName, SavedName, 2, w.bookmarkNames()), old.Bookmark)
	}
}
