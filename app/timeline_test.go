package app

import (
	"strings"
	"testing"
)

func TestScrubPaintANewTakeUndoAndWipe(t *testing.T) {
	r := newRobot(t, "cpu", "GULLY_TEST_RECIPE=terrain.size = 64")
	r.xdotool("key", "t", "key", "--repeat", 20, "--repeat-delay", 5, "period")
	head := r.until("it has eroded", func(s sight) bool { return paused(s) && s.Progress >= 0.2 })

	r.point("timeline", 0.1)
	r.xdotool("click", 1)
	rewound := r.until("it is rewound", func(s sight) bool {
		return paused(s) && s.Progress < 0.11 && strings.Contains(s.Advice, "new take")
	})
	if rewound.Progress < 0.08 || rewound.End != head.End || rewound.Terrain == head.Terrain {
		t.Errorf("the scrub led to %g of %g", rewound.Progress, rewound.End)
	}

	r.xdotool("key", "1")
	r.drag("viewport", 1, 0.4, 0.6)
	painted := r.until("the stroke has started a take", func(s sight) bool {
		return paused(s) && s.Takes == 2 && s.Dabs > 15
	})
	if painted.Terrain == rewound.Terrain || painted.View != rewound.View ||
		!strings.HasPrefix(painted.Readout, "Height") {
		t.Errorf("after the stroke the view is %+v, and the readout %q", painted.View, painted.Readout)
	}
	r.xdotool("key", "ctrl+z")
	r.until("one undo takes it back", func(s sight) bool {
		return paused(s) && s.Dabs == 0 && s.Terrain == rewound.Terrain
	})

	r.xdotool("key", "w")
	r.until("both sides are drawn", func(s sight) bool { return s.Wipe == 0.5 })
	r.point("divider", 0.5)
	r.xdotool("mousedown", 1, "mousemove_relative", 5, 0, "sleep", 0.1, "mousemove_relative", 150, 0, "sleep", 0.1,
		"mouseup", 1)
	if s := r.until("the divider has moved", func(s sight) bool { return s.Wipe > 0.6 }); s.Dabs > 0 {
		t.Error("the divider's drag has painted")
	}

	for _, contexts := range []int{1, 2} {
		r.xdotool("key", "w")
		r.until("the wipe's renderer has gone, and come back", func(s sight) bool {
			return s.Contexts == contexts && (s.Wipe > 0) == (contexts == 2)
		})
	}
}
