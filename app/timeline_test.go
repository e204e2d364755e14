package app

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/hud"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func TestScrubPaintANewTakeUndoAndWipe(t *testing.T) {
	r := newRobot(t, "cpu", "GULLY_TEST_RECIPE=terrain.size = 64")
	r.xdotool("key", "t", "key", "--repeat", 20, "--repeat-delay", 5, "period")
	head := r.until("it has eroded", func(s sight) bool { return paused(s) && s.Progress >= 0.2 })

	r.point("timeline", 0.1)
	r.xdotool("click", 1)
	rewound := r.until("it is rewound", func(s sight) bool { return paused(s) && s.Progress < 0.11 && strings.Contains(s.Advice, "new take") })
	if rewound.Progress < 0.08 || rewound.End != head.End || rewound.Terrain == head.Terrain {
		t.Errorf("the scrub led to %g of %g", rewound.Progress, rewound.End)
	}

	r.xdotool("key", "1")
	r.drag("viewport", 1, 0.4, 0.6)
	painted := r.until("the stroke has started a take", func(s sight) bool { return paused(s) && s.Takes == 2 && s.Dabs > 15 })
	if painted.Terrain == rewound.Terrain || painted.View != rewound.View || !strings.HasPrefix(painted.Readout, "Height") {
		t.Errorf("after the stroke the view is %+v, and the readout %q", painted.View, painted.Readout)
	}
	r.xdotool("key", "ctrl+z")
	r.until("one undo takes it back", func(s sight) bool { return paused(s) && s.Dabs == 0 && s.Terrain == rewound.Terrain })

	r.xdotool("key", "w")
	r.until("both sides are drawn", func(s sight) bool { return s.Wipe == 0.5 })
	r.point("divider", 0.5)
	r.xdotool("mousedown", 1, "mousemove_relative", 5, 0, "sleep", 0.1, "mousemove_relative", 150, 0, "sleep", 0.1, "mouseup", 1)
	if s := r.until("the divider has moved", func(s sight) bool { return s.Wipe > 0.6 }); s.Dabs > 0 {
		t.Error("the divider's drag has painted")
	}

	for _, contexts := range []int{1, 2} {
		r.xdotool("key", "w")
		r.until("the wipe's renderer has gone, and come back", func(s sight) bool { return s.Contexts == contexts && (s.Wipe > 0) == (contexts == 2) })
	}
}

func TestTheWipePartsTwoPicturesAtTheDivider(t *testing.T) {
	picture := func(grey uint8) *image.RGBA {
		p := image.NewRGBA(image.Rect(0, 0, 8, 3))
		draw.Draw(p, p.Rect, image.NewUniform(color.Gray{grey}), image.Point{}, draw.Src)
		return p
	}
	w, now := wipe{divider: &hud.Divider{Share: 0.25}, before: frame{RGBA: picture(10)}}, picture(20)
	if both := w.over(now); both.RGBAAt(1, 2).R != 10 || both.RGBAAt(2, 2).R != 20 || now.RGBAAt(0, 0).R != 20 {
		t.Errorf("the composite is %v, and the frame has become %v", both.Pix, now.Pix)
	}
}

func TestTheScaleBarAndThePointerCountInPointsOnHiDPI(t *testing.T) {
	plain := testbed.Must(sim.NewSnapshot(sim.Heightmap{Width: 100, Height: 50, CellSize: 8, Values: make([]float32, 5000)}, nil))
	view := render.DefaultView()
	view.TopDown, view.Zoom = true, 2
	// The map's 800 m then span 1,600 points.
	s := sighting{shot{snapshot: plain, view: view, size: image.Pt(1600, 1200)}, fyne.NewSize(800, 600)}
	if got := s.metresPerPoint(); math.Abs(got-0.5) > 1e-3 {
		t.Errorf("a point spans %g m", got)
	}
	point, _ := s.pick(fyne.NewPos(600, 200))
	if got, want := readout(s.ground(), point), "Height 0 m  ·  slope 0°  ·  500 m east, 150 m south"; got != want {
		t.Errorf("the readout is %q, want %q", got, want)
	}
}
