package sim_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// The files and their checksums are a promise to users who keep recipes. More may be added.
// No file may change, and a checksum only with a correction to the erosion that the changelog names.
// A name may be followed by values to set.
var goldens = map[string]uint32{
	"version1":           0xaf7a2f70,
	"version1-defaults":  0x6128ac74,
	"version1-processes": 0xbc13fb78,
	"version1-ladder":    0x99ebbce9,
	"version1-masks":     0x7cd8df2e,
	"version2-filters":   0x23fc1a85,
	"version2-layout":    0xfbf3e33d,
	"version2-materials": 0x86aa6cda,
	"version2-rock":      0xaa578696,
	"version2-ice":       0x17a3bfd4,

	"version2-ice snow.share=0.4 glacier.enabled=false":                                           0xc28eb6ba,
	"version2-ice glacier.ice=false snow.snowline=700":                                            0x2ba35326,
	"version2-ice glacier.ice=false glacier.depth=0.2 glacier.local_above=128 water.enabled=true": 0x9404dcb3,
	"version2-ice glacier.snowline=500 glacier.in_heights=false snow.in_heights=false":            0x0e4ebd4e,

	"version2-layout cone.blend=min dune.blend=replace": 0x81725cc5,

	"version2-filters blur.forms=both sharpen.forms=both":      0x243ff342,
	"version2-filters blur.forms=valleys sharpen.forms=ridges": 0xb2e95198,

	"version1-processes terrain.edges=closed":                 0xc1a62236,
	"version1-processes noise.shape=island":                   0x94d76d90,
	"version1-processes noise.shape=plateau":                  0x0bdb4602,
	"version1-processes noise.shape=volcano":                  0x1b976015,
	"version1-processes noise.shape=valley":                   0xaf226e03,
	"version1-processes noise.shape=plain":                    0xbeaed448,
	"version1-processes noise.shape=basin terrain.flood=none": 0xbcad7b1b,
	"version1-masks terrain.fit=pad":                          0xc524d983,
}

func goldenText(name string) []byte { return testbed.Must(os.ReadFile("testdata/" + name + ".toml")) }

func golden(name string) *sim.Recipe {
	words := strings.Fields(strings.ReplaceAll(name, "=", " "))
	return with(testbed.Must(sim.ParseRecipe(goldenText(words[0]))), words[1:]...)
}

// filesOf stands in for the files that a recipe names. Its sums are exact on any processor.
func filesOf(recipe *sim.Recipe) (source *sim.Heightmap, masks []sim.Mask) {
	if recipe.Get("source.file") != "" {
		source = shape(40, 32, func(x, y float64) float64 { return 60000 - 70*x*x - 110*y*y + 500*float64(int(7*x+3*y+200)%9) })
		source.FullScale, source.CellSize = 65535, 0
	}
	for _, use := range recipe.Images() {
		if recipe.Get(use.Key) != "" {
			masks = append(masks, sim.Mask{Name: use.Name, Image: &sim.Heightmap{Width: 3, Height: 2, Values: []float32{1, 1, 0.5, 1, 1, 1}}})
		}
	}
	return source, masks
}

// checksum is that of the heights that a recipe ends with, or 0 if it cannot run.
func checksum(e *sim.Engine, recipe *sim.Recipe) uint32 {
	if source, masks := filesOf(recipe); e.Start(recipe, source, masks...) != nil || e.Advance(forever, 1) != nil {
		return 0
	}
	return crc32.ChecksumIEEE(testbed.Must(binary.Append(nil, binary.LittleEndian, heights(e))))
}

func TestGoldenRecipesKeepTheirResults(t *testing.T) {
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	for name, want := range goldens {
		recipe := golden(name)
		if sum, saved := checksum(e, recipe), checksum(e, testbed.Must(sim.ParseRecipe(recipe.TOML()))); sum != want || saved != want {
			t.Errorf("%q: %#08x, and once saved %#08x", name, sum, saved)
		}
	}
}

