package document

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// projectFile is where work is saved. All its editions share one, so that an undo does not take a Save As back.
type projectFile struct {
	path  string // "" until it is saved
	saved uint64 // the edition that is in the file, or that was opened

	sighted project.Sighting // goes with saved
	written project.Sighting // the same, but it belongs to the writes once the work is open, as they are ahead of the loop
}

// saver is the session's part in saving.
type saver struct {
	discarded bool
	view      *render.View
	announced string        // the file that other editors have been told of
	leave     func()        // takes that back; nil if there is none
	lastWrite chan struct{} // closed when the writes so far are over
}

func (s *session) modified() bool { return s.edition != s.file.saved }

// Superseded reports whether the project's file has been replaced or deleted by another hand, so that this may be the last copy of the work.
func (state *State) Superseded() bool { return !state.sighted.Holds() }

// project returns the work of a state.
func (state *State) project() *project.Project {
	stored := func(t take) project.Take {
		return project.Take{Name: t.name, Moment: t.moment, Size: t.recipe.Get(recipes.SizeKey), Preview: t.sizes.Preview, Base: t.base}
	}
	p := &project.Project{Built: state.Built, Terrain: state.preview, Exact: state.exact, Backend: state.kind, View: state.view}
	if state.kept != nil {
		p.Terrain, p.Exact, p.Outdated = state.kept, true, state.outdated
	}
	for i, t := range state.work.takes() {
		p.Takes = append(p.Takes, stored(t))
		if t.id == state.Take {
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
// If someone else has written the open project's file meanwhile, it fails with project.ErrChanged.
func (d *Document) Save(path string) { d.save(path, false) }

// SaveOver is Save, whatever has become of the file.
func (d *Document) SaveOver(path string) { d.save(path, true) }

func (d *Document) save(path string, regardless bool) {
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
			var err error
			if !regardless {
				err = file.written.Check(path)
			}
			if err == nil {
				err = project.Write(path, p)
			}
			if err != nil {
				s.notify(Message{Err: err, Saved: path})
				return
			}
			written := project.Sight(path)
			file.written = written
			saved := func(s *session) {
				file.path, file.saved, file.sighted = path, edition, written
				s.publish()
				if s.autosave != nil {
					s.autosave.Refresh()
				}
			}
			s.send(command{run: saved, last: true})
			s.notify(Message{Text: sentences([]string{"Saved " + filepath.Base(path)}), Saved: path})
		})
	})
}

// announce lets editors know of one another's projects. path may be "".
func (s *session) announce(path string) {
	if path == s.announced || s.options.Recovery == "" {
		return
	}
	if s.leave != nil {
		s.leave()
	}
	s.announced, s.leave = path, nil
	if path == "" {
		return
	}
	var shared bool
	if shared, s.leave = project.Announce(s.options.Recovery, path); shared {
		s.notify(Message{Shared: path})
	}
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

func (s *session) stopSaving() {
	s.announce("")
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

// offLoop runs a job after those before it.
func (s *session) offLoop(job func()) {
	previous, over := s.lastWrite, make(chan struct{})
	s.lastWrite = over
	go func() {
		defer close(over)
		defer crash.Guard()
		<-previous
		job()
	}()
}

// SaveRecipe writes the recipe with the output size and the values that are now in force.
func (d *Document) SaveRecipe(path string) { d.do(func(s *session) { s.saveRecipe(path) }) }

func (s *session) saveRecipe(path string) {
	s.followRecipe()
	recipe, news, moment := s.recipe, "Saved "+filepath.Base(path), s.playhead()
	edited := slices.ContainsFunc(moment.Timeline().Edits, func(e sim.Edit) bool { return e.At > 0 || e.Stroke != nil })
	if progress := moment.Progress(); edited || progress > 1 || progress != 0 && progress != 1 && !s.catchingUp && s.built() == nil {
		news += ". It repeats one whole run with the present settings and no strokes, which is not the terrain on the screen: save a project to keep that"
	}
	s.offLoop(func() {
		if !s.failed(recipes.Write(path, recipe)) {
			s.say(news)
		}
	})
}
