package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

var views = []string{"top", "3d"}

// picture is how a command draws the terrain.
type picture struct {
	export.Shot
	flags []string
}

// addPictureFlags takes the name of the flag for the size, as --size may mean the cells.
func addPictureFlags(c *cobra.Command, sizeFlag string) *picture {
	p, flags := &picture{Shot: export.FromAbove(render.DefaultView())}, c.Flags()
	own := func(name string) string {
		p.flags = append(p.flags, name)
		return name
	}
	flags.Func(own("view"), "the `KIND` of view: top or 3d (default top)", func(text string) error {
		p.TopDown = strings.EqualFold(text, "top")
		if err := oneOf(strings.ToLower(text), views...); err != nil {
			return fmt.Errorf("%w; --show picks what is drawn", err)
		}
		return nil
	})
	flags.Func(own(sizeFlag), "draw `N` pixels along the longer side, or WxH (default: the cells, or 1280x720 in 3D)", func(text string) (err error) {
		p.Width, p.Height, err = grid.ParseSize(text)
		return err
	})
	flags.StringVar(&p.Show, own("show"), p.Show, "`WHAT` to draw: "+strings.Join(render.Shows(), ", "))
	flags.StringVar(&p.Palette, own("palette"), p.Palette, "the `NAME` of the terrain's colours, in place of a preset's own: "+strings.Join(render.Palettes(), ", "))
	flags.Float64Var(&p.SunBearing, own("sun-bearing"), p.SunBearing, "where the light comes from, in `degrees` clockwise from north")
	flags.Float64Var(&p.SunHeight, own("sun-height"), p.SunHeight, "the sun's `degrees` above the horizon")
	flags.Float64Var(&p.Exaggeration, own("exaggeration"), p.Exaggeration, "the `factor` on heights in the picture")
	flags.Float64Var(&p.Bearing, own("bearing"), p.Bearing, "where the 3D camera faces, in `degrees` clockwise from north")
	flags.Float64Var(&p.Pitch, own("pitch"), p.Pitch, "how many `degrees` it looks down")
	flags.Float64Var(&p.Zoom, own("zoom"), p.Zoom, "the `factor` on the whole map")
	flags.Float64Var(&p.East, own("east"), 0, "look this `share` of the map east of its centre")
	flags.Float64Var(&p.South, own("south"), 0, "look this `share` of the map south of its centre")
	topic(c, "Picture")
	return p
}

// check finds what would stop the drawing, before any work is done.
func (p *picture) check() error {
	p.Palette, p.Show = strings.ToLower(p.Palette), strings.ToLower(p.Show)
	if err := p.Check(); err != nil {
		return usage(err)
	}
	return p.Probe()
}

// checkUnused refuses the flags that would have no effect, given whether there is a picture, one in 3D, and a painted map.
func (p *picture) checkUnused(c *cobra.Command, drawn, in3D, painted bool) error {
	switch {
	case !drawn:
		unused := slices.DeleteFunc(slices.Clone(p.flags), func(name string) bool { return name == "palette" && painted })
		return refuse(c, "needs a picture; add --relief FILE.png, --frames DIR or --gif FILE", unused...)
	case !in3D:
		return refuse(c, "moves the 3D camera; add --view 3d", "bearing", "pitch")
	}
	return nil
}

// adopt takes the colours, the sun and the exaggeration from a project's view, or else a recipe's palette, where no flag says otherwise.
func (p *picture) adopt(c *cobra.Command, recipe *sim.Recipe, view *render.View) {
	if view != nil {
		unlessGiven(c, "palette", &p.Palette, view.Palette)
		unlessGiven(c, "sun-bearing", &p.SunBearing, view.SunBearing)
		unlessGiven(c, "sun-height", &p.SunHeight, view.SunHeight)
		unlessGiven(c, "exaggeration", &p.Exaggeration, view.Exaggeration)
		return
	}
	switch palette := strings.ToLower(recipe.Get("preset.palette")); {
	case palette == "" || c.Flags().Changed("palette"):
	case slices.Contains(render.Palettes(), palette):
		p.Palette = palette
	default:
		note(c, fmt.Sprintf("the recipe's palette %q is not known, so %s is used; use one of %s", palette, p.Palette, strings.Join(render.Palettes(), ", ")))
	}
}

func unlessGiven[T any](c *cobra.Command, flag string, value *T, stored T) {
	if !c.Flags().Changed(flag) {
		*value = stored
	}
}

// aim adopts a run's look, and centres the camera on the ground that it begins with, as the editor does.
// It refuses a picture that would not fit in memory.
func (p *picture) aim(run *erosion) error {
	p.adopt(run.command, run.Recipe(), run.view())
	start, err := run.Snapshot()
	if err != nil {
		return err
	}
	p.Low, p.High = start.Range()
	return p.CheckRoom(start)
}

func (p *picture) write(c *cobra.Command, path string, snapshot *sim.Snapshot) error {
	frame, err := p.Draw(c.Context(), snapshot)
	if err == nil {
		err = export.Picture(c.Context(), path, frame)
	}
	if err == nil {
		note(c, fmt.Sprintf("wrote %s: %dx%d pixels", path, frame.Rect.Dx(), frame.Rect.Dy()))
	}
	return err
}
