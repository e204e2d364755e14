package project

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// goldens has, for each file in testdata, the checksums of what its takes and bookmarks replay to, and then of a build of the current take.
// Never write a file again: a new key needs a new file. A checksum changes only with a correction to the erosion.
var goldens = map[string][]string{
	"version1.gully":           {"a151ee40d993cdf6", "17d28ff7ab33233b", "df478f54a536e2b6", "0085eaba696e89a6"},
	"version1-full.gully":      {"503a7d10506ac30c", "2fa90b451b26e2b6", "b91b68522ce41f7e", "2071a7a97dcc123d", "503a7d10506ac30c"},
	"version2-debris.gully":    {"002dbd1acf4314fe", "43c3e9dbc1e4ebce"},
	"version2-ice.gully":       {"c0baf72deb27601e", "99ced196f06e6bff"},
	"version2.gully":           {"888eaac3a904455b", "9d9aab90e59f84b1"},
	"version2-layout.gully":    {"f1a1961a34ec4390", "6f668a1c43b11d8e"},
	"version2-materials.gully": {"33eb265a29b741ad", "0c5dc82111f4bf2d"},
}

// storedSums are the checksums of the heights that each file stores: the current take's, and then the bookmarks'. They never change.
var storedSums = map[string][]string{
	"version1.gully":           {"880b1b1fae0164d8"},
	"version1-full.gully":      {"49a7fda9cef73312", "ff0dab4090193b71"},
	"version2-debris.gully":    {"002dbd1acf4314fe"},
	"version2-ice.gully":       {"c0baf72deb27601e"},
	"version2.gully":           {"888eaac3a904455b"},
	"version2-layout.gully":    {"f1a1961a34ec4390"},
	"version2-materials.gully": {"33eb265a29b741ad"},
}

// outdated are the files whose stored terrain predates a correction, or is marked so.
var outdated = []string{"version1.gully", "version1-full.gully", "version2.gully"}

func golden(name string) []byte { return testbed.Must(os.ReadFile(filepath.Join("testdata", name))) }

func checksum(values []float32) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(testbed.Must(binary.Append(nil, binary.LittleEndian, values))))
}

// storedTerrains lists the takes of a project that have a terrain, with it.
func storedTerrains(p *Project) []Bookmark {
	all := append([]Bookmark{{p.Takes[p.Current], p.Terrain}}, p.Bookmarks...)
	return slices.DeleteFunc(all, func(b Bookmark) bool { return b.Terrain == nil })
}

func TestGoldenProjectsOpenWithTheirStoredTerrain(t *testing.T) {
	for name := range goldens {
		p := testbed.Must(parse(golden(name)))
		var got []string
		for _, stored := range storedTerrains(p) {
			got = append(got, checksum(stored.Terrain.Heightmap().Values))
		}
		if !slices.Equal(got, storedSums[name]) || p.Outdated != slices.Contains(outdated, name) {
			t.Errorf("%s stores %q, want %q; outdated: %v", name, got, storedSums[name], p.Outdated)
		}
	}
}

func TestGoldenProjectsReplayToTheirChecksums(t *testing.T) {
	engine := newEngine(t)
	for name, want := range goldens {
		p := testbed.Must(parse(golden(name)))
		var got []string
		for _, take := range p.AllTakes() {
			check(engine.Restore(t.Context(), take.Checkpoint))
			got = append(got, checksum(testbed.Must(engine.Snapshot()).Heightmap().Values))
		}
		check(engine.Restore(t.Context(), testbed.Must(p.Takes[p.Current].Checkpoint.Resized(192))))
		check(engine.Advance(t.Context(), 1))
		if got = append(got, checksum(testbed.Must(engine.Snapshot()).Heightmap().Values)); !slices.Equal(got, want) {
			t.Errorf("%s replays to %#v, want %#v", name, got, want)
		}
	}
}

// landformChange is the greatest difference in mean height over any block of a quarter of the map's sides, as a share of the relief.
func landformChange(stored, other *sim.Snapshot) (most float64) {
	const blocks = 4
	a, b := stored.Heightmap(), other.Heightmap()
	var sums, counts [blocks * blocks]float64
	for i := range a.Values {
		block := i/a.Width*blocks/a.Height*blocks + i%a.Width*blocks/a.Width
		sums[block] += float64(a.Values[i] - b.Values[i])
		counts[block]++
	}
	low, high := stored.Range()
	for block, sum := range sums {
		most = max(most, math.Abs(sum)/counts[block]/(high-low))
	}
	return most
}

