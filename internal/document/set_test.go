package document

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
)

func TestLettingGoShowsTheWholeRunAsOneUndo(t *testing.T) {
	for _, c := range []struct {
		key    string
		values []string
		set    func(d *Document, key, value string)
	}{
		{"thermal.angle", []string{"15", "10"}, (*Document).SetMainValue},
		{"terrain.seed", []string{"1", "2"}, (*Document).SetMainValue},
		{"scales.keep", []string{"0.7", "1"}, (*Document).SetValue},
		{"scales.feature_size", []string{"2000", "1250"}, (*Document).SetValue},
		{"thermal.angle", []string{"15", "10"}, (*Document).SetValue},
		{"noise.gain", []string{"0.4", "0.3"}, (*Document).SetValue},
		{"lock_mask.above", []string{"300", "500"}, (*Document).SetValue},
	} {
		d := newPreview(t, Options{})
		d.Run()
		before := d.idle()
		d.SetPace(time.Hour)
		for _, value := range c.values {
			c.set(d.Document, c.key, value)
			d.idle()
		}
		d.EndGesture()
		after := d.idle()
		if want := plainRun(sized(testbed.Must(threeLevels.With(c.key, c.values[1])), 128)); !slices.Equal(heights(after), want) {
			t.Errorf("%s: it stands at %g, and is not the plain run", c.key, after.Progress)
		}
		d.Undo()
		if !same(d.idle(), before) {
			t.Errorf("%s: one undo does not take it back", c.key)
		}
	}
}

func TestAStagesSliderSteersARunThatIsWatched(t *testing.T) {
	d := newPreview(t, Options{})
	d.Step()
	from := d.idle().Progress
	d.SetPace(time.Hour)
	d.Run()
	d.SetValue("thermal.angle", "10")
	d.EndGesture()
	if s := d.until(func(*State) bool { return true }); !s.Running || !s.Steered || s.Progress < from || s.Progress > 0.5 {
		t.Errorf("from %g it has come to %g", from, s.Progress)
	}
}

func TestACommandInTheMiddleOfADragSeesItsValue(t *testing.T) {
	d := newPreview(t, Options{})
	d.SetMainValue("thermal.angle", "10")
	if built := d.build("200"); !slices.Equal(heights(built), plainRun(testbed.Must(threeLevels.With("thermal.angle", "10")))) {
		t.Error("the build lacks the value")
	}
}

func TestChoosingAndClearingAMask(t *testing.T) {
	d, image := newPreview(t, Options{}), sampleFile(t, "lock.png")
	d.Run()
	free := d.idle()
	d.ChooseMask("lock", image)
	locked := d.idle()
	if !recipes.MaskIsOn(locked.Recipe, "lock") || !slices.Equal(heights(locked), plainRun(sized(locked.Recipe, 128))) || slices.Equal(heights(locked), heights(free)) {
		t.Error("the mask has not had its effect")
	}
	testbed.Must(0, os.Remove(image))
	d.ChooseMask("lock", image)
	d.hear("the lock mask")
	if !same(d.idle(), locked) || !d.build("200").Built {
		t.Error("an image that cannot be read again has cost the one in memory")
	}
	d.ChooseMask("lock", "")
	if !same(d.idle(), free) {
		t.Error("the mask has outlasted Clear")
	}
}

func TestWhatAppliesAndOverWhatSpan(t *testing.T) {
	onFile := testbed.Must(small.With(recipes.SourceKey, "in.png"))
	if recipes.Applies(onFile, "noise.gain") || recipes.Applies(small, "cycle.to_level") || recipes.Applies(small, "scales.keep") ||
		!recipes.Applies(small, "scales.enabled") || !recipes.Applies(small, "noise.gain") || !recipes.Applies(threeLevels, "cycle.to_level") {
		t.Error("a value applies that should not, or the reverse")
	}
	d := newPreview(t, Options{})
	d.SetValue("terrain.aspect", "0.5")
	if low, high, _ := d.idle().Span("scales.feature_size"); low != 20000/32 || high != 20000/2 {
		t.Errorf("features on a map 20 km long are from %g to %g m", low, high)
	}
}

func TestFromAToBAndBackRestoresTheBitsOfASteeredRun(t *testing.T) {
	d := newHarness(Options{})
	defer d.Close()
	d.steer("rainfall.friction", "0.2")
	d.Paint(dab("raise", 0.3, 0.6))
	d.EndGesture()
	d.Run()
	a := d.idle()
	for _, c := range [][2]string{{"rainfall.friction", "0.5"}, {"cycle.repeat", "1"}, {"terrain.seed", "9"}, {"cycle.enabled", "false"}} {
		d.SetValue(c[0], c[1])
		d.EndGesture()
		b := d.idle()
		if slices.Equal(heights(a), heights(b)) || !job.HasStrokes(b.Moment) {
			t.Errorf("%v has no effect, or has cost the stroke", c)
		}
		d.SetValue(c[0], a.Recipe.Get(c[0]))
		d.EndGesture()
		if !same(d.idle(), a) {
			t.Errorf("the old %s gives other bits", c[0])
		}
	}
}
