package project

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func check(err error) { testbed.Must(0, err) }

func newEngine(t testing.TB) *sim.Engine {
	engine := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu"}))
	t.Cleanup(engine.Close)
	return engine
}

// ridge has 16-bit levels.
func ridge(width, height int) *sim.Heightmap {
	m := &sim.Heightmap{Width: width, Height: height, FullScale: 65535}
	for y := range height {
		for x := range width {
			m.Values = append(m.Values, float32(200000*x*(width-x)/(width*width)+9000*y/height+(7*x+13*y*y)%23))
		}
	}
	return m
}

// sample has two takes and a bookmark on one source and mask, whose files do not exist.
func sample(t testing.TB) *Project {
	recipe := testbed.Must(sim.ParseRecipe([]byte(`source.file = "/gone/ridge.png"
		lock_mask.file = "/gone/road.png"
		terrain = {size = 24, cell = 30, height_min = 0, height_max = 400}
		stage = [{process = "rainfall", drops = 400}, {process = "thermal", angle = 25, iterations = 10}]`)))
	engine, ctx := newEngine(t), context.Background()
	testbed.Must(0, engine.Start(recipe, ridge(48, 32), sim.Mask{Name: "lock", Image: &sim.Heightmap{Width: 3, Height: 1, Values: []float32{0, 0, 1}}}))
	take := func(name string) Take {
		return Take{Name: name, Checkpoint: engine.Moment(), Size: "auto", Preview: 256, Base: recipe}
	}
	check(engine.Advance(ctx, 0.3))
	bookmark := Bookmark{take("Früh"), testbed.Must(engine.Snapshot())}
	check(engine.Advance(ctx, 1))
	first := take("Take 1")
	check(engine.Restore(ctx, bookmark.Checkpoint))
	check(engine.Set("thermal.angle", "12"))
	check(engine.Paint(sim.Stroke{Tool: "raise", Radius: 0.2, Strength: 0.5, Falloff: 1, Dabs: []sim.Dab{{East: 0.3, South: 0.4}}}))
	check(engine.Advance(ctx, 1))
	view := render.DefaultView()
	view.TopDown, view.East, view.South, view.Low, view.High, view.Overlay = true, 0.1, 0.2, -3, 400, "lock"
	return &Project{
		Takes: []Take{first, take("Take 2")}, Current: 1, Bookmarks: []Bookmark{bookmark},
		Built: true, Terrain: testbed.Must(engine.Snapshot(sim.Layers()...)), Exact: true, Backend: "cpu", View: &view,
	}
}

func written(t testing.TB, p *Project) (path string, data []byte) {
	path = filepath.Join(t.TempDir(), "a.gully")
	check(Write(path, p))
	return path, testbed.Must(os.ReadFile(path))
}

func sameTerrain(a, b *sim.Snapshot) bool {
	return reflect.DeepEqual(a.Heightmap(), b.Heightmap()) &&
		!slices.ContainsFunc(sim.Layers(), func(name string) bool { return !reflect.DeepEqual(a.Layer(name), b.Layer(name)) })
}

func TestAProjectOfVersion1KeepsItsGuessedHeights(t *testing.T) {
	source := ridge(48, 32)
	for i, level := range source.Values {
		source.Values[i] = 32268 + level/60
	}
	engine, recipe := newEngine(t), testbed.Must(sim.ParseRecipe([]byte(`stage = [{process = "thermal"}]`)))
	testbed.Must(0, engine.Start(recipe, source))
	take := Take{Name: "Take 1", Checkpoint: engine.Moment(), Size: "auto", Preview: 256, Base: recipe}
	data := encode(&Project{Takes: []Take{take}, Terrain: testbed.Must(engine.Snapshot()), Backend: "cpu"})
	for version, isBlackAtZero := range map[string]bool{"1": true, "2": false} {
		p := testbed.Must(parse(edited(data, "gully.json", `"version": \d+`, `"version": `+version)))
		check(engine.Restore(t.Context(), p.Takes[0].Checkpoint))
		if black := engine.Values()["terrain.height_min"]; (black == 0) != isBlackAtZero {
			t.Errorf("in version %s black is %g m", version, black)
		}
	}
}

func TestAProjectComesBackWholeAndReplays(t *testing.T) {
	want := sample(t)
	path, data := written(t, want)
	got := testbed.Must(Read(path))
	if got.Current != 1 || !got.Built || !got.Exact || got.Backend != "cpu" || *got.View != *want.View || len(got.Takes) != 2 {
		t.Fatalf("it came back as %+v", got)
	}
	wanted := []Take{want.Takes[0], want.Takes[1], want.Bookmarks[0].Take}
	for i, take := range append(got.Takes, got.Bookmarks[0].Take) {
		w, first := wanted[i], got.Takes[0].Checkpoint
		if take.Name != w.Name || take.Size != w.Size || take.Preview != w.Preview || !bytes.Equal(take.Base.TOML(), w.Base.TOML()) ||
			!bytes.Equal(take.Checkpoint.Log(), w.Checkpoint.Log()) || !reflect.DeepEqual(take.Checkpoint.Source(), w.Checkpoint.Source()) || !reflect.DeepEqual(take.Checkpoint.Masks(), w.Checkpoint.Masks()) {
			t.Errorf("%s came back as %+v", w.Name, take)
		}
		if take.Checkpoint.Source() != first.Source() || take.Checkpoint.Masks()[0] != first.Masks()[0] {
			t.Errorf("%s has its own copy of the source or the mask", w.Name)
		}
	}
	engine := newEngine(t)
	check(engine.Restore(t.Context(), got.Takes[1].Checkpoint))
	if !sameTerrain(got.Terrain, want.Terrain) || !sameTerrain(got.Bookmarks[0].Terrain, want.Bookmarks[0].Terrain) ||
		!sameTerrain(testbed.Must(engine.Snapshot(sim.Layers()...)), want.Terrain) {
		t.Error("a terrain has changed")
	}
	for name, p := range map[string]*Project{"a second write": want, "what was read": got, "the same work done again": sample(t)} {
		if _, again := written(t, p); !bytes.Equal(again, data) {
			t.Errorf("%s gives other bytes", name)
		}
	}
}

