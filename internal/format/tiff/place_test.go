package tiff

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/raster"
)

func matrix(x, xByColumn, xByRow, y, yByColumn, yByRow float64) tags {
	return tags{tagPixelScale: nil, tagTiePoints: nil, tagMatrix: []float64{xByColumn, xByRow, 0, x, yByColumn, yByRow, 0, y, 0, 0, 0, 0, 0, 0, 0, 1}}
}

func TestPlaces(t *testing.T) {
	utm := func(more tags) tags { return placed(more, keyProjected, 32611) }
	at := func(x, y, cell float64) tags {
		return tags{tagPixelScale: []float64{cell, cell, 0}, tagTiePoints: []float64{0, 0, 0, x, y, 0}}
	}
	sixty := geo.EarthRadius*math.Asinh(math.Tan(math.Pi/3)) + 10 // where the ground is half the map
	esri := `ESRI PE String = PROJCS["x",GEOGCS["y",UNIT["Degree",0.017]],PROJECTION["z"],UNIT["Foot",0.3048]]|`
	for name, c := range map[string]struct {
		tags                      tags
		west, north, cell, metres float64 // no metres for degrees
		first                     float32
		remark                    string
	}{
		"inner tie point": {utm(tags{tagTiePoints: []float64{1, 2, 0, 1000, 2000, 0}}), 990, 2020, 10, 1, 1, ""},
		"points":          {placed(nil, keyRasterType, pixelIsPoint, keyProjected, 32611), 995, 2005, 10, 1, 1, ""},
		"south up":        {utm(matrix(0, 10, 0, 50, 0, 10)), 0, 70, 10, 1, 3, ""},
		"south-up points": {placed(matrix(0, 10, 0, 50, 0, 10), keyRasterType, pixelIsPoint, keyProjected, 32611), -5, 65, 10, 1, 3, ""},
		"east first":      {utm(matrix(0, -10, 1e-9, 50, 0, -10)), -20, 50, 10, 1, 2, ""},
		"negative scale":  {utm(tags{tagPixelScale: []float64{10, -10, 0}}), 1000, 2000, 10, 1, 1, "negative"},
		"orientation":     {utm(tags{tagOrientation: 4}), 1000, 2000, 10, 1, 1, "Orientation"},
		"feet by key":     {placed(nil, keyProjected, 32611, keyLinearUnit, foot), 1000, 2000, 10, 0.3048, 0.3048, "feet"},
		"feet by code":    {placed(nil, keyProjected, 6559), 1000, 2000, 10, 0.3048, 0.3048, "feet"},
		"metres between":  {placed(nil, keyProjected, 6558), 1000, 2000, 10, 1, 1, ""},
		"feet by ESRI":    {placed(tags{tagKeys: []uint16{1, 1, 0, 1, keyProjectedCitation, tagKeyText, uint16(len(esri)), 0}, tagKeyText: esri}), 1000, 2000, 10, 0.3048, 0.3048, "feet"},
		"code as double":  {placed(tags{tagKeys: []uint32{1, 1, 0, 1, keyProjected, tagKeyDoubles, 1, 0}, tagKeyDoubles: []float64{2222}}), 1000, 2000, 10, 0.3048, 0.3048, "feet"},
		"code as text":    {placed(tags{tagKeys: []uint16{1, 1, 0, 9, keyProjected, tagKeyText, 5, 0}, tagKeyText: "2222|"}), 1000, 2000, 10, 0.3048, 0.3048, "feet"},
		"unknown code":    {placed(nil, keyProjected, 15000), 1000, 2000, 10, 1, 1, "taken as metres"},
		"Web Mercator":    {placed(at(0, sixty, 10), keyProjected, webMercator), 0, sixty, 10, 0.5, 1, "Mercator"},
		"degrees":         {placed(at(7, 46, 0.5), keyModel, modelGeographic, keyGeographic, 4326), 7, 46, 0.5, 0, 1, ""},
		"unnamed degrees": {at(7, 46, 0.001), 7, 46, 0.001, 0, 1, "taken as degrees"},
		"unnamed metres":  {at(7, 46, 1), 7, 46, 1, 1, 1, "taken as metres"},
		"false degrees":   {placed(nil, keyGeographic, 4326), 1000, 2000, 10, 1, 1, "off the globe"},
	} {
		r, err := read(build(pageOf(2, 2, []uint16{1, 2, 3, 4}, c.tags)))
		if p := r.Place; err != nil || p == nil || p.West != c.west || p.North != c.north || p.CellX != c.cell || p.CellY != c.cell ||
			math.Abs(p.Metres-c.metres) > 1e-12 || p.Degrees != (c.metres == 0) || r.Values[0] != c.first || r.FullScale != 0 || !remarked(r, c.remark) {
			t.Errorf("%s: got %+v at %+v, %v", name, r, p, err)
		}
	}
	if r := mustRead(t, build(pageOf(1, 2, []uint8{1, 2}, matrix(0, 1, 0, 0, 0, 1)))); r.Place != nil || r.Values[0] != 1 {
		t.Errorf("the identity gave %+v", r)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := raster.Raster{Width: rapid.IntRange(1, 300).Draw(t, "width"), Height: rapid.IntRange(1, 200).Draw(t, "height")}
		want.Label = rapid.StringMatching(`[ -~é]{0,9}`).Draw(t, "label")
		values := append(rapid.SliceOf(rapid.Float32Range(-1e30, 1e30)).Draw(t, "values"), nan)
		for i := range want.Width * want.Height {
			want.Values = append(want.Values, values[i%len(values)])
		}
		if rapid.Bool().Draw(t, "placed") {
			want.Place = &geo.Place{
				West: rapid.Float64Range(-1e7, 1e7).Draw(t, "west"), North: 5, CellX: rapid.Float64Range(0.001, 1e4).Draw(t, "cell"), CellY: 3, Metres: 0.3048,
				Keys:    []uint16{1, 1, 0, 5, keyModel, 0, 1, 1, keyRasterType, 0, 1, 1, keyCitation, tagKeyText, 4, 0, keyLinearUnit, 0, 1, foot, 3082, tagKeyDoubles, 1, 0},
				Doubles: []float64{500}, Text: "abc|",
			}
		}
		got, err := read(written(want))
		if err != nil || !within(0, got.Values, want.Values) {
			t.Fatalf("the values differ: %v", err)
		}
		got.Values, want.Values = nil, nil
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v at %+v", got, got.Place)
		}
	})
}

func TestHeightsInFeetAreConvertedOnce(t *testing.T) {
	for _, keys := range [][]uint16{nil, {keyVertical, 6360}, {keyVertical, 5754}, {keyVertical, 5703, keyVerticalUnit, foot}} {
		first := mustRead(t, build(pageOf(1, 1, []int16{3937}, placed(nil, append([]uint16{keyProjected, 2227}, keys...)...))))
		again := mustRead(t, written(first))
		if !slices.Equal(again.Values, first.Values) || again.Place.Metres != first.Place.Metres || again.Remarks != nil {
			t.Errorf("%v: %+v became %+v", keys, first, again)
		}
	}
}
