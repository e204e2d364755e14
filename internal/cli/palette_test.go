package cli

import (
	"bytes"
	"testing"
)

func TestALowModelHasNoSnowUnlessThatIsAskedFor(t *testing.T) {
	t.Chdir(t.TempDir())
	for rise, want := range map[float64]string{0: "hills", 2000: "alpine"} {
		createSurvey("dem.asc", func(x, y float64) float64 { return rise + coastline(x+30, y) })
		for _, line := range []string{"render dem.asc --size 64", "render dem.asc --erode --backend cpu --size 64"} {
			gully(t, line+" -o usual.png")
			for _, palette := range []string{"hills", "alpine"} {
				gully(t, line+" -o chosen.png --palette "+palette)
				if same := bytes.Equal(content("usual.png"), content("chosen.png")); same != (palette == want) {
					t.Errorf("%s, raised by %g m: is it %s? %v", line, rise, palette, same)
				}
			}
		}
	}
}
