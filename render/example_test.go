package render_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// A cone is drawn from above, with the sun in the west. The frame is ready for image/png.
func Example() {
	cone := sim.Heightmap{Width: 64, Height: 64, CellSize: 10, Values: make([]float32, 64*64)}
	for i := range cone.Values {
		cone.Values[i] = float32(300 - 6*math.Hypot(float64(i%64-32), float64(i/64-32)))
	}
	snapshot, err := sim.NewSnapshot(cone, nil)
	if err != nil {
		log.Panic(err)
	}

	renderer := render.NewTopDown() // render.New also draws in 3D
	defer renderer.Close()
	view := render.DefaultView()
	view.TopDown, view.Palette, view.SunBearing = true, "clay", 270
	frame, err := renderer.Draw(context.Background(), snapshot, view, 200, 200)
	if err != nil {
		log.Panic(err)
	}

	west, east := frame.RGBAAt(50, 100), frame.RGBAAt(150, 100)
	fmt.Println(frame.Bounds().Size(), "the western slope is brighter:", west.G > east.G)
	// Output: (200,200) the western slope is brighter: true
}
