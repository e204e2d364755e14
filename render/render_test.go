package render_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// terrain has cells of 1 m. x and y are measured from its centre.
func terrain(width, height int, f func(x, y float64) float64) *sim.Snapshot {
	m := &sim.Heightmap{Width: width, Height: height, CellSize: 1, Values: make([]float32, width*height)}
	for i := range m.Values {
		m.Values[i] = float32(f(float64(i%width-width/2), float64(i/width-height/2)))
	}
	snapshot, _, err := sim.Prepare(sim.DefaultRecipe(), m)
	return testbed.Must(snapshot, err)
}

func waves(x, y float64) float64 { return 9*math.Sin(x/7)*math.Cos(y/11) + x/5 }

func fromAbove() render.View {
	view := render.DefaultView()
	view.TopDown, view.Palette = true, "clay"
	return view
}

func TestSlopesThatFaceTheSunAreBrightest(t *testing.T) {
	r, view := render.NewTopDown(), fromAbove()
	defer r.Close()
	cone := terrain(129, 129, func(x, y float64) float64 { return -0.4 * math.Hypot(x, y) })
	for view.SunBearing = 0; view.SunBearing < 360; view.SunBearing += 45 {
		frame := testbed.Must(r.Draw(t.Context(), cone, view, 129, 129))
		light := func(turn float64) uint8 {
			sin, cos := math.Sincos((view.SunBearing + turn) * math.Pi / 180)
			return frame.RGBAAt(64+int(40*sin), 64-int(40*cos)).G
		}
		if light(0) <= max(light(60), light(-60)) || light(180) >= min(light(120), light(-120)) {
			t.Errorf("with the sun at %g°, its side has %d and the far side %d", view.SunBearing, light(0), light(180))
		}
	}
}

func TestAShadowIsAsLongAsTheSunIsLow(t *testing.T) {
	r, view := render.NewTopDown(), fromAbove()
	defer r.Close()
	cliff := terrain(200, 32, func(x, _ float64) float64 { return 10 - math.Copysign(10, x+60) })
	view.SunBearing, view.SunHeight = 270, 30
	for _, view.Exaggeration = range []float64{1, 2} {
		frame, length := testbed.Must(r.Draw(t.Context(), cliff, view, 200, 32)), 0.0
		for x := 40; x < 200; x++ {
			if float64(frame.RGBAAt(x, 16).R) < 0.8*float64(frame.RGBAAt(190, 16).R) {
				length++
			}
		}
		if want := 20 * view.Exaggeration / math.Tan(math.Pi/6); math.Abs(length-want) > 2 {
			t.Errorf("the shadow is %g m long, want %.1f", length, want)
		}
	}
}

func TestOpenGLAndTheCPUDrawTheSameMap(t *testing.T) {
	testbed.NeedGL(t)
	gl, cpu, ground := testbed.Must(render.New()), render.NewTopDown(), terrain(120, 80, waves)
	defer gl.Close()
	defer cpu.Close()
	view := fromAbove()
	view.Palette = "alpine"
	for _, zoom := range []float64{1, 3} {
		view.Zoom, view.East, view.South = zoom, 0.1*(zoom-1), -0.05*(zoom-1)
		got, want := testbed.Must(gl.Draw(t.Context(), ground, view, 300, 260)), testbed.Must(cpu.Draw(t.Context(), ground, view, 300, 260))
		for i := range want.Pix {
			if gap := int(got.Pix[i]) - int(want.Pix[i]); gap < -2 || gap > 2 {
				t.Fatalf("at zoom %g, pixel %d,%d is off by %d", zoom, i/4%300, i/4/300, gap)
			}
		}
	}
}

func TestThe3DViewIsNotMirrored(t *testing.T) {
	testbed.NeedGL(t)
	r, view := testbed.Must(render.New()), render.DefaultView()
	defer r.Close()
	northEastPeak := terrain(96, 96, func(x, y float64) float64 { return 6 * math.Exp(-((x-24)*(x-24)+(y+24)*(y+24))/90) })
	view.Palette, view.SunHeight, view.Pitch = "grey", 90, 60
	for bearing, quarter := range map[float64]image.Point{0: {1, 0}, 90: {0, 0}, 180: {0, 1}, 270: {1, 1}} {
		view.Bearing = bearing
		frame, brightest := testbed.Must(r.Draw(t.Context(), northEastPeak, view, 300, 200)), 0
		for i := 0; i < len(frame.Pix); i += 4 {
			if frame.Pix[i] > frame.Pix[brightest] {
				brightest = i
			}
		}
		if got := image.Pt(brightest/4%300/150, brightest/4/300/100); got != quarter {
			t.Errorf("facing %g°, the peak is in quarter %v, want %v", bearing, got, quarter)
		}
	}
}

