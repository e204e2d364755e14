package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/sim"
)

const (
	maxTakes     = 1000
	maxNameRunes = 200
)

// take is one path through the erosion.
type take struct {
	id     int
	name   string
	moment *sim.Checkpoint // thin, at its playhead. That of the present take is only set by keep
	ground
}

// Take describes one of them.
type Take struct {
	ID   int
	Name string
	End  float64 // the progress that it has reached
}

// allTakes lists the present take, the others and those of the bookmarks.
func (w work) allTakes() []take {
	all := append([]take{w.take}, w.others...)
	for _, b := range w.bookmarks {
		all = append(all, b.take)
	}
	return all
}

// takes lists them in the order that they were made.
func (w work) takes() []take {
	return slices.SortedFunc(slices.Values(append([]take{w.take}, w.others...)), func(a, b take) int { return cmp.Compare(a.id, b.id) })
}

func (s *session) listTakes() (list []Take) {
	for _, t := range s.keep().takes() {
		list = append(list, Take{t.id, t.name, head(t.moment).Progress()})
	}
	return list
}

// addTake leaves the present take as it is, and goes on with a copy. The name "" numbers it.
func (s *session) addTake(name string) error {
	if len(s.others)+1 >= maxTakes {
		return fmt.Errorf("a project holds at most %d takes; delete some", maxTakes)
	}
	old := s.keep()
	for n := len(s.others) + 2; name == "" || slices.ContainsFunc(old.takes(), func(t take) bool { return t.name == name }); n++ {
		name = fmt.Sprint("Take ", n)
	}
	s.others, s.id, s.name = append(slices.Clip(s.others), old.take), int(s.stamp()), name
	return nil
}

// branch starts a new take at the engine's moment, if the present one goes on from there.
func (s *session) branch() error {
	if s.again {
		return nil
	}
	moment := s.engine.Moment()
	s.following = false
	if moment.Progress() >= head(moment).Progress() {
		return nil
	}
	if err := s.addTake(""); err != nil {
		return err
	}
	s.others[len(s.others)-1].moment = head(moment)
	s.engine.Branch()
	s.timeline, s.reel = nil, nil
	return nil
}

// announceTake says so if a new take has begun since a mark.
func (s *session) announceTake(before mark) {
	if before.id != s.id {
		s.notify(Message{Text: fmt.Sprintf("This is now “%s”. “%s” stays as it was.", s.name, before.name)})
	}
}

// NewTake goes on with a copy of the present take.
func (d *Document) NewTake() {
	d.do(func(s *session) {
		if before := s.mark("New Take"); !s.failed(s.addTake("")) {
			s.note(before)
			s.announceTake(before)
		}
	})
}

// UseTake goes to a take, at the playhead that it was left with. Like scrubbing, that is no edit.
func (d *Document) UseTake(id int) {
	d.do(func(s *session) {
		if i := slices.IndexFunc(s.others, func(t take) bool { return t.id == id }); i >= 0 {
			s.switchTo(i, s.others[i].moment, nil)
		}
	})
}

// switchTo makes one of the others the present take.
func (s *session) switchTo(other int, moment *sim.Checkpoint, still *sim.Snapshot) {
	s.followRecipe()
	s.cancelBuild()
	others, old := slices.Clone(s.others), s.keep().take
	s.take, others[other] = others[other], old
	s.others = others
	s.jump(moment, still)
}

// jump pauses, and goes to a moment.
func (s *session) jump(moment *sim.Checkpoint, still *sim.Snapshot) {
	s.running, s.catchingUp, s.gesture = false, false, gesture{}
	s.seek(moment, still, patience)
	s.visited = still
	for _, f := range s.takeReel() {
		if s.still == nil && f.at == moment.Progress() {
			s.still = f.snapshot
		}
	}
}

// RenameTake takes any text.
func (d *Document) RenameTake(id int, name string) {
	d.do(func(s *session) {
		name, err := CheckName(name)
		i := slices.IndexFunc(s.others, func(t take) bool { return t.id == id })
		if s.failed(err) || i < 0 && id != s.id {
			return
		}
		before := s.mark("Rename Take")
		if i < 0 {
			s.name = name
		} else {
			s.others = slices.Clone(s.others)
			s.others[i].name = name
		}
		s.note(before)
	})
}

// CheckName returns the name of a take or a bookmark as it is kept.
func CheckName(name string) (string, error) {
	name = strings.Join(strings.Fields(strings.ToValidUTF8(name, "?")), " ")
	if count := len([]rune(name)); count == 0 || count > maxNameRunes {
		return "", fmt.Errorf("a name has 1 to %d characters; type another", maxNameRunes)
	}
	return name, nil
}

// DeleteTake can be undone. In place of the present one, the latest of the others is shown.
func (d *Document) DeleteTake(id int) {
	d.do(func(s *session) {
		if len(s.others) == 0 {
			s.failed(errors.New("the only take cannot be deleted; use Reset or New"))
			return
		}
		before := s.mark("Delete Take")
		if last := len(s.others) - 1; id == s.id {
			s.switchTo(last, s.others[last].moment, nil)
		}
		if s.others = slices.DeleteFunc(slices.Clone(s.others), func(t take) bool { return t.id == id }); len(s.others) < len(before.others) {
			s.note(before)
		}
	})
}
