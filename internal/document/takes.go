package document

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/sim"
)

type Take struct {
	ID   int
	Name string
	End  float64 // the progress that it has reached
}

func listTakes(w *history.Work) (list []Take) {
	for _, t := range w.Takes() {
		list = append(list, Take{t.ID, t.Name, history.End(t.Moment).Progress()})
	}
	return list
}

// branch starts a new take at the engine's moment, if the present one goes on from there.
func (s *session) branch() error {
	if !s.playback.EditBranches() {
		return nil
	}
	s.playback.Branch()
	moment := s.preview.engine.Moment()
	end := history.End(moment)
	if moment.Progress() >= end.Progress() {
		return nil
	}
	if err := s.work.AddTake("", end); err != nil {
		return err
	}
	s.preview.branch()
	return nil
}

// announceTake says so if an edit has started a new take.
func (s *session) announceTake(before history.Entry) {
	if old, now := before.Work.Take, s.work.Take; old.ID != now.ID {
		s.user.notify(Message{Text: fmt.Sprintf("This is now “%s”. “%s” stays as it was.", now.Name, old.Name)})
	}
}

// NewTake goes on with a copy of the present take.
func (d *Document) NewTake() {
	d.try(func(s *session) error {
		before := s.beforeEdit("New Take")
		if err := s.work.AddTake("", s.moment()); err != nil {
			return err
		}
		s.commit(before)
		s.announceTake(before)
		return nil
	})
}

// UseTake goes to a take, at the playhead that it was left with. Like scrubbing, that is no edit.
func (d *Document) UseTake(id int) {
	d.do(func(s *session) {
		if i := s.work.FindOther(id); i >= 0 {
			s.switchTake(i, s.work.Others[i].Moment, nil)
		}
	})
}

// switchTake makes one of the other takes the present one, and jumps to a moment of it.
func (s *session) switchTake(other int, moment *sim.Checkpoint, terrain *sim.Snapshot) {
	s.syncRecipe()
	s.builder.cancel()
	s.work.SwitchTake(other, s.moment())
	s.jump(moment, terrain)
}

func (d *Document) RenameTake(id int, name string) {
	d.try(func(s *session) error {
		name, err := CheckName(name)
		if err != nil {
			return err
		}
		if before := s.beforeEdit("Rename Take"); s.work.RenameTake(id, name) {
			s.commit(before)
		}
		return nil
	})
}

// CheckName returns the name of a take or a bookmark as it is kept.
func CheckName(name string) (string, error) {
	const maxRunes = 200
	name = strings.Join(strings.Fields(strings.ToValidUTF8(name, "?")), " ")
	if count := len([]rune(name)); count == 0 || count > maxRunes {
		return "", fmt.Errorf("a name has 1 to %d characters; type another", maxRunes)
	}
	return name, nil
}

// DeleteTake can be undone. In place of the present one, the latest of the others is shown.
func (d *Document) DeleteTake(id int) {
	d.try(func(s *session) error {
		last := len(s.work.Others) - 1
		if last < 0 {
			return errors.New("the only take cannot be deleted; use Reset or New")
		}
		before := s.beforeEdit("Delete Take")
		if id == s.work.Take.ID {
			s.switchTake(last, s.work.Others[last].Moment, nil)
		}
		if i := s.work.FindOther(id); i >= 0 {
			s.work.DeleteTake(i)
			s.commit(before)
		}
		return nil
	})
}