func TestGoldenRecipesKeepTheirTextAndTheirDefaults(t *testing.T) {
	for name, written := range map[string]string{"version1": "version1", "version1-defaults": "version1-defaults-saved"} {
		rest := golden(name).TOML() // in which keys that were added since are written too
		saved := bytes.Replace(goldenText(written), []byte("version = 1\n"), []byte("version = 2\n"), 1)
		for line := range bytes.Lines(saved) {
			var found bool
			if _, rest, found = bytes.Cut(rest, line); !found {
				t.Fatalf("%q is missing where %s is written back as\n%s", line, name, golden(name).TOML())
			}
		}
	}
}

// kindOf is the name that a section's keys have in the reference.
func kindOf(s sim.Section) string {
	if s.Stage {
		return cmp.Or(s.Process, "cycle")
	}
	return cmp.Or(s.Kind, s.Name)
}

// A key is pinned if some golden recipe gives another result without it. So this also finds a key that has no effect.
func TestEveryKeyAndChoiceIsInAGoldenRecipe(t *testing.T) {
	t.Parallel()
	e := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu", Threads: 1}))
	defer e.Close()
	missing := map[string]bool{"source.file": true, "preset.name": true, "preset.help": true, "preset.palette": true}
	for _, setting := range importing.Settings {
		missing["source."+setting.Key] = true
	}
	for _, s := range slices.Concat(sim.Processes(), cycle.Sections()) {
		for _, p := range s.Params {
			if s.Process == "" || p.Key != "enabled" || s.Process == "thermal" { // one stands for all processes
				missing[kindOf(s)+"."+p.Key] = true
			}
			for _, word := range p.Choices {
				missing[fmt.Sprint(kindOf(s), ".", p.Key, "=", word)] = true
			}
		}
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(goldens))) {
		recipe := golden(name)
		maps.DeleteFunc(missing, func(key string, _ bool) bool {
			return (strings.HasPrefix(key, "source.") || strings.HasPrefix(key, "preset.")) && recipe.Get(key) != ""
		})
		for _, s := range recipe.Sections() {
			for _, p := range s.Params {
				key, full := kindOf(s)+"."+p.Key, s.Name+"."+p.Key
				delete(missing, key+"="+recipe.Get(full))
				if missing[key] && recipe.Get(full) != p.DefaultText() && checksum(e, with(recipe, full, p.DefaultText())) != goldens[name] {
					delete(missing, key)
				}
			}
		}
	}
	if len(missing) > 0 {
		t.Errorf("no golden recipe depends on %s; add one to testdata and to goldens", strings.Join(slices.Sorted(maps.Keys(missing)), ", "))
	}
}

// The values that an object takes from a preset have the keys of other sections, which are pinned there.
func TestEveryKeyOfObjectsAndMasksIsInAGoldenRecipe(t *testing.T) {
	t.Parallel()
	e := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu", Threads: 1}))
	defer e.Close()
	pinned := map[string]bool{}
	for _, file := range []string{"version2-layout", "version2-materials"} {
		recipe := golden(file)
		names := recipe.NamedMasks()
		for _, o := range recipe.Objects() {
			names = append(names, o.Name)
		}
		for _, name := range names {
			s, _ := recipe.Section(name)
			for _, p := range s.Params {
				key, full := s.Kind+"."+strings.TrimLeft(p.Key, "0123456789"), name+"."+p.Key
				if p.Key == "enabled" { // one stands for all kinds
					key = p.Key
				}
				if isBorrowed := s.Kind != "mask" && strings.Contains(p.Key, "."); !isBorrowed && !pinned[key] {
					pinned[key] = recipe.Get(full) != p.DefaultText() &&
						checksum(e, with(recipe, full, p.DefaultText())) != goldens[file]
				}
			}
		}
	}
	recipe := golden("version2-layout")
	for _, kind := range sim.ObjectKinds() {
		if !slices.ContainsFunc(recipe.Objects(), func(o sim.Object) bool { return o.Kind == kind.Kind }) {
			t.Errorf("it has no %s", kind.Kind)
		}
	}
	for key, isPinned := range pinned {
		if !isPinned {
			t.Errorf("it does not depend on %s; add a golden recipe that does", key)
		}
	}
}
