package cli

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func pixels(name string) []uint8 {
	decoded := testbed.Must(png.Decode(bytes.NewReader(content(name))))
	frame := image.NewRGBA(decoded.Bounds())
	draw.Draw(frame, frame.Rect, decoded, image.Point{}, draw.Src)
	return frame.Pix
}

func TestEveryCommandDrawsTheRenderersPicture(t *testing.T) {
	testbed.NeedGL(t)
	t.Chdir(t.TempDir())
	const recipe = "version = 1\n[terrain]\nsize = 48\n[[stage]]\nprocess = 'rivers'\nyears = 20000\n"
	create("r.toml", []byte(recipe))
	engine := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu"}))
	defer engine.Close()
	testbed.Must(0, engine.Start(testbed.Must(sim.ParseRecipe([]byte(recipe))), nil))
	renderer, view := testbed.Must(render.New()), render.DefaultView()
	defer renderer.Close()
	view.Palette, view.Pitch = "hills", 25
	view.Low, view.High = testbed.Must(engine.Snapshot()).Range()
	testbed.Must(0, engine.Advance(t.Context(), 1))

	for show, projection := range map[string]string{"terrain": "3d", "change": "top"} {
		view.Show, view.TopDown = show, projection == "top"
		want := testbed.Must(renderer.Draw(t.Context(), testbed.Must(engine.Snapshot(view.Layers()...)), view, 300, 200)).Pix
		flags := " --palette hills --show " + show + " --view " + projection
		if !view.TopDown {
			flags += " --pitch 25"
		}
		// The commands open their own contexts, and this goroutine has one.
		t.Run(show, func(t *testing.T) {
			gully(t, "render --erode r.toml --backend cpu -o a.png --size 300x200"+flags)
			gully(t, "erode r.toml --backend gpu -o o.r32 --relief b.png --frames f --frame-count 2 --relief-size 300x200"+flags)
		})
		for _, name := range []string{"a.png", "b.png", "f/relief_0002.png"} {
			if !bytes.Equal(pixels(name), want) {
				t.Errorf("%s is not the renderer's picture of the %s", name, show)
			}
		}
	}
}
