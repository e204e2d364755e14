package dialog

import (
	"fmt"
	"slices"

	"github.com/gully/gully/app/internal/words"
)

// Notice is a dialog that the user has not asked for. It waits until no other is open.
type Notice struct {
	id   string
	show func() // nil once it is in sight
}

// Queue adds a notice, unless one with that id is in sight or waiting already.
func (s *Stack) Queue(id string, show func()) {
	if !slices.ContainsFunc(s.Notices, func(n Notice) bool { return n.id == id }) {
		s.Notices = append(s.Notices, Notice{id, show})
	}
}

// Notify queues a text.
func (s *Stack) Notify(title, text string) {
	s.Queue(text, func() {
		if waiting := len(s.Notices) - 1; waiting > 0 {
			title += fmt.Sprintf("  (%d more to come)", waiting)
		}
		s.Inform(title, text)
	})
}

// ShowError queues an error.
func (s *Stack) ShowError(err error) { s.Notify("That Did Not Work", words.Sentence(err.Error())) }

// UnlessFailed returns then, or an action that shows the error.
func (s *Stack) UnlessFailed(err error, then func()) func() {
	if err != nil {
		return func() { s.ShowError(err) }
	}
	return then
}

// Tick shows the next notice if nothing else is open. It stays first in the queue while it is in sight.
func (s *Stack) Tick() {
	for len(s.Notices) > 0 && !s.HasOverlay() {
		if show := s.Notices[0].show; show == nil {
			s.Notices = s.Notices[1:]
		} else {
			s.Notices[0].show = nil
			show()
		}
	}
}
