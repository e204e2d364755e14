package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

// output is the export, or the project, that a command writes.
type output struct {
	export.Request
	footprint
	command *cobra.Command
	replace bool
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
	flags.BoolVar(&o.replace, "replace", false, "replace a project that holds work from the editor, or with no input a file that Gully did not write")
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

// checkProject comes after the check that the output is no input, which no flag overrides.
func (o *output) checkProject() error {
	if !o.replace && project.HasBeenEdited(o.Path) {
		return usagef("%s holds work from the editor, which would be lost; choose another name, or add --replace", o.Path)
	}
	return nil
}

// checkForeign refuses to replace a file that Gully did not write. Like checkProject, it comes after the check for inputs.
func (o *output) checkForeign(paths []string) error {
	if o.replace {
		return nil
	}
	for _, path := range paths {
		if atomicfile.Replaces(path) && !export.IsOwn(path) && !project.IsIntact(path) {
			return usagef("%s would be lost, and Gully did not write it as it is; choose another name, or add --replace", path)
		}
	}
	return nil
}

// checkInputless guards every output of a run on noise. Its user may have meant one of them as the input.
func (o *output) checkInputless(source *sim.Heightmap, files ...string) error {
	if source != nil || slices.ContainsFunc(o.inputs, project.Is) {
		return nil
	}
	return o.checkForeign(slices.Concat(files, o.outputs, o.film.Files()))
}

// write prints an engine's values to standard output, as they are a result and not progress.
func (o *output) write(terrain export.Terrain) error {
	c := o.command
	o.Spare = o.isInUse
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
