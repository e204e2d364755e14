package app

import (
	"fmt"
	"slices"

	"github.com/gully/gully/app/internal/look"
)

// notice is a dialog that the user has not asked for. It waits until no other is open.
type notice struct {
	about string // tells it from others
	show  func()
}

func (e *editor) showError(err error) { e.notice("That Did Not Work", sentence(err.Error())) }

func (e *editor) notice(title, text string) {
	e.queue(text, func() {
		if waiting := len(e.notices) - 1; waiting > 0 {
			title += fmt.Sprintf("  (%d more to come)", waiting)
		}
		e.inform(title, text)
	})
}

// queue drops a notice that is in sight or waiting already.
func (e *editor) queue(about string, show func()) {
	if !slices.ContainsFunc(e.notices, func(n notice) bool { return n.about == about }) {
		e.notices = append(e.notices, notice{about, show})
	}
}

// showNotices keeps the one in sight first in the queue.
func (e *editor) showNotices() {
	for len(e.notices) > 0 && e.window.Canvas().Overlays().Top() == nil {
		if show := e.notices[0].show; show == nil {
			e.notices = e.notices[1:]
		} else {
			e.notices[0].show = nil
			show()
		}
	}
}

// inform shows a text at once, over any dialog.
func (e *editor) inform(title, text string) {
	box := e.newPrompt(title, paragraph(text))
	e.showPrompt(box, box.Hide, look.NewMainButton("OK", box.Hide))
}
