package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func renderCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "render INPUT -o PIC.png",
		Short:   "Draw a heightmap as shaded relief, as the viewport does",
		Example: "  gully render out.r32 --cell 30 --view 3d -o look.png",
		Args:    arguments(1, 1),
	}
	var (
		path          string
		width, height int
		view          = render.DefaultView()
		flags         = c.Flags()
	)
	view.TopDown, flags.SortFlags = true, false
	flags.StringVarP(&path, "output", "o", "", "the `FILE.png` to write")
	flags.Func("view", "the `KIND` of view: top or 3d (default top)", func(text string) error {
		view.TopDown = strings.EqualFold(text, "top")
		return oneOf(strings.ToLower(text), "top", "3d")
	})
	flags.Func("size", "draw `N` pixels along the longer side, or WxH (default: the cells, or 1280x720 in 3D)", func(text string) (err error) {
		width, height, err = heightmap.ParseSize(text)
		return err
	})
	flags.StringVar(&view.Ramp, "ramp", view.Ramp, "the `NAME` of the colours: "+strings.Join(render.Ramps(), ", "))
	flags.Float64Var(&view.SunBearing, "sun-bearing", view.SunBearing, "where the light comes from, in `degrees` clockwise from north")
	flags.Float64Var(&view.SunHeight, "sun-height", view.SunHeight, "the sun's `degrees` above the horizon")
	flags.Float64Var(&view.Exaggeration, "exaggeration", view.Exaggeration, "the `factor` on heights")
	flags.Float64Var(&view.Bearing, "bearing", view.Bearing, "where the 3D camera faces, in `degrees` clockwise from north")
	flags.Float64Var(&view.Pitch, "pitch", view.Pitch, "how many `degrees` it looks down")
	flags.Float64Var(&view.Zoom, "zoom", view.Zoom, "the `factor` on the whole map")
	flags.Float64Var(&view.East, "east", 0, "look this `share` of the map east of its centre")
	flags.Float64Var(&view.South, "south", 0, "look this `share` of the map south of its centre")
	terrain := addTerrainFlags(c, append(slices.Clip(scaleFlags), seaFlag)...)

	c.RunE = func(_ *cobra.Command, args []string) error {
		if path == "" {
			return usagef("there is no output file; name one, such as -o look.png")
		}
		view.Ramp = strings.ToLower(view.Ramp)
		if err := cmp.Or(usage(export.CheckPictureName(path)), usage(view.Check()), atomicfile.Probe(path)); err != nil {
			return err
		}
		ground, err := terrain.ground(c, args[0], path)
		if err != nil {
			return err
		}
		return writePicture(c, path, ground, view, width, height)
	}
	return c
}

// writePicture takes a width of 0 as the default size, and a height of 0 to mean that width is the longer side.
func writePicture(c *cobra.Command, path string, ground *sim.Snapshot, view render.View, width, height int) (err error) {
	if height == 0 {
		shapeX, shapeY := 1280, 720
		if view.TopDown {
			shapeX, shapeY = ground.Heightmap().Width, ground.Heightmap().Height
		}
		scale := cmp.Or(float64(width)/float64(max(shapeX, shapeY)), 1)
		width, height = max(1, int(math.Round(scale*float64(shapeX)))), max(1, int(math.Round(scale*float64(shapeY))))
	}
	var renderer *render.Renderer
	if view.TopDown {
		renderer = render.NewTopDown()
	} else if renderer, err = render.New(); err != nil {
		return fmt.Errorf("a 3D view needs OpenGL 4.3 (%w); use --view top", err)
	}
	defer renderer.Close()
	frame, err := renderer.Draw(ground, view, width, height)
	if err == nil {
		err = export.Picture(path, frame)
	}
	if err == nil {
		note(c, fmt.Sprintf("wrote %s: %dx%d pixels", path, width, height))
	}
	return err
}
