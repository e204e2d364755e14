package document

import (
	"fmt"
	"slices"

	"github.com/gully/gully/sim"
)

const maxBookmarks = 200

// What the wipe can be against, beside a bookmark's ID.
const (
	Nothing = 0
	Source  = -1
)

// bookmark is a take as it was at one moment, under a name of its own.
type bookmark struct {
	take
	terrain *sim.Snapshot // nil if a project did not hold it
}

// Bookmark describes one.
type Bookmark struct {
	ID     int
	Name   string
	At     float64
	OnTake bool // whether the present take passes it
}

func (s *session) listBookmarks(moment *sim.Checkpoint) (list []Bookmark) {
	for _, b := range s.bookmarks {
		flag := Bookmark{ID: b.id, Name: b.name, At: b.moment.Progress()}
		if same := moment.Find(b.moment); same != nil {
			flag.At, flag.OnTake = same.Progress(), true
		}
		list = append(list, flag)
	}
	return list
}

// AddBookmark keeps the present moment, whatever becomes of its take. The name "" numbers it.
func (d *Document) AddBookmark(name string) {
	d.onTerrain(func(s *session) { s.failed(s.addBookmark(name)) })
}

func (s *session) addBookmark(name string) error {
	if len(s.bookmarks) >= maxBookmarks {
		return fmt.Errorf("a project holds at most %d bookmarks; delete some", maxBookmarks)
	}
	for n := len(s.bookmarks) + 1; name == ""; n++ {
		if name = fmt.Sprint("Bookmark ", n); slices.ContainsFunc(s.bookmarks, func(b bookmark) bool { return b.name == name }) {
			name = ""
		}
	}
	name, err := CheckName(name)
	if err != nil {
		return err
	}
	terrain, err := s.engine.Snapshot("flow", "sediment")
	if err != nil {
		return err
	}
	if s.followStored(); s.held != nil {
		terrain = s.held.terrain
	}
	before := s.mark("Add Bookmark")
	b := bookmark{before.take, terrain}
	b.id, b.name = int(s.stamp()), name
	s.bookmarks = append(slices.Clip(s.bookmarks), b)
	s.note(before)
	return nil
}

func (d *Document) withBookmark(id int, job func(s *session, i int)) {
	d.do(func(s *session) {
		if i := slices.IndexFunc(s.bookmarks, func(b bookmark) bool { return b.id == id }); i >= 0 {
			job(s, i)
		}
	})
}

// GoToBookmark moves the playhead there, on a take that passes it. If none does any more, the bookmark's own comes back.
func (d *Document) GoToBookmark(id int) {
	d.withBookmark(id, func(s *session, i int) {
		b := s.bookmarks[i]
		if same := s.playhead().Find(b.moment); same != nil {
			s.jump(same, b.terrain)
			return
		}
		for i, t := range slices.Backward(s.others) {
			if same := t.moment.Find(b.moment); same != nil {
				s.switchTo(i, same, b.terrain)
				return
			}
		}
		if before := s.mark("Go to Bookmark"); !s.failed(s.addTake(b.name)) {
			s.cancelBuild()
			s.ground = b.ground
			s.jump(b.moment, b.terrain)
			s.note(before)
			s.announceTake(before)
		}
	})
}

// RenameBookmark takes any text.
func (d *Document) RenameBookmark(id int, name string) {
	d.withBookmark(id, func(s *session, i int) {
		if name, err := CheckName(name); !s.failed(err) {
			before := s.mark("Rename Bookmark")
			s.bookmarks = slices.Clone(s.bookmarks)
			s.bookmarks[i].name = name
			s.note(before)
		}
	})
}

// DeleteBookmark can be undone.
func (d *Document) DeleteBookmark(id int) {
	d.withBookmark(id, func(s *session, i int) {
		before := s.mark("Delete Bookmark")
		s.bookmarks = slices.Delete(slices.Clone(s.bookmarks), i, i+1)
		s.note(before)
	})
}

// wipe is what State.Before shows.
type wipe struct {
	against int
	source  *sim.Snapshot
	of      *sim.Checkpoint // the bare start of the take that source is the ground of
}

// Compare sets State.Before to Nothing, to the Source without strokes or erosion, or to the bookmark with that ID.
func (d *Document) Compare(against int) { d.do(func(s *session) { s.wipe.against = against }) }

func (s *session) comparison() (against int, before *sim.Snapshot) {
	w := &s.wipe
	if w.against == Source {
		moment := s.playhead()
		if w.of == nil || w.of.Source() != moment.Source() || !sameGround(w.of.Recipe(), moment.Recipe()) {
			w.source, _, _ = sim.Prepare(moment.Recipe(), moment.Source()) // the take has started on it
		}
		w.of = moment
		return Source, w.source
	}
	w.source, w.of = nil, nil
	for _, b := range s.bookmarks {
		if b.id == w.against && b.terrain != nil {
			return b.id, b.terrain
		}
	}
	return Nothing, nil
}
