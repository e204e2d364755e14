package document

import (
	"fmt"
	"path/filepath"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// reopener is the session's part in opening projects.
type reopener struct {
	openedView *render.View // see State
}

// Recover opens the work that an editor left when it was killed. It counts as unsaved.
func (d *Document) Recover(orphan project.Orphan) {
	d.do(func(s *session) {
		s.busy("Recovering")
		if s.failed(s.openProject(orphan.File)) {
			return
		}
		*s.file = projectFile{path: orphan.Path, sighted: orphan.Sighting(), written: orphan.Sighting()}
		s.say("Recovered the unsaved work of " + orphan.Time.Format("2 January, 15:04"))
		s.publish()
		if s.autosave != nil {
			s.autosave.Refresh(orphan)
		}
	})
}

func (s *session) openProject(path string) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	sighted := project.Sight(absolute)
	file := &projectFile{path: absolute, sighted: sighted, written: sighted}
	p, err := project.Read(path)
	if err != nil {
		return err
	}
	w, err := s.workOf(p)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	before := s.mark("Open")
	w.file, s.running = file, false
	s.work, s.view, s.openedView = w, p.View, p.View
	s.seek(w.moment, nil, 0)
	s.visitStart()
	news := []string{"Opened " + filepath.Base(path)}
	if p.Built {
		news = append(news, "a project holds the preview, so build it again to export")
	}
	s.opened(before, append(news, s.groundNotes()...)...)
	s.still = p.Terrain
	if p.Terrain != nil && p.Exact {
		s.stored = &stored{bookmark{s.keep().take, p.Terrain}, p.Backend, p.Outdated}
	}
	return nil
}

func (s *session) workOf(p *project.Project) (w work, err error) {
	restored := func(stored project.Take) (t take) {
		c := stored.Moment
		t = take{id: int(s.stamp()), name: stored.Name, moment: c, ground: ground{base: stored.Base, revision: s.stamp(), source: c.Source(), masks: c.Masks()}}
		var forecast sim.Forecast
		if err == nil {
			t.recipe, err = c.Recipe().With(recipes.SizeKey, stored.Size)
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
