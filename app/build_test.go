package app

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gully/gully/app/internal/panel"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func TestFromAMainControlToABuildAndAPreset(t *testing.T) {
	const angle = panel.MainPrefix + "thermal.angle"
	output := filepath.Join(t.TempDir(), "out.r32")
	r := newRobot(t, "cpu", `GULLY_TEST_RECIPE=terrain.size = 96
		scales.enabled = true
		control = [{key = "thermal.angle", label = "Steepness"}]`)
	r.drag(angle, 1, 0.5, 0.3)
	tuned := r.until("letting go has run it", func(s sight) bool {
		return paused(s) && s.Progress == 1 && s.Values["thermal.angle"] < 35
	})

	r.click("build")
	r.until("it tells the memory", func(s sight) bool { return strings.Contains(s.Needs, "96 × 96 cells need about") })
	r.xdotool("key", "2", "0", "4", "9", "Return")
	r.until("it builds", func(s sight) bool { return s.Building && s.Dialog })
	r.xdotool("key", "Escape")
	s := r.until("it is cancelled", func(s sight) bool { return !s.Dialog })
	if s.Terrain != tuned.Terrain || s.Values["terrain.size"] != 96 {
		t.Errorf("the cancelled build has left %q", s.Badge)
	}

	r.xdotool("key", "ctrl+b")
	r.until("it asks again", func(s sight) bool { return s.Needs != "" })
	r.xdotool("key", "2", "0", "4", "9", "Return")
	r.until("it builds again", func(s sight) bool { return s.Building })
	r.xdotool("key", "alt+F4")
	r.until("it asks before quitting", func(s sight) bool { return s.Prompts == 2 })
	testbed.Must(0, r.ask(haltAndAskForReach, &reach{}))
	if s := r.until("the build has ended", func(s sight) bool { return s.Settled && !s.Building }); s.Prompts != 2 {
		t.Error("the question has gone with the build")
	}
	r.xdotool("key", "Escape")
	r.until("both dialogs have gone", func(s sight) bool { return !s.Dialog })

	r.xdotool("key", "ctrl+b")
	r.until("it asks once more", func(s sight) bool { return s.Needs != "" })
	r.xdotool("key", "1", "2", "9", "Return")
	built := r.until("it is built", func(s sight) bool { return !s.Dialog && s.Badge == "Build  129 × 129" })
	r.export(output)
	r.until("it is exported", func(s sight) bool { return strings.HasPrefix(s.News, "Exported out.r32: 129x129") })
	if m, err := heightmap.Open(output, importing.Decoding{}); err != nil || checksum(m.Values) != built.Terrain {
		t.Errorf("the export is not the build: %v", err)
	}

	preset := testbed.Must(sim.Preset(sim.Presets()[1]))
	title, palette := words.PresetTitle(sim.Presets()[1]), render.DefaultView().Palette
	for _, ramp := range render.Palettes() {
		if ramp == preset.Get("preset.palette") {
			palette = ramp
		}
	}
	r.click("preset")
	r.until("the presets are offered", func(s sight) bool { return s.Dialog })
	r.click(title)
	r.until("the preset has run", func(s sight) bool {
		return paused(s) && s.Progress == 1 && s.Badge == "Output size  129 × 129" && s.View.Palette == palette &&
			s.Places[panel.MainPrefix+preset.Controls()[0].Key].Min.X > 0
	})
	r.xdotool("key", "ctrl+g", "Right", "Return")
	r.until("a variation is picked", func(s sight) bool {
		return s.Settled && s.Values[recipes.SeedKey] != built.Values[recipes.SeedKey]
	})
	r.xdotool("key", "ctrl+g", "ctrl+q") // while they are being eroded
	r.ends()
}
