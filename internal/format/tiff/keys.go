package tiff

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gully/gully/internal/format/geo"
)

const (
	keyModel             = 1024
	keyRasterType        = 1025
	keyCitation          = 1026
	keyGeographic        = 2048
	keyAngularUnit       = 2054
	keyAngularSize       = 2055 // in radians
	keySemiMajorAxis     = 2057
	keyProjected         = 3072
	keyProjectedCitation = 3073
	keyProjection        = 3074
	keyMethod            = 3075
	keyLinearUnit        = 3076
	keyLinearSize        = 3077 // in metres
	keyVertical          = 4096
	keyVerticalCitation  = 4097
	keyVerticalUnit      = 4099
)

const (
	modelProjected  = 1
	modelGeographic = 2
	pixelIsArea     = 1
	pixelIsPoint    = 2
	userDefined     = 32767
)

// codeKeys are those that hold a code, and so must be stored as a short.
var codeKeys = []uint16{
	keyModel, keyRasterType, keyGeographic, 2050, 2051, 2052, keyAngularUnit, 2056, 2060,
	keyProjected, keyProjection, keyMethod, keyLinearUnit, keyVertical, 4098, keyVerticalUnit,
}

type geoKeys struct {
	revision uint16 // the minor one: GDAL ignores the vertical system in 0
	numbers  map[uint16][]float64
	texts    map[uint16]string
}

func keysOf(d directory) geoKeys {
	return parseKeys(d.numbers(tagKeys), d.numbers(tagKeyDoubles), d.text(tagKeyText))
}

func keysOfPlace(place geo.Place) geoKeys {
	table := make([]float64, len(place.Keys))
	for i, short := range place.Keys {
		table[i] = float64(short)
	}
	return parseKeys(table, place.Doubles, place.Text)
}

func parseKeys(table, doubles []float64, text string) geoKeys {
	const maxKeys, maxNumbers, maxText = 128, 16, 4096 // so that all fits the shorts that index it
	k := geoKeys{numbers: map[uint16][]float64{}, texts: map[uint16]string{}}
	if len(table) < 4 {
		return k
	}
	k.revision = toShort(table[2])
	for i := 1; i <= min(int(toShort(table[3])), len(table)/4-1, maxKeys); i++ {
		entry := table[4*i:]
		key := toShort(entry[0])
		count := int(toShort(entry[2]))
		at := int(toShort(entry[3]))
		var values []float64
		switch entry[1] {
		case 0:
			values = entry[3:4]
		case tagKeys:
			values = table[min(at, len(table)):min(at+count, len(table))]
		case tagKeyDoubles:
			values = doubles[min(at, len(doubles)):min(at+count, len(doubles))]
		case tagKeyText:
			words := strings.TrimRight(text[min(at, len(text)):min(at+count, at+maxText, len(text))], "|\x00")
			if number, err := parseNumber(words); err == nil && slices.Contains(codeKeys, key) {
				values = []float64{number}
			} else if len(k.texts) < math.MaxUint16/maxText/4 || len(words) < maxText/16 {
				// A Place travels as JSON, which would change the length of anything but UTF-8.
				k.texts[key] = strings.ToValidUTF8(strings.ReplaceAll(words, "\x00", " "), "?")
			}
		}
		if key != 0 && len(values) > 0 && len(values) <= maxNumbers && allFinite(values...) {
			k.numbers[key] = values
		}
	}
	// Web Mercator's unofficial codes do not fit a short.
	unofficial := []float64{900913, 900913 & 0xffff, 102100, 102100 & 0xffff, 102113, 102113 & 0xffff}
	if slices.Contains(unofficial, k.number(keyProjected)) {
		k.set(keyProjected, webMercator)
	}
	return k
}

func toShort(number float64) uint16 {
	if number >= 0 && number <= math.MaxUint16 {
		return uint16(number)
	}
	return userDefined
}

func allFinite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) })
}

// number is 0 for a key that is absent.
func (k geoKeys) number(key uint16) float64 {
	if values := k.numbers[key]; values != nil {
		return values[0]
	}
	return 0
}

func (k geoKeys) code(key uint16) int { return int(toShort(k.number(key))) }

func (k geoKeys) set(key uint16, code int) { k.numbers[key] = []float64{float64(code)} }

// store puts the keys in a place, each with the type that it should have had.
func (k geoKeys) store(place *geo.Place) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(k.numbers)), maps.Keys(k.texts))
	slices.Sort(keys)
	keys = slices.Compact(keys)
	place.Keys = []uint16{1, 1, k.revision, uint16(len(keys))}
	place.Doubles = nil
	place.Text = ""
	for _, key := range keys {
		switch values := k.numbers[key]; {
		case values == nil:
			place.Keys = append(place.Keys, key, tagKeyText, uint16(len(k.texts[key])+1), uint16(len(place.Text)))
			place.Text += k.texts[key] + "|"
		case slices.Contains(codeKeys, key) || key > 5120 && len(values) == 1 && values[0] == float64(k.code(key)):
			place.Keys = append(place.Keys, key, 0, 1, uint16(k.code(key)))
		default:
			place.Keys = append(place.Keys, key, tagKeyDoubles, uint16(len(values)), uint16(len(place.Doubles)))
			place.Doubles = append(place.Doubles, values...)
		}
	}
}

// model tells a projected system from a geographic one, by the other keys if keyModel is missing.
// It is 0 for a local or unknown system.
func (k geoKeys) model() int {
	switch model := k.code(keyModel); {
	case model == modelProjected || model == modelGeographic:
		return model
	case k.code(keyProjected) != 0 || k.code(keyMethod) != 0 || strings.Contains(k.citation(), "PROJCS["):
		return modelProjected
	case k.code(keyGeographic) != 0:
		return modelGeographic
	}
	return 0
}

// citation is where ESRI's programs describe a system that the keys cannot.
func (k geoKeys) citation() string { return k.texts[keyCitation] + k.texts[keyProjectedCitation] }
