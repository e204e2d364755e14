package app

import (
	"fmt"
	"image"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/gully/gully/app/internal/transport"
	"github.com/gully/gully/internal/testbed"
)

// timer is a robot with one xdotool that stays open, so that starting a program is no part of a time.
type timer struct {
	*robot
	hand  io.Writer
	last  repaint
	times []time.Duration
}

func newTimer(b *testing.B) *timer {
	t := &timer{robot: newRobot(b, "cpu", "GULLY_TEST_DEFAULT=1")}
	hand := t.command("xdotool", "-")
	t.hand = testbed.Must(hand.StdinPipe())
	t.launch(hand)
	t.paints()
	return t
}

func (t *timer) do(format string, args ...any) {
	testbed.Must(fmt.Fprintf(t.hand, format+"\n", args...))
}

func (t *timer) moveTo(place image.Rectangle, share float64) {
	t.do("mousemove --window %s %d %d", t.window, place.Min.X+int(share*float64(place.Dx())), place.Min.Y+place.Dy()/2)
}

func (t *timer) paints() (paints []repaint) {
	testbed.Must(t.probe.Write([]byte{askForPaints}))
	testbed.Must(0, t.answers.Decode(&paints))
	if len(paints) > 0 {
		t.last = paints[len(paints)-1]
	}
	return paints
}

func (t *timer) await(met func(repaint) bool) repaint {
	t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		paints := t.paints()
		if i := slices.IndexFunc(paints, met); i >= 0 {
			return paints[i]
		}
	}
	t.Fatalf("the window did not answer; it shows %+v", t.last)
	return repaint{}
}

// measure times an input, after a rest that varies so that it meets every phase of the editor's work.
func (t *timer) measure(input func(), shown func(before, now repaint) bool) {
	t.Helper()
	time.Sleep(time.Duration(300+len(t.times)*37%200) * time.Millisecond)
	t.paints()
	before, start := t.last, time.Now()
	input()
	t.times = append(t.times, t.await(func(now repaint) bool { return shown(before, now) }).At.Sub(start))
}