// A renderer keeps its light and its mesh between frames, and must know when they are out of date.
func TestAFrameDoesNotDependOnThoseBeforeIt(t *testing.T) {
	testbed.NeedGL(t)
	grounds := []*sim.Snapshot{terrain(40, 16, waves), terrain(40, 16, math.Hypot), terrain(17, 300, waves), terrain(16, 16, func(_, _ float64) float64 { return 0 })}
	used := testbed.Must(render.New())
	defer used.Close()
	rapid.Check(t, func(t *rapid.T) {
		pick := func(name string, values ...float64) float64 { return rapid.SampledFrom(values).Draw(t, name) }
		view := render.View{
			TopDown: rapid.Bool().Draw(t, "top"), Draft: rapid.Bool().Draw(t, "draft"), Palette: rapid.SampledFrom(render.Palettes()).Draw(t, "palette"),
			Show:  rapid.OneOf(rapid.Just(""), rapid.SampledFrom(render.Shows())).Draw(t, "show"),
			Pitch: pick("pitch", 1, 40, 90), Zoom: pick("zoom", 0.1, 1, 1000), SunBearing: pick("sun", 0, 135),
			SunHeight: pick("height", 1, 90), Exaggeration: pick("stretch", 0.01, 1, 100), High: pick("high", 0, 5),
		}
		ground, width, height := rapid.SampledFrom(grounds).Draw(t, "ground"), int(pick("width", 1, 90)), int(pick("rows", 1, 61))
		want := make(chan *image.RGBA)
		go func() {
			fresh := testbed.Must(render.New())
			frame := testbed.Must(fresh.Draw(t.Context(), ground, view, width, height))
			fresh.Close()
			want <- frame
		}()
		if !bytes.Equal(testbed.Must(used.Draw(t.Context(), ground, view, width, height)).Pix, (<-want).Pix) {
			t.Fatal("a fresh renderer draws another frame")
		}
	})
}

func TestThePaletteBeginsAtTheSea(t *testing.T) {
	r, view := render.NewTopDown(), fromAbove()
	defer r.Close()
	view.Palette = "height"
	slope := terrain(128, 16, func(x, _ float64) float64 { return x / 10 })
	coast, _, err := sim.Prepare(testbed.Must(sim.DefaultRecipe().With("terrain.sea", "0")), new(slope.Heightmap()))
	got := testbed.Must(r.Draw(t.Context(), testbed.Must(coast, err), view, 128, 16))
	_, view.High = slope.Range()
	if want := testbed.Must(r.Draw(t.Context(), slope, view, 128, 16)); got.RGBAAt(90, 8) != want.RGBAAt(90, 8) {
		t.Errorf("the land is %v, and %v on a palette from 0 m", got.RGBAAt(90, 8), want.RGBAAt(90, 8))
	}
	if sea := got.RGBAAt(30, 8); sea.B < sea.G+20 || sea.G < sea.R+20 {
		t.Errorf("the sea is %v", sea)
	}
}

func TestAFrameThatIsGivenUpLeavesNothingBehind(t *testing.T) {
	used, fresh, view, ground := render.NewTopDown(), render.NewTopDown(), fromAbove(), terrain(64, 64, waves)
	defer used.Close()
	defer fresh.Close()
	view.Palette = "alpine"
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := used.Draw(ctx, ground, view, 64, 64); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	if !bytes.Equal(testbed.Must(used.Draw(t.Context(), ground, view, 64, 64)).Pix, testbed.Must(fresh.Draw(t.Context(), ground, view, 64, 64)).Pix) {
		t.Error("the next frame is not that of a fresh renderer")
	}
}

func TestWhatCannotBeDrawnIsRefusedAndNeverPanics(t *testing.T) {
	open, closed, ground := render.NewTopDown(), render.NewTopDown(), terrain(16, 16, waves)
	defer open.Close()
	closed.Close()
	for _, r := range []*render.Renderer{nil, {}, closed} {
		if _, err := r.Draw(t.Context(), ground, fromAbove(), 8, 8); err == nil || !strings.Contains(err.Error(), "not open") {
			t.Errorf("a renderer that is not open gives %v", err)
		}
		r.Close()
	}
	anchored := fromAbove()
	anchored.Anchor = &sim.Snapshot{}
	for _, c := range []struct {
		snapshot *sim.Snapshot
		view     render.View
		side     int
		want     string
	}{
		{nil, fromAbove(), 8, "no terrain"},
		{&sim.Snapshot{}, fromAbove(), 8, "no terrain"},
		{ground, anchored, 8, "anchor"},
		{ground, render.View{}, 8, "pitch"},
		{ground, fromAbove(), 0, "0x0"},
	} {
		_, err := open.Draw(t.Context(), c.snapshot, c.view, c.side, c.side)
		_, _, hit := c.view.Pick(c.snapshot, c.side, c.side, 4, 4)
		_, _, inFront := c.view.Project(c.snapshot, c.side, c.side, 0.5, 0.5)
		if err == nil || !strings.Contains(err.Error(), c.want) || hit || inFront {
			t.Errorf("%s: the error is %v, hit is %t, and in front %t", c.want, err, hit, inFront)
		}
	}
}
