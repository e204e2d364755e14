package recipes

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/geojson"
	"github.com/gully/gully/internal/limits"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// level is 4000 m wide and 2000 m long.
var level = testbed.Must(With(Bare(), SizeKey, "64", AspectKey, "2", WidthKey, "4000"))

const (
	spot    = `"Point", "coordinates": [1000, 900]`
	stretch = `"LineString", "coordinates": [[100, 200], [900, 300]]`
	field   = `"Polygon", "coordinates": [[[100, 100], [500, 100], [500, 400], [100, 100]]]`
)

func feature(properties, geometry string) string {
	return fmt.Sprintf(`{"type": "Feature", "properties": {%s}, "geometry": {"type": %s}}`, properties, geometry)
}

func collection(members string, features ...string) string {
	return fmt.Sprintf(`{"type": "FeatureCollection", %s"features": [%s]}`, members, strings.Join(features, ",\n"))
}

func crs(name string) string {
	return fmt.Sprintf(`"crs": {"type": "name", "properties": {"name": %q}}, `, name)
}

func pointAt(x, y float64) string { return fmt.Sprintf(`"Point", "coordinates": [%v, %v]`, x, y) }

func fileWith(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "plan.geojson")
	testbed.Must(0, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// imported returns the recipe, and the remarks or the error as one text.
func imported(t testing.TB, recipe *sim.Recipe, source *sim.Heightmap, text string) (_ *sim.Recipe, said string) {
	with, _, remarks, err := WithGeoJSON(recipe, fileWith(t, text), source)
	if err != nil {
		return nil, err.Error()
	}
	return with, strings.Join(remarks, "\n")
}

func TestGeoJSONIsReadHoweverItWasSaved(t *testing.T) {
	peak := feature(`"name": "massif", "kind": "peak", "height": 1400`, spot)
	want, _, _ := level.AddObject("peak", "massif", []sim.Point{{East: 1000, South: 900}}, "height", "1400")
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, text := range []string{
		peak, collection("", peak), "[" + peak + "]", "\x1e" + peak + "\r\n", "\ufeff" + peak, testbed.Must(utf16.String(peak)),
		strings.ToUpper(collection("", peak)),
		collection(`"name": "plan", "bbox": [0, 0, 1, 1], `+crs("urn:ogc:def:crs:OGC:1.3:CRS84"), peak),
		collection(`"crs": null, `, peak, "null"),
		feature(`"Name": " Massif", "KIND": "Peak ", "Height": " 1400.0", "fid": 1, "id": "a", "fill": "#555", "width": null, "rotation": ""`, spot),
		feature(`"name": "massif", "kind": "peak", "enabled": 1`, `"MultiPoint", "coordinates": [[1000.0, 9e2, 1400, 7]]`),
		feature(`"name": "massif", "height": 1400`, `"Point", "coordinates": ["1000", "900", 0]`),
		feature(`"name": "massif", "height": 1400`, `"GeometryCollection", "geometries": [{"type": `+spot+`}]`),
	} {
		if got, said := imported(t, level, nil, text); got == nil || !got.Equal(want) || strings.Contains(said, "ignored") {
			t.Errorf("%s gives another recipe: %s", text, said)
		}
	}
}

func TestFeaturesBecomeObjects(t *testing.T) {
	for _, c := range []struct {
		text, remark string
		pairs        []string
	}{
		{feature(`"kind": "lake", "level_m": 90, "y_axis": "south"`, field), "", []string{"lake.height", "90", "lake.points", "[[100, 100], [500, 100], [500, 400]]"}},
		{feature(`"kind": "road", "Max Grade": "0.08"`, stretch), "", []string{"road.max_grade", "0.08"}},
		{feature(`"kind": "pad"`, `"LineString", "coordinates": [[0, 0, 7], [90, 0, 7], [90, 90, 7], [0, 0, 7]]`), "", []string{"pad.height", "7"}},
		{feature(`"kind": "pad"`, `"Polygon", "coordinates": [[[0, 0, 7], [90, 0, 8], [90, 90, 7]]]`), "not level", []string{"pad.height", "auto"}},
		{feature(`"kind": "ridge"`, `"LineString", "coordinates": [[0, 0, 700], [900, 0, 0]]`), "", []string{"ridge.points", "[[0, 0, 700], [900, 0, 0]]"}},
		{feature(`"kind": "ridge", "height": 5`, `"LineString", "coordinates": [[0, 0, 700], [900, 0, 0]]`), "", []string{"ridge.points", "[[0, 0, 700], [900, 0]]"}},
		{feature(`"kind": "road"`, `"LineString", "coordinates": [[0, 0, 0], [900, 0, 0]]`), "", []string{"road.points", "[[0, 0], [900, 0]]"}},
		{feature(`"kind": "river"`, `"LineString", "coordinates": [[0, 0, 70], [900, 0, 9]]`), "", []string{"river.points", "[[0, 0], [900, 0]]"}},
		{feature(`"kind": "river", "name": "a"`, `"MultiLineString", "coordinates": [[[0, 0], [9, 9]], [], [[50, 0], [90, 90]]]`), `"a" to a2`, []string{"a2.points", "[[50, 0], [90, 90]]"}},
		{feature(`"kind": "lake"`, `"MultiPolygon", "coordinates": [[[[0, 0], [900, 0], [0, 900]], [[9, 9], [90, 9], [9, 90]]]]`), "filled the holes of feature 1", []string{"lake.points", "[[0, 0], [900, 0], [0, 900]]"}},
		{feature(`"preset": "canyon", "scales": {"keep": 0.25}, "kind": "region"`, field), "", []string{"region.preset", "canyon", "region.scales.keep", "0.25"}},

		{feature(`"meander": 1`, stretch), "for a river", []string{"river.meander", "1"}},
		{feature(`"depth": 4`, field), "for a lake", []string{"lake.depth", "4"}},
		{feature(`"preset": "hills"`, spot), "for a stamp", []string{"stamp.preset", "hills"}},
		{collection(`"name": "new_roads", `, feature(`"name": "Ridge Way"`, stretch)), "for a road", []string{"ridge_way.max_grade", "0.12"}},

		{feature(`"kind": "peak", "heigth": 5, "widht": 3`, spot), `"heigth" \(is it meant for height\?\) and "widht"`, []string{"peak.height", "auto"}},
		{feature(`"kind": "road", "grade": 1, "depth": 0`, stretch), `(?s)a road's depth.*meant for max_grade`, nil},
		{feature(`"name": "Col d'Ise\u0301ran!"`, spot), "to col_d_iséran", []string{"col_d_iséran.enabled", "true"}},
		{feature(`"name": "water"`, spot), `"water" to water2`, []string{"water2.enabled", "true"}},
		{feature(`"name": "rainfall", "height": 3`, spot), "", []string{"rainfall.height", "3"}},
		{feature(`"name": "`+strings.Repeat("a", 50)+`"`, spot), "renamed", []string{strings.Repeat("a", 40) + ".enabled", "true"}},
		{feature(`"height": 1`, spot) + feature(`"name": "peak", "height": 2`, spot), "", []string{"peak2.height", "1", "peak.height", "2"}},
		{collection("", feature(`"kind": "coast"`, stretch), `{"type": "Feature", "geometry": null}`, feature("", spot)), "(?s)feature 1, as a coast.*feature 2, with no geometry", nil},
		{feature("", spot) + feature(`"name": "far"`, pointAt(9000, 9000)), `added feature 2 \("far"\) off the map`, []string{"far.points", "[[9000, 9000]]"}},
	} {
		got, said := imported(t, level, nil, c.text)
		if got == nil || !regexp.MustCompile(c.remark).MatchString(said) {
			t.Errorf("%s: %s", c.text, said)
			continue
		}
		for pair := range slices.Chunk(c.pairs, 2) {
			if got.Get(pair[0]) != pair[1] {
				t.Errorf("%s: %s is %q", c.text, pair[0], got.Get(pair[0]))
			}
		}
	}
}

func TestBadGeoJSONNamesTheCause(t *testing.T) {
	peak := feature("", spot)
	for text, want := range map[string]string{
		"":                                    "empty",
		peak[:40]:                             "cut off",
		"{\n'type': 1}":                       "line 2 is not valid JSON",
		`{"type": "Topology"}`:                "ogr2ogr -f GeoJSON",
		`{"features": 3}`:                     "features cannot be a JSON number",
		collection(""):                        "no points, lines or polygons",
		peak + feature("", stretch):           "feature 2: it has no kind; .* ridge, road or river",
		feature(`"kind": "hill"`, spot):       `no kind of object "hill"`,
		feature(`"kind": "road"`, spot):       "it is a point, and so cannot be a road",
		feature(`"height": "tall"`, spot):     `feature 1: height: "tall"`,
		feature(`"y_axis": "up"`, spot):       "north or south",
		feature(`"file": "../secret"`, spot):  "not named like a heightmap",
		feature("", `"Circle"`):               `no geometry "Circle"`,
		feature("", pointAt(1e300, 0)):        "not those of a Point",
		feature("", pointAt(600000, 5200000)): "far off the map, which is 4000 by 2000 m and has no georeference",
		feature("", pointAt(8.6631, 46.9)):    "look like longitude and latitude, and the map has no georeference",

		feature("", `"Polygon", "coordinates": [[1, 2], [3, 4]]`):                                                                  "not those of a Polygon",
		peak + feature(`"kind": "pad", "name": "bow"`, `"Polygon", "coordinates": [[[0, 0], [90, 90], [90, 0], [0, 90], [0, 0]]]`): `feature 2 \("bow"\): its outline crosses itself`,
		strings.Repeat(peak, limits.Objects+1):                                                                                     "past 2000 objects",
		strings.Repeat("[", 2_000_000):                                                                                             "more than 1000000 positions",
	} {
		if got, said := imported(t, level, nil, text); got != nil || !regexp.MustCompile("plan.geojson: .*"+want).MatchString(said) {
			t.Errorf("%.200s: %s", text, said)
		}
	}
}

// placedAt is a source of 64x32 cells, 4000 m wide unless it is in degrees.
func placedAt(west, north float64, code uint16) *sim.Heightmap {
	p := geo.Place{West: west, North: north, CellX: 62.5, CellY: 62.5, Metres: 1}
	if code == geo.WGS84 {
		p = geo.Place{West: west, North: north, CellX: 0.001, CellY: 0.001, Degrees: true}
	}
	if code != 0 {
		p.Keys = geo.EPSGKeys(code, p.Degrees)
	}
	return &sim.Heightmap{Width: 64, Height: 32, Values: make([]float32, 64*32), CellSize: 62.5, Georeference: geo.Georeference(&p)}
}

func TestCoordinatesAreToldApart(t *testing.T) {
	utm, degrees, local := placedAt(500000, 5200000, 32632), placedAt(8, 47, geo.WGS84), placedAt(0, 2000, 0)
	withSource := testbed.Must(With(Bare(), HighKey, "100"))
	cropped := testbed.Must(With(withSource, AspectKey, "1", "terrain.fit", "crop"))
	for i, c := range []struct {
		recipe              *sim.Recipe
		source              *sim.Heightmap
		members, properties string
		x, y                float64
		want                string // the points, or else the error
	}{
		{level, nil, "", "", 1000, 500, "[[1000, 500]]"},
		{level, nil, "", "", 1000, -500, "[[1000, 500]]"},
		{level, nil, "", `"y_axis": "south"`, 1000, -500, "[[1000, -500]]"},
		{level, nil, "", `"y_axis": "south"`, 1.5, 2.5, "[[1.5, 2.5]]"},
		{level, nil, "", `"y_axis": "North"`, 1000, 500, "[[1000, 1500]]"},
		{level, nil, "", `"width_m": 900`, 1000, 500, "[[1000, 1500]]"},
		{level, nil, crs("EPSG:3857"), "", 1000, 500, "[[1000, 1500]]"},
		{level, nil, crs(`ENGCRS["Local"]`), "", 1000, 500, "[[1000, 1500]]"},
		{level, nil, "", "", 4100, 500, "[[4100, 500]]"},
		{withSource, local, "", "", 1000, 500, "[[1000, 500]]"},
		{withSource, local, "", `"y_axis": "north"`, 1000, 500, "[[1000, 1500]]"},
		{withSource, utm, "", "", 1000, 500, "[[1000, 500]]"},
		{withSource, utm, "", "", 501000, 5199500, "[[1000, 500]]"},
		{withSource, utm, crs("urn:ogc:def:crs:EPSG::32632"), "", 501000, 5199500, "[[1000, 500]]"},
		{withSource, utm, crs("urn:ogc:def:crs:OGC:1.3:CRS84"), "", 501000, 5199500, "[[1000, 500]]"},
		{cropped, utm, "", "", 501500, 5199500, "[[500, 500]]"},
		{testbed.Must(withSource.With(WidthKey, "8000")), utm, "", "", 501000, 5199500, "[[2000, 1000]]"},
		{withSource, degrees, "", "", 8.016, 46.992, "[[1000, 500]]"},
		{withSource, degrees, "", "", 1000, 500, "[[1000, 500]]"},
		{withSource, utm, crs("EPSG:32633"), "", 501000, 5199500, "EPSG:32633, is not the source's, EPSG:32632"},
		{withSource, utm, "", "", 701000, 5199500, "far off the map, which is 4000 by 2000 m and lies at x 500000 to 504000"},
		{withSource, degrees, "", "", 46.992, 8.016, "check that longitude comes first"},
		{withSource, placedAt(2600000, 1200000, 2056), "", "", 7.44, 46.95, "cannot turn into the source's coordinate system, EPSG:2056"},
	} {
		got, said := imported(t, c.recipe, c.source, collection(c.members, feature(c.properties, pointAt(c.x, c.y))))
		if got != nil {
			said = got.Get("peak.points")
		}
		if !strings.Contains(said, c.want) {
			t.Errorf("case %d gives %s, want %s", i, said, c.want)
		}
	}
}

// GDAL projects the features, so its series are the independent check of ours.
func TestWhatOgr2ogrWritesComesBack(t *testing.T) {
	if _, err := exec.LookPath("ogr2ogr"); err != nil {
		testbed.Lacks(t, "GDAL", err)
	}
	for _, c := range []struct {
		west, north float64
		code        uint16
		format      string
	}{{780000, 5200000, 32632, "GeoJSON"}, {250000, 6100000, 32719, "GeoJSONSeq"}, {-9000000, 4000000, 3857, "GeoJSON"}} {
		line := fmt.Sprintf(`"LineString", "coordinates": [[%v, %v], [%v, %v]]`, c.west+100, c.north-200, c.west+3900, c.north-1800)
		from := fileWith(t, collection(crs(fmt.Sprint("EPSG:", c.code)), feature(`"kind": "road", "width": 12`, line)))
		to := filepath.Join(t.TempDir(), "degrees.geojson")
		out, err := exec.Command("ogr2ogr", "-f", c.format, "-t_srs", "EPSG:4326", "-dim", "XYZ", "-nlt", "PROMOTE_TO_MULTI",
			"-lco", "COORDINATE_PRECISION=10", to, from).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		got, _, _, err := WithGeoJSON(testbed.Must(Bare().With(HighKey, "100")), to, placedAt(c.west, c.north, c.code))
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range []sim.Point{{East: 100, South: 200}, {East: 3900, South: 1800}} {
			p := got.Objects()[0].Points[i]
			if math.Hypot(p.East-want.East, p.South-want.South) > 0.002 || p.HasHeight || got.Get("road.width") != "12" {
				t.Errorf("EPSG:%d: point %d is %+v", c.code, i, p)
			}
		}
	}
}

// wave is a line of that many points from west to east.
func wave(points int, amplitude, waves float64) string {
	var positions []string
	for i := range points {
		share := float64(i) / float64(points-1)
		positions = append(positions, fmt.Sprintf("[%v, %v]", 4000*share, 1000+amplitude*math.Sin(2*math.Pi*waves*share)))
	}
	return feature(`"kind": "road"`, `"LineString", "coordinates": [`+strings.Join(positions, ",")+"]")
}

func TestOnlyLinesPastALimitAreThinned(t *testing.T) {
	if got, said := imported(t, level, nil, wave(limits.ObjectPoints, 300, 5)); len(got.Objects()[0].Points) != limits.ObjectPoints {
		t.Errorf("a line within the limit has changed: %s", said)
	}
	for _, c := range []struct{ lines, points int }{{1, 20000}, {30, 4000}} {
		got, said := imported(t, level, nil, strings.Repeat(wave(c.points, 300, 5), c.lines))
		if got == nil || !strings.Contains(said, "left points out") {
			t.Fatal(said)
		}
		path := got.Path("road")
		for _, p := range path {
			if off := math.Abs(p.South - 1000 - 300*math.Sin(2*math.Pi*5*p.East/4000)); off > 4000.0/4096 {
				t.Fatalf("the road is %g m off at %g m", off, p.East)
			}
		}
		if path[0].East != 0 || path[len(path)-1].East != 4000 {
			t.Error("the road has lost an end")
		}
	}
	if got, said := imported(t, level, nil, wave(9000, 50, 3000)); got != nil || !strings.Contains(said, "9000 points, the limit is 4096") {
		t.Errorf("a zigzag gives %s", said)
	}
}

func TestAnyNamesBecomeObjectsOfTheirOwn(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"", "peak", "peak2", "Peak", "terrain", "source", "none", "flow", "cycle", "a.b", "İ", "--", strings.Repeat("雪", 41)})
	rapid.Check(t, func(rt *rapid.T) {
		var text strings.Builder
		names := rapid.SliceOfN(rapid.OneOf(awkward, rapid.String()), 1, 6).Draw(rt, "names")
		for i, name := range names {
			text.WriteString(feature(fmt.Sprintf(`"height": %d, "name": %s`, i, testbed.Must(json.Marshal(name))), spot))
		}
		got, added, _, err := WithGeoJSON(level, fileWith(t, text.String()), nil)
		if err != nil {
			rt.Fatal(err)
		}
		for i := range names {
			if got.Get(added[i]+".height") != fmt.Sprint(i) {
				rt.Fatalf("%q is not feature %d", added[i], i+1)
			}
		}
	})
}

