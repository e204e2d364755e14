package document

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// reopener is the session's part in opening projects.
type reopener struct {
	openedView *render.View // see State
	stored     stored
}

// stored is the terrain that a project came with, until a replay has borne it out or the artist moves on.
type stored struct {
	terrain *sim.Snapshot
	exact   bool
	moment  *sim.Checkpoint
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
	s.opened(before, "Opened "+filepath.Base(path))
	s.still, s.stored = p.Terrain, (stored{p.Terrain, p.Exact, w.moment})
	if p.Built {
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

// checkStored compares a project's terrain with its replay. If they differ, the stored one stays in sight, and is what Export writes.
func (s *session) checkStored() {
	kept := s.stored
	s.stored = (stored{})
	if !kept.exact || s.engine.Progress() != kept.moment.Progress() || s.engine.Moment().Find(kept.moment) == nil {
		return
	}
	replay, err := s.present()
	if err == nil && !slices.Equal(replay.Heightmap().Values, kept.terrain.Heightmap().Values) {
		s.still, s.stored = kept.terrain, kept
		s.say("this terrain was made on another device or release, and a replay here differs from it",
			"it is shown as it was saved, and any edit goes on from the replay")
	}
}
