package cli

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gully/gully/internal/bench"
	"github.com/gully/gully/internal/doctor"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

const promised = "../../testdata/promised/"

func TestTheCommandsAreAsPromised(t *testing.T) {
	offered := []string{fmt.Sprintf("status done=%d failed=%d usage=%d interrupted=%d", statusDone, statusFailed, statusUsage, statusInterrupted)}
	for _, c := range allCommands() {
		c.InitDefaultVersionFlag()
		offered = append(offered, c.CommandPath())
		c.Flags().VisitAll(func(flag *pflag.Flag) {
			line := c.CommandPath() + " --" + flag.Name
			if flag.NoOptDefVal == "" {
				line += " VALUE"
			}
			offered = append(offered, line)
			if flag.Shorthand != "" {
				offered = append(offered, fmt.Sprintf("%s -%s is --%s", c.CommandPath(), flag.Shorthand, flag.Name))
			}
			// The words of --set and --stage are a recipe's.
			if complete, ok := c.GetFlagCompletionFunc(flag.Name); ok && flag.Name != "set" && flag.Name != "stage" {
				words, directive := complete(c, nil, "")
				for i := 0; i < len(words) && directive&cobra.ShellCompDirectiveNoFileComp != 0; i++ {
					word, _, _ := strings.Cut(words[i], "\t")
					offered = append(offered, fmt.Sprintf("value --%s %s", flag.Name, word))
				}
			}
		})
	}
	for kind, names := range map[string][]string{"reads": heightmap.Extensions, "writes": export.ExtensionsFor("")} {
		for _, name := range names {
			offered = append(offered, kind+" "+name)
		}
	}
	testbed.Promises(t, promised+"commands.txt", offered, nil, *update)
}

// A line is a key, its default, its unit, and values that it takes. A range may widen, and a list of words grow.
func TestRecipesAreAsPromised(t *testing.T) {
	var stages []string
	for _, process := range sim.Processes() {
		stages = append(stages, fmt.Sprintf("{process = %q}", process.Name))
	}
	whole := testbed.Must(sim.ParseRecipe([]byte("stage = [{stage = [" + strings.Join(stages, ", ") + "]}]")))
	var offered []string
	var rules []string
	for _, of := range strings.Fields("height slope aspect curvature occlusion noise image flow") {
		rules = append(rules, fmt.Sprintf("{of = %q}", of))
	}
	masked, name, err := whole.AddMask("", "["+strings.Join(rules, ", ")+"]")
	testbed.Must(0, err)
	mask, _ := masked.Section(name)
	sections := slices.Concat(whole.Sections(), sim.ObjectKinds(), []sim.Section{mask, whole.PaletteSection()})
	for _, add := range []func(string, ...string) (*sim.Recipe, string, error){whole.AddMaterial, whole.AddScatterRule} {
		dressed, name, err := add("")
		section, _ := testbed.Must(dressed, err).Section(name)
		section.Name = section.Kind
		sections = append(sections, section)
	}
	for _, section := range sections {
		for _, key := range section.Texts {
			offered = append(offered, section.Name+"."+key+" is a name")
		}
		for _, p := range section.Params {
			takes := wordsOf(p)
			if p.Choices == nil && !p.Switch {
				takes = append(takes, strconv.FormatFloat(p.Min, 'g', -1, 64), strconv.FormatFloat(p.Max, 'g', -1, 64))
			}
			offered = append(offered, fmt.Sprintf("%s.%s = %s (%s) takes %s", section.Name, p.Key, p.DefaultText(), p.Unit, strings.Join(takes, " ")))
		}
	}
	for _, setting := range importing.Settings {
		offered = append(offered, strings.TrimSpace(recipes.ImportKey(setting)+" takes "+cmp.Or(strings.Join(setting.Choices, " "), "text")))
	}
	for _, key := range append(recipes.FileKeys(whole), "preset.name", "preset.help", "preset.palette") {
		testbed.Must(whole.With(key, render.Palettes()[0]))
		offered = append(offered, key+" takes text")
	}
	for kind, names := range map[string][]string{
		"layer": sim.Layers(), "tool": sim.Tools(), "mask": sim.MaskNames(), "measure": sim.Measures(),
	} {
		for _, name := range names {
			offered = append(offered, kind+" "+name)
		}
	}
	testbed.Promises(t, promised+"recipes.txt", offered, func(line string) bool {
		declared, values, found := strings.Cut(line, " takes ")
		key, _, _ := strings.Cut(declared, " ")
		return found && slices.ContainsFunc(offered, func(offer string) bool { return strings.HasPrefix(offer, declared+" takes ") }) &&
			!slices.ContainsFunc(strings.Fields(values), func(value string) bool {
				_, err := whole.With(key, value)
				return err != nil
			})
	}, *update)
}

func TestTheJSONIsAsPromised(t *testing.T) {
	offered := slices.Concat(fieldsOf("info ", reflect.TypeFor[fileInfo]()), fieldsOf("report ", reflect.TypeFor[sim.Report]()),
		fieldsOf("bench ", reflect.TypeFor[bench.Result]()), fieldsOf("doctor ", reflect.TypeFor[doctor.Report]()))
	testbed.Promises(t, promised+"json.txt", offered, nil, *update)
}

// fieldsOf has a line for each value within a type, with its path and what a script will find there.
func fieldsOf(path string, kind reflect.Type) (lines []string) {
	switch kind.Kind() {
	case reflect.Pointer:
		lines = fieldsOf(path, kind.Elem())
		if len(lines) == 1 && !strings.HasSuffix(lines[0], " or null") {
			lines[0] += " or null"
		}
		return lines
	case reflect.Slice, reflect.Array:
		return fieldsOf(path+"[]", kind.Elem())
	case reflect.Map:
		return fieldsOf(path+".*", kind.Elem())
	case reflect.Struct:
		for field := range kind.Fields() {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			switch {
			case field.Anonymous:
				lines = append(lines, fieldsOf(path, field.Type)...)
			case field.IsExported() && name != "-":
				name = cmp.Or(name, field.Name)
				if strings.Contains(options, "omit") {
					name += "?"
				}
				lines = append(lines, fieldsOf(path+"."+name, field.Type)...)
			}
		}
		return lines
	case reflect.Int, reflect.Int64:
		return []string{path + " integer"}
	case reflect.Float32, reflect.Float64:
		return []string{path + " number"}
	}
	return []string{path + " " + kind.Kind().String()}
}
