package playback

import (
	"strings"
	"testing"

	"github.com/gully/gully/sim"
)

func TestTransitions(t *testing.T) {
	goal, other := new(sim.Checkpoint), new(sim.Checkpoint)
	transitions := map[string]func(*State){
		"play": func(s *State) { s.Play(1) }, "step": func(s *State) { s.Step(0.5) },
		"catch-up": (*State).CatchUp, "again": (*State).RunAgain,
		"stop": (*State).Stop, "pause": (*State).Pause, "finish": (*State).Finish, "branch": (*State).Branch,
		"seek": func(s *State) { s.Seek(goal) }, "scrub": func(s *State) { s.Scrub(goal) }, "let-go": (*State).EndScrub,
		"load": (*State).Load, "unload": func(s *State) { s.Unload(other) }, "arrive": (*State).Arrive,
		"reset": (*State).Reset,
	}
	for _, c := range []struct {
		steps string
		mode  Mode
		goal  *sim.Checkpoint
		holds string
		seeks uint64
	}{
		{"", Paused, nil, "run-branches edit-branches", 0},
		{"play", Playing, nil, "running steers run-branches edit-branches", 0},
		{"step", Stepping, nil, "running run-branches edit-branches", 0},
		{"play pause", Paused, nil, "run-branches edit-branches", 0},
		{"play let-go", Playing, nil, "running steers run-branches edit-branches", 0},

		{"catch-up", CatchingUp, nil, "running edit-branches", 0},
		{"catch-up pause", Paused, nil, "edit-branches", 0},
		{"catch-up stop", Paused, nil, "run-branches edit-branches", 0},
		{"catch-up pause branch", Paused, nil, "run-branches edit-branches", 0},

		{"seek", Paused, goal, "recomputing needs-load run-branches edit-branches", 1},
		{"seek load", Paused, goal, "recomputing run-branches edit-branches", 1},
		{"seek load seek", Paused, goal, "recomputing needs-load run-branches edit-branches", 2},
		{"seek load arrive", Paused, nil, "run-branches edit-branches", 1},
		{"seek pause arrive", Paused, nil, "edit-branches", 1},
		{"seek pause arrive seek arrive", Paused, nil, "run-branches edit-branches", 2},
		{"play seek", Playing, goal, "running recomputing needs-load edit-branches", 1},
		{"play seek load arrive", Playing, nil, "running steers edit-branches", 1},
		{"play seek arrive finish", Paused, nil, "run-branches edit-branches", 1},
		{"unload", Paused, other, "recomputing needs-load run-branches edit-branches", 0},
		{"seek load unload", Paused, goal, "recomputing needs-load run-branches edit-branches", 1},

		{"again seek arrive", Playing, nil, "running steers", 1},
		{"again seek pause arrive play", Playing, nil, "running steers", 1},
		{"again seek arrive pause seek arrive", Paused, nil, "run-branches edit-branches", 2},
		{"again seek arrive finish", Paused, nil, "run-branches edit-branches", 1},

		{"again scrub", Scrubbing, goal, "needs-load run-branches edit-branches", 0},
		{"scrub stop", Scrubbing, goal, "needs-load run-branches edit-branches", 0},
		{"scrub let-go", Paused, goal, "recomputing needs-load run-branches edit-branches", 0},
		{"scrub seek", Paused, goal, "recomputing needs-load run-branches edit-branches", 1},
		{"scrub pause arrive", Paused, nil, "edit-branches", 0},

		{"again seek load reset", Paused, nil, "run-branches edit-branches", 2},
	} {
		var s State
		for step := range strings.FieldsSeq(c.steps) {
			transitions[step](&s)
		}
		var holds []string
		for _, fact := range []struct {
			name  string
			holds bool
		}{
			{"running", s.Running()}, {"steers", s.CanSteer()}, {"recomputing", s.Recomputing()},
			{"needs-load", s.NeedsLoad()}, {"run-branches", s.RunBranches()}, {"edit-branches", s.EditBranches()},
		} {
			if fact.holds {
				holds = append(holds, fact.name)
			}
		}
		got := strings.Join(holds, " ")
		if s.Mode() != c.mode || s.Goal() != c.goal || got != c.holds || s.Seeks() != c.seeks {
			t.Errorf("%q leads to %+v, of which %q holds; want %+v", c.steps, s, got, c)
		}
	}
}
