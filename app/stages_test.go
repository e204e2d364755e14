package app

import (
	"strings"
	"testing"
)

// pick takes an item from a stage's menu by its place, counted from 1.
func (r *robot) pick(stage string, item int) {
	r.Helper()
	r.click(stage + " more")
	r.until("the menu is open", func(s sight) bool { return s.Dialog })
	r.xdotool("key", "--repeat", item, "--repeat-delay", 40, "Down", "key", "Return")
}

func (r *robot) untilStages(want string) sight {
	r.Helper()
	return r.until("the stages are "+want, func(s sight) bool { return s.Settled && !s.Dialog && s.Stages == want })
}

func TestArrangingStages(t *testing.T) {
	r := newRobot(t, "cpu")
	r.turnTo(erosionTab, "add")
	fresh := r.untilStages("cycle+ cycle/rainfall+ cycle/thermal")
	r.click("step")
	eroded := r.until("it has eroded", func(s sight) bool { return paused(s) && s.Progress > 0 })

	r.click("add")
	r.until("the processes are offered", func(s sight) bool { return s.Dialog })
	r.click("Thermal")
	r.untilStages("cycle+ cycle/rainfall+ cycle/thermal thermal2+")
	added := r.until("it has eroded again", paused)
	if added.Progress == 0 || added.Terrain == fresh.Terrain || !added.Places["thermal2"].In(added.Places["stages"]) {
		t.Errorf("the erosion is lost, or the new stage at %v is out of sight", added.Places["thermal2"])
	}
	r.click("thermal2.angle field")
	r.xdotool("key", "ctrl+a", "key", "2", "5", "Return")
	r.until("its own angle is set", func(s sight) bool {
		return s.Values["thermal2.angle"] == 25 && s.Values["thermal.angle"] == 40
	})

	r.click("thermal2 up")
	inside := r.untilStages("cycle+ cycle/rainfall+ cycle/thermal cycle/thermal2+")
	if !inside.Places["thermal2 card"].In(inside.Places["cycle card"]) || inside.Scroll < added.Scroll-20 ||
		inside.Typed["thermal2.angle"] != "25" {
		t.Errorf("the card is at %v in %v, and the list went from %g to %g", inside.Places["thermal2 card"],
			inside.Places["cycle card"], added.Scroll, inside.Scroll)
	}
	r.click("fold")
	r.untilStages("cycle+ cycle/rainfall cycle/thermal cycle/thermal2")
	r.click("rainfall down")
	r.untilStages("cycle+ cycle/thermal cycle/rainfall cycle/thermal2")
	r.pick("cycle", 4)
	r.untilStages("thermal rainfall thermal2")
	r.pick("thermal", 4)
	r.untilStages("rainfall thermal2")
	r.pick("rainfall", 3)
	r.untilStages("cycle+ cycle/rainfall cycle/thermal2")
	r.click("cycle")
	r.untilStages("cycle cycle/rainfall cycle/thermal2")

	r.xdotool("key", "--repeat", 7, "--repeat-delay", 40, "ctrl+z")
	r.until("the erosion is back", func(s sight) bool {
		return s.Terrain == eroded.Terrain && !strings.Contains(s.Stages, "thermal2")
	})
	r.xdotool("key", "ctrl+q")
	r.ends()
}
