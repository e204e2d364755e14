package export

import (
	"regexp"
	"slices"

	"github.com/gully/gully/internal/heightmap"
)

// engine is what one program wants of a terrain. The one without a name takes anything.
type engine struct {
	name, title string
	extensions  []string // the usual one first
	sides       []int    // that a file's longer side may have; nil for any
	// unit is what the shorter side must be a multiple of, less a shared edge; nil if it is stretched to a square.
	unit func(side int) int

	vertices   bool // whether its samples are corners, so that a wrapping terrain needs its first edge again
	abutting   bool // whether it joins tiles itself, and so wants no shared edges
	southFirst bool // for the rows of heights, and the numbers of tiles
	greenSouth bool // in normal maps: DirectX's way, Y−
	layered    bool // whether weights and masks are 8-bit grey files, one for each
	rgb        bool // for OpenEXR
	roughAlpha bool // whether it takes the colour map's alpha for roughness
	evenSplat  bool // whether a splat map has one pixel less than the heights along each side

	values func(p *Plan, cell float64, span heightmap.Range) []Value
}

var engines = []engine{
	{extensions: Extensions},
	{
		name: "unreal", title: "Unreal", extensions: []string{".png", ".r16"}, sides: []int{127, 253, 505, 1009, 2017, 4033, 8129},
		unit: unrealComponent, vertices: true, greenSouth: true, layered: true, values: unrealValues,
	},
	{
		name: "unity", title: "Unity", extensions: []string{".raw"}, sides: []int{33, 65, 129, 257, 513, 1025, 2049, 4097},
		vertices: true, southFirst: true, evenSplat: true, values: unityValues,
	},
	{
		name: "godot", title: "Godot", extensions: []string{".exr"}, sides: multiples(godotRegion),
		unit: func(int) int { return godotRegion }, abutting: true, rgb: true, roughAlpha: true, values: godotValues,
	},
	{name: "blender", title: "Blender", extensions: []string{".exr", ".glb", ".obj"}, values: blenderValues},
}

const godotRegion = 256

func multiples(unit int) (sides []int) {
	for side := unit; side <= heightmap.MaxSide; side += unit {
		sides = append(sides, side)
	}
	return sides
}

// Engines lists the programs that an export can be for.
func Engines() (names []string) {
	for _, e := range engines[1:] {
		names = append(names, e.name)
	}
	return names
}

// ExtensionsFor lists the formats that one of Engines takes, the usual one first. "" takes all.
func ExtensionsFor(name string) []string {
	if e := engineOf(name); e != nil {
		return e.extensions
	}
	return Extensions
}

// Title is the name of one of Engines as its makers write it.
func Title(name string) string { return engineOf(name).title }

func engineOf(name string) *engine {
	if i := slices.IndexFunc(engines, func(e engine) bool { return e.name == name }); i >= 0 {
		return &engines[i]
	}
	return nil
}

// unrealSection gives the quads along a section, and the sections along a component, which keep a landscape within 32 x 32 components.
func unrealSection(side int) (quads, sections int) {
	switch {
	case side > 4033:
		return 127, 2
	case side > 1009:
		return 63, 2
	}
	return 63, 1
}

func unrealComponent(side int) int {
	quads, sections := unrealSection(side)
	return quads * sections
}

// unrealTrap matches the names that Unreal takes for those of tiles, or stumbles over.
var unrealTrap = regexp.MustCompile(`\d[xX]\d|\s`)