func TestGoldenProjectsKeepTheirLandforms(t *testing.T) {
	const bound = 0.02
	engine := newEngine(t)
	for name := range goldens {
		for _, stored := range storedTerrains(testbed.Must(parse(golden(name)))) {
			check(engine.Restore(t.Context(), stored.Checkpoint.At(0)))
			uneroded := landformChange(stored.Terrain, testbed.Must(engine.Snapshot()))
			check(engine.Restore(t.Context(), stored.Checkpoint))
			replayed := landformChange(stored.Terrain, testbed.Must(engine.Snapshot()))
			t.Logf("%s, %s: the replay is %.2g of the relief away, and the uneroded ground %.2g", name, stored.Name, replayed, uneroded)
			if replayed > bound {
				t.Errorf("%s: the replay of %s moves a part of the map by %.2g of the relief", name, stored.Name, replayed)
			}
		}
	}
}

// facts lists each value in a file's manifest and logs by its path. A grid stands in for its name; recipes have goldens of their own.
func facts(data []byte) map[string]any {
	entries, found := map[string][]byte{}, map[string]any{}
	rezip(data, func(name string, content []byte) []byte {
		entries[name] = content
		return nil
	})
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, item := range value {
				walk(path+"."+key, item)
			}
		case []any:
			for i, item := range value {
				walk(fmt.Sprint(path, ".", i), item)
			}
		default:
			switch name := fmt.Sprint(value); {
			case strings.HasSuffix(name, ".json"):
				var content any
				check(json.Unmarshal(entries[name], &content))
				walk(path, content)
			case strings.HasSuffix(name, ".bin"):
				found[path] = sha256.Sum256(entries[name])
			case strings.HasSuffix(name, ".toml"), strings.HasSuffix(path, ".recipe"), path == ".release",
				strings.HasSuffix(path, ".version"):
				found[path] = true
			default:
				found[path] = value
			}
		}
	}
	walk("", manifestName)
	return found
}

func TestGoldenProjectsOpenWhole(t *testing.T) {
	for name := range goldens {
		saved := facts(encode(testbed.Must(parse(golden(name)))))
		for path, want := range facts(golden(name)) {
			if saved[path] != want {
				t.Errorf("%s: %s is %v, and %v once it has been opened and saved", name, path, want, saved[path])
			}
		}
	}
}

func TestGoldenProjectsUseEveryKeyAndTool(t *testing.T) {
	var used strings.Builder
	for name := range goldens {
		for path, value := range facts(golden(name)) {
			if !reflect.ValueOf(value).IsZero() {
				fmt.Fprintf(&used, "%s.=%v\n", path, value)
			}
		}
	}
	// The log's records are the engine's own, so only its source can name their keys.
	declared := testbed.Must(os.ReadFile("manifest.go"))
	for _, file := range []string{"../../sim/stroke.go", "../../sim/internal/history/log.go"} {
		records := regexp.MustCompile(`(?ms)^type (log\w+|Stroke|Dab) struct \{$.*?^\}`).FindAll(testbed.Must(os.ReadFile(file)), -1)
		declared = append(declared, slices.Concat(records...)...)
	}
	var wanted []string
	for _, tag := range regexp.MustCompile(`json:"(\w+)`).FindAllSubmatch(declared, -1) {
		wanted = append(wanted, `\.`+string(tag[1])+`\.`)
	}
	for _, key := range []string{"takes", "edits", "share", "tool"} {
		if !slices.Contains(wanted, `\.`+key+`\.`) {
			t.Errorf("the declaration of %q was not found", key)
		}
	}
	for prefix, names := range map[string][]string{`\.tool\.=`: sim.Tools(), `\.masks\.`: sim.MaskNames(), `\.layers\.`: sim.Layers()} {
		for _, name := range names {
			wanted = append(wanted, prefix+name+`\b`)
		}
	}
	// These share their key with others.
	wanted = append(wanted, `bookmarks\.\d+\.terrain\.grid`, `source\.cell_m`, `view\.east`, `view\.south`, `dabs\.\d+\.height`, `member\.=-1`,
		`\.key\.=scales\.`, `\.key\.=cycle\.`, `\.value\.=auto`, `\.value\.=false`, `\.value\.=single`)
	for _, pattern := range wanted {
		if !regexp.MustCompile(pattern).MatchString(used.String()) {
			t.Errorf("no golden project has %s; add one to testdata", pattern)
		}
	}
}
