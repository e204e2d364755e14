package document

import (
	"path/filepath"
	"slices"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/sim"
)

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

// write runs a job off the loop, and tells the user how it went.
func (s *session) write(job func() (news string, err error)) {
	s.offLoop(func() {
		if news, err := job(); !s.failed(err) {
			s.say(news)
		}
	})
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
	s.write(func() (string, error) { return news, WriteRecipe(path, recipe) })
}