func TestAnUnfitViewOrTerrainDoesNotStopASave(t *testing.T) {
	engine := newEngine(t)
	testbed.Must(0, engine.Start(testbed.Must(sim.DefaultRecipe().With("terrain.size", "16")), nil))
	unfit := testbed.Must(engine.Snapshot())
	unfit.Heightmap().Values[5] = float32(math.NaN())
	path, _ := written(t, &Project{Takes: []Take{{Checkpoint: engine.Moment(), Size: "64", Preview: 16}}, Terrain: unfit, View: &render.View{Zoom: math.NaN()}})
	if p := testbed.Must(Read(path)); p.Terrain != nil || p.View != nil || p.Takes[0].Base == nil || p.Takes[0].Checkpoint.Source() != nil {
		t.Errorf("it came back as %+v", p)
	}
}

func TestAnyGridKeepsItsBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.SampledFrom([]int{1, 2, 17, 256, 777}).Draw(t, "width"), rapid.SampledFrom([]int{1, 3, 256, 400}).Draw(t, "height")
		bits := rapid.SliceOfN(rapid.Uint32(), 1, 41).Draw(t, "bits")
		values := make([]float32, width*height)
		for i := range values {
			values[i] = math.Float32frombits(bits[i%len(bits)] + uint32(i/1000))
		}
		var stored bytes.Buffer
		check(encodeGrid(&stored, values, width))
		got := testbed.Must(decodeGrid(&stored, width, height))
		if !slices.EqualFunc(got, values, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }) || cap(got) != len(values) {
			t.Fatal("the values have changed")
		}
	})
}

func TestAGridIsStoredAsTheManualSays(t *testing.T) {
	// 1, 2, 2 and 1 are 3f800000, 40000000, 40000000 and 3f800000, so the differences are 3f800000, 800000, 800000 and -1000000.
	var stored bytes.Buffer
	check(encodeGrid(&stored, []float32{1, 2, 2, 1}, 2))
	if got := fmt.Sprintf("%x", stored.Bytes()); got != "80808080"+"80808080"+"00000080"+"c081817f" {
		t.Errorf("the bytes are %s", got)
	}
}

func TestASourceIsStoredAndCompressedOnce(t *testing.T) {
	engine, p := newEngine(t), &Project{}
	source, recipe := ridge(300, 300), testbed.Must(sim.DefaultRecipe().With("terrain.size", "16"))
	for _, image := range []*sim.Heightmap{source, source, ridge(300, 300)} {
		testbed.Must(0, engine.Start(recipe, image))
		p.Takes = append(p.Takes, Take{Checkpoint: engine.Moment(), Size: "auto", Preview: 16})
	}
	first := testbed.Must(buildArchive(p))
	grids := slices.DeleteFunc(slices.Clone(first.names), func(name string) bool { return !strings.HasPrefix(name, "grids/") })
	if len(grids) != 1 || len(first.entries[grids[0]].data) > 300*300 {
		t.Fatalf("the grids are %v, with %d bytes in the first", grids, len(first.entries[grids[0]].data))
	}
	if second := testbed.Must(buildArchive(p)); second.entries[grids[0]] != first.entries[grids[0]] {
		t.Error("it was compressed again")
	}
	check(first.write(io.Discard))
}

func TestWritingHoldsNoTerrainInMemory(t *testing.T) {
	p := sample(t)
	written(t, p)
	values := weak.Make(&p.Terrain.Heightmap().Values[0])
	runtime.GC()
	if values.Value() != nil {
		t.Error("the terrain outlives its project")
	}
}

func TestWriteRefusesWhatReadWould(t *testing.T) {
	path, data := written(t, sample(t))
	for want, spoil := range map[string]func(p *Project){
		"take 2 of 0":     func(p *Project) { p.Takes = nil },
		"take 0 of 2":     func(p *Project) { p.Current = -1 },
		"has no run":      func(p *Project) { p.Bookmarks[0].Checkpoint = nil },
		"preview of 0":    func(p *Project) { p.Takes[0].Preview = 0 },
		"output size":     func(p *Project) { p.Takes[0].Size = "vast" },
		"10000 takes":     func(p *Project) { p.Takes = slices.Repeat(p.Takes, 5000) },
		"16 MiB of names": func(p *Project) { p.Takes[0].Name = strings.Repeat("a", 16<<20) },
	} {
		p := sample(t)
		spoil(p)
		if err := Write(path, p); err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(testbed.Must(os.ReadFile(path)), data) {
			t.Errorf("the error is %.200v, want %s and the old file", err, want)
		}
	}
}