func (t *timer) report(b *testing.B) {
	slices.Sort(t.times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(t.times[len(t.times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(t.times[len(t.times)-1].Seconds()*1000, "worst-ms")
}

// finish runs to the end at full speed.
func (t *timer) finish() sight {
	t.pace(len(transport.Paces) - 1)
	t.xdotool("key", "space")
	return t.until("the run is over", func(s sight) bool { return paused(s) && s.Progress == 1 })
}

// pace picks one of paces.
func (t *timer) pace(index int) {
	t.click("pace")
	t.until("the paces are offered", func(s sight) bool { return s.Dialog })
	t.xdotool("key", "--repeat", index+1, "--repeat-delay", 60, "Down", "key", "Return")
	t.until("the list has closed", func(s sight) bool { return !s.Dialog })
}

// keepEroding is the heaviest run: at full speed on the finest level.
func (t *timer) keepEroding() {
	t.xdotool("key", "ctrl+k")
	t.until("it keeps eroding", func(s sight) bool { return s.Running })
}

// BenchmarkWindow times the real window, on the default preset at 512², from an input to the end of the repaint that
// shows it.
// Give it a count, as in -benchtime 20x.
func BenchmarkWindow(b *testing.B) {
	bench := func(name string, running bool, each func(b *testing.B, t *timer, places map[string]image.Rectangle)) {
		b.Run(name, func(b *testing.B) {
			t := newTimer(b)
			t.turnTo(erosionTab, "gullies")
			t.click("gullies")
			places := t.finish().Places
			if running {
				t.keepEroding()
			}
			each(b, t, places)
		})
	}
	bench("SliderPaused", false, benchSlider)
	bench("SliderRunning", true, benchSlider)
	bench("StrokePaused", false, benchStroke)
	bench("StrokeRunning", true, benchStroke)
	bench("DragPeak", false, benchDrag)
	bench("Scrub", false, benchScrub)
	bench("Pause", true, benchPause)
	bench("CancelBuild", false, benchCancel)
	bench("OrbitPaused", false, benchOrbit)
	bench("OrbitRunning", true, benchOrbit)
}

func benchSlider(b *testing.B, t *timer, places map[string]image.Rectangle) {
	const key = "gullies.strength"
	t.paints()
	t.moveTo(places[key], 0.7)
	t.do("sleep 0.2 mousedown 1")
	t.moveTo(places[key], 0.75)
	t.await(func(now repaint) bool { return now.Values != nil && now.Values[key] != 1 })
	for n := 0; b.Loop(); n++ {
		t.measure(func() { t.moveTo(places[key], 0.3+0.1*float64(n%4)) }, func(before, now repaint) bool {
			return now.Values[key] != before.Values[key]
		})
	}
	t.report(b)
}

func benchStroke(b *testing.B, t *timer, places map[string]image.Rectangle) {
	t.do("key 1")
	for n := 0; b.Loop(); n++ {
		t.moveTo(places["viewport"], 0.35+0.03*float64(n%10))
		t.measure(func() { t.do("click 1") }, func(before, now repaint) bool { return now.Dabs > before.Dabs })
	}
	t.report(b)
}

func benchDrag(b *testing.B, t *timer, places map[string]image.Rectangle) {
	t.xdotool("key", "t")
	t.turnTo(layoutTab, "add peak")
	t.click("add peak")
	t.clickMap(0, 0)
	t.until("the peak is eroded", func(s sight) bool { return paused(s) && s.Progress == 1 && s.Selected == "peak" })
	t.do("sleep 0.5 mousedown 1")
	for n := 0; b.Loop(); n++ {
		t.measure(func() { t.moveTo(places["viewport"], 0.3+0.04*float64(n%4)) }, func(before, now repaint) bool {
			return now.Peak != before.Peak
		})
	}
	t.report(b)
}

func benchScrub(b *testing.B, t *timer, places map[string]image.Rectangle) {
	t.paints()
	t.moveTo(places["timeline"], 0.5)
	t.do("sleep 0.2 mousedown 1")
	t.await(func(now repaint) bool { return now.Playhead > 0 && now.Playhead < 1 })
	for n := 0; b.Loop(); n++ {
		t.measure(func() { t.moveTo(places["timeline"], 0.05+0.1*float64(n*3%10)) }, func(before, now repaint) bool {
			return now.Playhead != before.Playhead
		})
	}
	t.report(b)
}

func benchPause(b *testing.B, t *timer, _ map[string]image.Rectangle) {
	for b.Loop() {
		t.measure(func() { t.do("key space") }, func(_, now repaint) bool { return now.Run != "Pause" })
		t.keepEroding()
	}
	t.report(b)
}

func benchCancel(b *testing.B, t *timer, _ map[string]image.Rectangle) {
	for b.Loop() {
		t.xdotool("key", "ctrl+b")
		t.until("it asks for the size", func(s sight) bool { return s.Needs != "" })
		t.xdotool("key", "8", "1", "2", "9", "Return")
		t.until("it builds", func(s sight) bool { return s.Building })
		time.Sleep(time.Duration(len(t.times)%4) * time.Second)
		t.measure(func() { t.do("key Escape") }, func(_, now repaint) bool { return !now.Dialog })
	}
	t.report(b)
}

// benchOrbit turns the camera for a second an iteration, and counts the frames with a new bearing.
func benchOrbit(b *testing.B, t *timer, places map[string]image.Rectangle) {
	t.moveTo(places["viewport"], 0.3)
	t.do("sleep 0.2 mousedown 1 sleep 0.2")
	time.Sleep(500 * time.Millisecond)
	t.paints()
	frames, bearing := 0, t.last.Bearing
	for step := 2; b.Loop(); step = -step {
		for range 100 {
			t.do("mousemove_relative -- %d 0", step)
			time.Sleep(10 * time.Millisecond)
		}
		for _, p := range t.paints() {
			if p.Bearing != bearing {
				frames, bearing = frames+1, p.Bearing
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(frames)/b.Elapsed().Seconds(), "frames/s")
}
