package cli

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

// percentAbove is the part of a picture that is brighter than a grey.
func percentAbove(name string, grey float64) float64 {
	picture := testbed.Must(png.Decode(bytes.NewReader(content(name))))
	size, above := picture.Bounds().Size(), 0
	for y := range size.Y {
		for x := range size.X {
			if shade, _, _, _ := picture.At(x, y).RGBA(); float64(shade) > grey*math.MaxUint16 {
				above++
			}
		}
	}
	return 100 * float64(above) / float64(size.X*size.Y)
}

// A material that is tuned on a preview's map must cover as much of a build.
func TestABuildsMapsHaveThePreviewsTones(t *testing.T) {
	inScratch(t)
	for _, preset := range []string{"alpine", "badlands", "canyon", "hills", "desert", "island", "volcano", "detail"} {
		for _, size := range []int{505, 1009} {
			gully(t, fmt.Sprintf("erode --preset %s --size %d --maps wear,flow,deposit -o %[2]d.png", preset, size))
		}
		for _, layer := range []string{"wear", "flow", "deposit"} {
			for _, grey := range []float64{0.25, 0.5} {
				preview, build := percentAbove("505_"+layer+".png", grey), percentAbove("1009_"+layer+".png", grey)
				if math.Abs(build-preview) > 5 {
					t.Errorf("%s: %s is above %g on %.1f%% of the preview, and on %.1f%% of the build", preset, layer, grey, preview, build)
				}
			}
		}
	}
}
