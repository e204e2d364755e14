package document

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// projectFile is where work is saved. All its editions share one, so that an undo does not take a Save As back.
type projectFile struct {
	path  string // "" until it is saved
	saved uint64 // the edition that is in the file, or that was opened
}

// keeper is the session's part in projects.
type keeper struct {
	discarded  bool
	view       *render.View // to save
	openedView *render.View // see State
	stored     stored
	wipe       wipe
}

// stored is the terrain that a project came with, until a replay has borne it out or the artist moves on.
type stored struct {
	terrain *sim.Snapshot
	exact   bool
	moment  *sim.Checkpoint
}

func (s *session) modified() bool { return s.edition != s.file.saved }

// project returns the work of a state.
func (state *State) project() *project.Project {
	stored := func(t take) project.Take {
		return project.Take{Name: t.name, Moment: t.moment, Size: t.recipe.Get(SizeKey), Preview: t.sizes.Preview, Base: t.base}
	}
	p := &project.Project{Built: state.Built, Terrain: state.preview, Exact: state.exact, Backend: state.kind, View: state.view}
	for i, t := range state.work.takes() {
		if p.Takes = append(p.Takes, stored(t)); t.id == state.Take {
			p.Current = i
		}
	}
	for _, b := range state.work.bookmarks {
		p.Bookmarks = append(p.Bookmarks, project.Bookmark{Take: stored(b.take), Terrain: b.terrain})
	}
	return p
}

// SetView gives later saves a view. It is no edit.
func (d *Document) SetView(view render.View) {
	d.send(command{key: "view", run: func(s *session) { s.view = &view }})
}

// Save writes the project. State.Path and State.Modified change once the file is whole.
func (d *Document) Save(path string) {
	d.do(func(s *session) {
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
		if s.goal == nil {
			s.showWithin(0)
		}
		s.publish()
		p, file, edition := s.State().project(), s.file, s.edition
		s.offLoop(func() {
			if err := project.Write(path, p); err != nil {
				s.notify(Message{Err: err, Saved: path})
				return
			}
			saved := func(s *session) {
				file.path, file.saved = path, edition
				if s.publish(); s.autosave != nil {
					s.autosave.Refresh()
				}
			}
			s.send(command{run: saved, last: true})
			s.notify(Message{Text: sentences([]string{"Saved " + filepath.Base(path)}), Saved: path})
		})
	})
}

// Discard says that unsaved work is not wanted, before Close.
func (d *Document) Discard() {
	d.send(command{halts: true, run: func(s *session) { s.discarded = true }})
}

// startAutosave reads published states, so that it goes on however busy the loop is.
func (s *session) startAutosave() {
	if s.options.Recovery == "" {
		return
	}
	s.autosave = project.StartAutosave(s.options.Recovery, cmp.Or(s.options.AutosaveEvery, DefaultAutosave), func() (*project.Project, string, uint64) {
		state := s.State()
		if !state.Modified {
			return nil, "", 0
		}
		return state.project(), state.Path, state.work.edition
	}, func(err error) { s.failed(err) })
}

func (s *session) stopAutosave() {
	if s.autosave != nil {
		s.autosave.Close(!s.discarded)
	}
}

// Rescue writes the unsaved work for recovery at once, and returns its file, or "" if there is none.
// It is for a crash, and so does not wait for the loop.
func (d *Document) Rescue() (file string, err error) {
	if d.autosave == nil {
		return "", nil
	}
	return d.autosave.Flush()
}

// Recover opens the work that an editor left when it was killed. It counts as unsaved.
func (d *Document) Recover(orphan project.Orphan) {
	d.do(func(s *session) {
		s.busy("Recovering")
		if s.failed(s.openProject(orphan.File)) {
			return
		}
		s.file.path, s.file.saved = orphan.Path, 0
		s.say("Recovered the unsaved work of " + orphan.Time.Format("2 January, 15:04"))
		if s.publish(); s.autosave != nil {
			s.autosave.Refresh(orphan)
		}
	})
}

func (s *session) openProject(path string) error {
	p, err := project.Read(path)
	if err != nil {
		return err
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	w, err := s.workOf(p)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	before := s.mark("Open")
	w.file, s.running = &projectFile{path: path}, false
	s.work, s.view, s.openedView = w, p.View, p.View
	s.seek(w.moment, nil, 0)
	s.visitStart()
	s.opened(before, "Opened "+filepath.Base(path))
	if s.still, s.stored = p.Terrain, (stored{p.Terrain, p.Exact, w.moment}); p.Built {
		s.say("Opened "+filepath.Base(path), "a project holds the preview, so build it again to export")
	}
	return nil
}

func (s *session) workOf(p *project.Project) (w work, err error) {
	restored := func(stored project.Take) (t take) {
		c := stored.Moment
		t = take{id: int(s.stamp()), name: stored.Name, moment: c, ground: ground{base: stored.Base, revision: s.stamp(), source: c.Source(), masks: c.Masks()}}
		var forecast sim.Forecast
		if err == nil {
			t.recipe, err = c.Recipe().With(SizeKey, stored.Size)
		}
		if err == nil {
			t.sizes, err = sizesOf(t.recipe, t.source, t.masks, stored.Preview)
		}
		if err == nil {
			forecast, err = sim.Foresee(c.Recipe(), t.source, t.masks...)
			t.sizes.running = max(forecast.Width, forecast.Height)
		}
		if err == nil {
			err = s.planFor(fmt.Sprint(t.sizes.running), t.recipe, t.source, t.masks).Err
		}
		return t
	}
	for i, stored := range p.Takes {
		if t := restored(stored); i == p.Current {
			w.take = t
		} else {
			w.others = append(w.others, t)
		}
	}
	for _, b := range p.Bookmarks {
		w.bookmarks = append(w.bookmarks, bookmark{restored(b.Take), b.Terrain})
	}
	return w, err
}

// checkStored compares a project's terrain with its replay. If they differ, the stored one stays in sight, and is what Export writes.
func (s *session) checkStored() {
	kept := s.stored
	if s.stored = (stored{}); !kept.exact || s.engine.Progress() != kept.moment.Progress() || s.engine.Moment().Find(kept.moment) == nil {
		return
	}
	replay, err := s.present()
	if err == nil && !slices.Equal(replay.Heightmap().Values, kept.terrain.Heightmap().Values) {
		s.still, s.stored = kept.terrain, kept
		s.say("this terrain was made on another device or release, and a replay here differs from it",
			"it is shown as it was saved, and any edit goes on from the replay")
	}
}
