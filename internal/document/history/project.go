package history

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
)

// WorkOf returns the takes and bookmarks of a project. check may refuse each take.
func WorkOf(p *project.Project, check func(Take) error) (w Work, _ error) {
	for i, stored := range p.AllTakes() {
		in, sizes, err := job.OutputOf(stored)
		if err != nil {
			return w, err
		}
		t := Take{
			ID: int(NewStamp()), Name: stored.Name, Moment: stored.Checkpoint,
			Input: in, Base: stored.Base, Sizes: sizes, Revision: NewStamp(),
		}
		if err := check(t); err != nil {
			return w, err
		}
		switch {
		case i == p.Current:
			w.Take = t
		case i < len(p.Takes):
			w.Others = append(w.Others, t)
		default:
			w.setBookmarks(append(w.Bookmarks, Bookmark{t, p.Bookmarks[i-len(p.Takes)].Terrain}))
		}
	}
	return w, nil
}

// Project returns p, which has no takes yet, with the work's takes and bookmarks.
func (w *Work) Project(p project.Project) *project.Project {
	for i, t := range w.Takes() {
		p.Takes = append(p.Takes, t.stored())
		if t.ID == w.Take.ID {
			p.Current = i
		}
	}
	for _, b := range w.Bookmarks {
		p.Bookmarks = append(p.Bookmarks, project.Bookmark{Take: b.Take.stored(), Terrain: b.Terrain})
	}
	return &p
}

func (t Take) stored() project.Take {
	size := t.Input.Recipe.Get(recipes.SizeKey)
	return project.Take{Name: t.Name, Checkpoint: t.Moment, Size: size, Preview: t.Sizes.Preview, Base: t.Base}
}

// CheckOverwrite refuses targets that would replace a file of the work, whose project is at path or "".
func (w *Work) CheckOverwrite(path string, targets ...string) error {
	var originals job.Originals
	anyRemote := slices.ContainsFunc(targets, job.IsRemote)
	located := map[string]bool{} // takes mostly share their files
	add := func(name, role string) {
		if located[name] {
			return
		}
		located[name] = true
		if found := job.Locate(path, name); anyRemote || !job.IsRemote(found) {
			originals.Add(found, role)
		}
	}
	add(path, "the open project")
	for _, t := range w.Takes() {
		add(t.Input.Recipe.Get(recipes.SourceKey), "the terrain's source")
		for _, image := range recipes.Images(t.Input.Recipe) {
			add(image.Path, "the image of "+strings.TrimPrefix(image.Label, "the image of "))
		}
	}
	for _, target := range targets {
		if role, found := originals.RoleOf(target); found {
			return fmt.Errorf("%s is %s, and the export would replace it; choose another name",
				filepath.Base(target), role)
		}
	}
	return nil
}
