package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

// output is the export, or the project, that a command writes.
type output struct {
	export.Request
	footprint
	command *cobra.Command
}

func addOutputFlags(c *cobra.Command) *output {
	o, flags := &output{command: c}, c.Flags()
	flags.StringVarP(&o.Path, "output", "o", "", "the `FILE` to write: "+strings.Join(export.Extensions, ", ")+", or .gully for a project")
	flags.StringVar(&o.For, "for", "", "take the size and the conventions of `ENGINE`, and print its import values: "+strings.Join(export.Engines(), ", "))
	flags.Func("out-range", "the output's black and white stand for `MIN:MAX` metres (default: the result's range)", func(text string) (err error) {
		o.Span, err = export.ParseRange(text)
		return err
	})
	flags.StringSliceVar(&o.Maps, "maps", nil, "also write these `NAMES` as OUT_NAME: "+strings.Join(export.Maps, ", "))
	flags.Func("tiles", "cut the output into `N` tiles along its longer side, or CxR, with shared edges", func(text string) (err error) {
		o.Tiles, err = export.ParseTiles(text)
		return err
	})
	flags.Func("triangles", fmt.Sprintf("a mesh has at most `N` triangles (default %d)", export.DefaultTriangles), func(text string) (err error) {
		o.Triangles, err = export.ParseTriangles(text)
		return err
	})
	completeOutput(c, append(slices.Clip(export.Extensions), project.Extension)...)
	topic(c, "Output")
	return o
}

// check finds what would stop the writing, before any work is done.
func (o *output) check() error {
	if o.Path == "" {
		return usagef("there is no output file; name one, such as -o out.png")
	}
	if project.Is(o.Path) {
		why := "is for an export, and " + o.Path + " is a project; add it when you erode that to a heightmap"
		unused := []string{"for", "maps", "tiles", "triangles"}
		if o.film.Folder == "" { // the frames have a use for it
			unused = append(unused, "out-range")
		}
		return cmp.Or(refuse(o.command, why, unused...), project.Probe(o.Path))
	}
	o.For = strings.ToLower(strings.TrimSpace(o.For))
	for i, name := range o.Maps {
		o.Maps[i] = strings.Replace(strings.ToLower(strings.TrimSpace(name)), "color", "colour", 1)
	}
	if err := atomicfile.Probe(o.Path); err != nil {
		return cmp.Or(usage(o.Check()), err)
	}
	if o.For != "" && filepath.Ext(o.Path) == "" {
		o.Path += export.ExtensionsFor(o.For)[0]
	}
	return usage(o.Check())
}

func shapeOf(recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) (export.Shape, error) {
	forecast, err := sim.Foresee(recipe, source, masks...)
	return export.Shape{Width: forecast.Width, Height: forecast.Height, Wraps: export.Wraps(recipe)}, err
}

// fit also checks the memory for the export and the names of its files, which depend on the size.
func (o *output) fit(recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) (*sim.Recipe, error) {
	if project.Is(o.Path) {
		return recipe, o.checkWith(o.Path)
	}
	own, err := shapeOf(recipe, source, masks)
	if err != nil {
		return nil, err
	}
	fitted, err := o.resize(recipe, own, source, masks)
	if err != nil {
		return nil, err
	}
	shape, err := shapeOf(fitted, source, masks)
	if err != nil {
		return nil, err
	}
	plan, err := o.Plan(shape)
	if err != nil {
		return nil, usage(err)
	}
	run, err := sim.Foresee(fitted, source, masks...)
	if err != nil {
		return nil, err
	}
	if err := makeRoom(shape.Width, shape.Height, max(plan.Bytes(), run.Bytes(len(o.Layers())))); err != nil {
		return nil, err
	}
	if shape != own && given(o.command, "size") == "" {
		note(o.command, fmt.Sprintf("the terrain is made at %dx%d cells in place of %dx%d, to suit the export; --size picks another", shape.Width, shape.Height, own.Width, own.Height))
	}
	return fitted, o.checkWith(plan.Files()...)
}

func (o *output) resize(recipe *sim.Recipe, own export.Shape, source *sim.Heightmap, masks []sim.Mask) (*sim.Recipe, error) {
	size, err := o.Fit(own, given(o.command, "size") != "")
	if err != nil {
		return nil, usagef("--size: %w", err)
	}
	if size != max(own.Width, own.Height) {
		if recipe, err = recipe.With(document.SizeKey, strconv.Itoa(size)); err != nil {
			return nil, err
		}
	}
	_, rows, _ := heightmap.ParseSize(given(o.command, "size"))
	if o.For == "" || rows == 0 && given(o.command, "fit") == "" {
		return recipe, nil
	}
	// Both sides have been asked for, or may be cut to suit.
	shape, err := shapeOf(recipe, source, masks)
	if err != nil {
		return nil, err
	}
	closing := max(own.Width, own.Height) - size
	if rows != 0 {
		shape.Width, shape.Height = own.Width-closing, own.Height-closing
	}
	width, height := o.Unpadded(shape)
	if rows != 0 && (width != shape.Width || height != shape.Height) {
		return nil, usagef("--size: %s does not take %dx%d cells; use %dx%d, or one number", export.Title(o.For), own.Width, own.Height, width+closing, height+closing)
	}
	if rows != 0 && closing == 0 {
		return recipe, nil
	}
	return recipe.With("terrain.aspect", fmt.Sprint(float64(width)/float64(height)))
}

// write prints an engine's values to standard output, as they are a result and not progress.
func (o *output) write(terrain export.Terrain) error {
	c := o.command
	receipt, err := o.Write(c.Context(), terrain, nil)
	if err != nil {
		return err
	}
	note(c, receipt.Remarks...)
	for _, entry := range receipt.Entries {
		note(c, "wrote "+entry.String())
	}
	if o.For == "" {
		return nil
	}
	note(c, "wrote "+receipt.ValuesPath+": these values, for "+export.Title(o.For))
	for _, value := range receipt.Values {
		c.Println(printable(value.String()))
	}
	return nil
}
