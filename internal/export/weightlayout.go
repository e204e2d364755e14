package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/sim"
)

const (
	weightPrefix  = "weight_" // of a material's name, in that of its file
	splatChannels = 4
)

var channelNames = [splatChannels]string{"red", "green", "blue", "alpha"}

// weightLayout says how the weights of a plan's materials become the pictures of a map.
type weightLayout struct {
	names    []string // of the weights that are written
	groupOf  []int    // for each material, the weight that it is a part of; nil if each is its own
	channels int      // of each picture
	pictures []weightPicture
}

// weightPicture has some weights in a row. Any channels after those are 0.
type weightPicture struct {
	name       string // in its files' names
	first, end int
}

// HasOwnMaterials reports whether a palette's name stands for the materials of a recipe, which may be nil.
func HasOwnMaterials(recipe *sim.Recipe, palette string) bool {
	isShown := func(m sim.Material) bool { return !m.Hidden }
	return recipe != nil && !slices.Contains(sim.Palettes(), palette) && slices.ContainsFunc(recipe.Materials(), isShown)
}

// weightsOf lays out the weights map or the splat map.
func (p *Plan) weightsOf(name string) weightLayout {
	l := weightLayout{channels: 1}
	for _, m := range p.Materials {
		l.names = append(l.names, m.Name)
	}
	prefix := weightPrefix
	if name == splatMap {
		prefix = splatMap + "_"
		if !HasOwnMaterials(p.Recipe, p.palette()) {
			l.names, l.groupOf = groupInFour(l.names)
		}
		if !p.engine.separateWeights {
			l.channels = splatChannels
		}
	}
	for first := 0; first < len(l.names); first += l.channels {
		picture := weightPicture{prefix + l.names[first], first, min(first+l.channels, len(l.names))}
		if l.channels == splatChannels {
			picture.name = splatName(len(l.pictures))
		}
		l.pictures = append(l.pictures, picture)
	}
	return l
}

// WeightNames lists what the files or the channels of the weights map or the splat map hold, in order.
func (p *Plan) WeightNames(name string) []string { return p.weightsOf(name).names }

// splatName counts from 0.
func splatName(picture int) string {
	if picture == 0 {
		return splatMap
	}
	return fmt.Sprint(splatMap, picture+1)
}

// groupInFour sorts the materials of a built-in palette into the channels that the manual promises for its splat map.
// The last has snow if there is any, and sand then counts as soil.
func groupInFour(materials []string) (names []string, groupOf []int) {
	const rock, grass, soil, last = 0, 1, 2, 3
	names = []string{"rock", "grass", "soil", "sand"}
	sand := last
	if slices.Contains(materials, "snow") {
		names[last] = "snow"
		sand = soil
	}
	for _, name := range materials {
		group := soil
		switch name {
		case "rock":
			group = rock
		case "grass", "forest", "scrub":
			group = grass
		case "silt", "beach", "bed":
			group = sand
		case "snow", "ice":
			group = last
		}
		groupOf = append(groupOf, group)
	}
	return names, groupOf
}

// meaningOfAll describes the separate weights.
func (l weightLayout) meaningOfAll() string {
	if len(l.names) == 1 {
		return "the weight of " + l.names[0] + ", which is 255 everywhere"
	}
	return "the weights of " + joinWords(l.names, "and") + ", which add up to 255"
}

// meaningOf says which material is in which channel of a splat map.
func (l weightLayout) meaningOf(picture weightPicture) string {
	are := func(channels []string) string {
		if len(channels) == 1 {
			return channels[0] + " is "
		}
		return joinWords(channels, "and") + " are "
	}
	names := l.names[picture.first:picture.end]
	parts := []string{are(channelNames[:len(names)]) + joinWords(names, "and")}
	if unused := channelNames[len(names):]; len(unused) > 0 {
		parts = append(parts, are(unused)+"0")
	}
	switch {
	case len(l.pictures) > 1:
		parts = append(parts, fmt.Sprintf("the %d splat maps add up to 255", len(l.pictures)))
	case len(parts) > 1:
		parts = append(parts, "they add up to 255")
	default:
		parts[0] += ", and add up to 255"
	}
	return strings.Join(parts, "; ")
}
