package project

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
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
// Never write a file again or change a checksum: other physics needs a new version, and a new key needs a new file.
var goldens = map[string][]string{
	"version1.gully":      {"dfbe61babb61fc0f", "880b1b1fae0164d8", "434cce3b04e0c5e5", "52396bfc7fca0d70"},
	"version1-full.gully": {"22824b341f686188", "49a7fda9cef73312", "4ad353888893794e", "ff0dab4090193b71", "22824b341f686188"},
}

func golden(name string) []byte { return testbed.Must(os.ReadFile(filepath.Join("testdata", name))) }

func checksum(values []float32) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(testbed.Must(binary.Append(nil, binary.LittleEndian, values))))
}

func TestGoldenProjectsKeepTheirTerrain(t *testing.T) {
	engine := newEngine(t)
	for name, want := range goldens {
		p := testbed.Must(parse(golden(name)))
		var got []string
		for i, take := range p.AllTakes() {
			check(engine.Restore(t.Context(), take.Moment))
			replayed := testbed.Must(engine.Snapshot(sim.Layers()...))
			got = append(got, checksum(replayed.Heightmap().Values))
			var stored *sim.Snapshot
			if i == p.Current {
				stored = p.Terrain
			} else if i >= len(p.Takes) {
				stored = p.Bookmarks[i-len(p.Takes)].Terrain
			}
			if stored == nil {
				continue
			}
			if checksum(stored.Heightmap().Values) != got[i] {
				t.Errorf("%s: %s does not replay to its stored heights", name, take.Name)
			}
			for _, layer := range sim.Layers() {
				if values := stored.Layer(layer); values != nil && checksum(values) != checksum(replayed.Layer(layer)) {
					t.Errorf("%s: %s does not replay to its stored %s", name, take.Name, layer)
				}
			}
		}
		check(engine.Restore(t.Context(), testbed.Must(p.Takes[p.Current].Moment.Resized(192))))
		check(engine.Advance(t.Context(), 1))
		if got = append(got, checksum(testbed.Must(engine.Snapshot()).Heightmap().Values)); !slices.Equal(got, want) {
			t.Errorf("%s replays to %q, want %q", name, got, want)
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
			case strings.HasSuffix(name, ".toml"), strings.HasSuffix(path, ".recipe"), path == ".release":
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
	for _, file := range testbed.Must(filepath.Glob("../../sim/*.go")) {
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