// Whatever is taken in can be saved and read back.
func FuzzGeoJSON(f *testing.F) {
	f.Add(collection(crs("EPSG:32632"), feature(`"kind": "lake", "level_m": "90"`, field), feature(`"name": "a b", "preset": "hills"`, spot)))
	f.Add(feature(`"max_grade": 0.1, "y_axis": "north"`, stretch) + "\n" + feature(`"enabled": 0`, `"MultiPoint", "coordinates": [[9.01, 46.95, 30]]`))
	f.Add(`[{"type": "GeometryCollection", "geometries": [{"type": ` + spot + `}]}]`)
	source := placedAt(500000, 5200000, 32632)
	recipe := testbed.Must(Bare().With(HighKey, "100"))
	f.Fuzz(func(t *testing.T, text string) {
		file, err := geojson.Parse([]byte(text))
		if err != nil {
			return
		}
		for _, on := range []*sim.Heightmap{nil, source} {
			got, added, _, err := (&GeoJSON{"plan.geojson", file}).AddTo(recipe, on)
			if err != nil {
				continue
			}
			again, err := sim.ParseRecipe(got.TOML())
			if err != nil || !slices.Equal(again.TOML(), got.TOML()) || !slices.Equal(LayoutNames(again), added) {
				t.Fatalf("%v, with %q:\n%s", err, added, got.TOML())
			}
		}
	})
}

func BenchmarkTheMostFeatures(b *testing.B) {
	path := fileWith(b, strings.Repeat(strings.Replace(wave(50, 300, 1), `"road"`, `"road", "width": 9, "max_grade": 0.1`, 1), limits.Objects))
	for b.Loop() {
		_, _, _, err := WithGeoJSON(level, path, nil)
		testbed.Must(0, err)
	}
}
