package app

import (
	"slices"
	"testing"
)

func TestKeysReachTheWindowWhereverTheFocusIs(t *testing.T) {
	r := newRobot(t, "cpu", "GULLY_TEST_RECIPE=terrain.size = 32")
	open := func(s sight) bool { return s.Dialog }
	closed := func(s sight) bool { return !s.Dialog }
	tab := func(times int) string {
		for range times {
			before := r.look().Focus
			r.xdotool("key", "Tab")
			r.until("the focus has moved", func(s sight) bool { return s.Focus != before })
		}
		return r.look().Focus.Kind
	}

	for name, show := range map[string]func(){"export": func() { r.xdotool("key", "ctrl+e") }, "timelapse": func() { r.click("record") }} {
		show()
		first := r.until("the dialog is open", open).Focus
		var tried []string
		for tabs := 1; ; tabs++ {
			kind := tab(1)
			if r.look().Focus == first {
				break
			}
			if !slices.Contains(tried, kind) {
				tried = append(tried, kind)
				r.xdotool("key", "Escape")
				r.until("Escape has closed the "+name+" dialog from a "+kind, closed)
				show()
				r.until("it is open again", open)
				tab(tabs)
			}
		}
		if !slices.Contains(tried, "*look.Button") || !slices.Contains(tried, "*app.promptCheck") {
			t.Errorf("in the %s dialog Tab reaches only %v", name, tried)
		}
		r.xdotool("key", "Escape")
		r.until("it is closed", closed)
	}

	for tab(1) != "*hud.Button" {
	}
	r.xdotool("key", "period")
	r.until("a step is taken past a button", func(s sight) bool { return paused(s) && s.Progress > 0 })

	// Enter presses the button that has the focus, and not the main one, which would save.
	r.xdotool("key", "ctrl+n")
	r.until("it asks about the unsaved work", open)
	tab(1)
	r.xdotool("key", "Return")
	r.until("the work is given up", func(s sight) bool { return closed(s) && s.Progress == 0 })
}
