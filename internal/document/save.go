package document

import (
	"path/filepath"

	"github.com/gully/gully/internal/document/playback"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
)

// SetView gives later saves a view. It is no edit.
func (d *Document) SetView(view render.View) {
	d.queue.send(command{key: "view", run: func(s *session) { s.display.view = &view }})
}

// Save writes the project. State.Path and State.Modified change once the file is whole.
// If someone else has written the open project's file meanwhile, it fails with project.ErrChanged.
func (d *Document) Save(path string) { d.do(func(s *session) { s.save(path, false) }) }

// SaveOver is Save, whatever has become of the file.
func (d *Document) SaveOver(path string) { d.do(func(s *session) { s.save(path, true) }) }

func (s *session) save(path string, force bool) {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if !s.playback.Seeking() {
		s.display.showWithin(0) // so that the terrain is the playhead's
	}
	s.publish()
	d := s.doc
	p := d.State().project()
	file := s.work.File
	edition := s.work.Edition
	s.writes.add(func() {
		fingerprint, err := file.Write(path, p, force)
		if err != nil {
			s.user.notify(Message{Err: err, Saved: path})
			return
		}
		d.queue.send(command{afterClose: true, run: func(s *session) {
			file.Path = path
			file.Edition = edition
			file.Fingerprint = fingerprint
			s.publish()
			d.recovery.Refresh()
		}})
		s.user.notify(Message{Text: sentences("Saved " + filepath.Base(path)), Saved: path})
	})
}

// unsaved reads the published state, so that the autosave goes on however busy the loop is.
func (d *Document) unsaved() (_ *project.Project, path string, edition uint64) {
	state := d.State()
	if !state.Modified {
		return nil, "", 0
	}
	return state.project(), state.Path, state.work.Edition
}

// Discard says that unsaved work is not wanted, before Close.
func (d *Document) Discard() {
	d.queue.send(command{cancelsWaiting: true, run: func(*session) { d.recovery.Discard() }})
}

// Rescue writes the unsaved work for recovery at once, and returns its file, or "" if there is none.
// It is for a crash, and so does not wait for the loop.
func (d *Document) Rescue() (file string, err error) { return d.recovery.Flush() }

// SaveRecipe writes the recipe with the output size and the values that are now in force.
func (d *Document) SaveRecipe(path string) { d.do(func(s *session) { s.saveRecipe(path) }) }

func (s *session) saveRecipe(path string) {
	s.syncRecipe()
	moment := s.moment()
	progress := moment.Progress()
	showsWholeRun := progress == 0 || progress == 1 || s.playback.Mode() == playback.CatchingUp ||
		s.builder.current(s.work.Take.Revision, moment) != nil
	news := "Saved " + filepath.Base(path)
	if isSteered(moment.Timeline()) || job.HasStrokes(moment) || progress > 1 || !showsWholeRun {
		news += ". It repeats one whole run with the present settings and no strokes, " +
			"which is not the terrain on the screen: save a project to keep that"
	}
	recipe := s.recipe()
	s.writes.add(func() {
		if !s.user.failed(recipes.Write(path, recipe)) {
			s.user.say(news)
		}
	})
}
