package cli

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gully/gully/internal/testbed"
)

// escapes would clear a terminal, in both spellings, return its cursor and turn its text round. JSON and TOML read it alike.
const escapes = `\u001b[2J\u009b2J\r\u202e`

// rewrite copies a project with texts replaced in its entries and their names, and with the entries that a stranger might add.
func rewrite(from, to string, pairs ...string) {
	var data bytes.Buffer
	old, out, replacer := content(from), zip.NewWriter(&data), strings.NewReplacer(pairs...)
	add := func(name, text string) { testbed.Must(io.WriteString(testbed.Must(out.Create(name)), text)) }
	for _, entry := range testbed.Must(zip.NewReader(bytes.NewReader(old), int64(len(old)))).File {
		add(replacer.Replace(entry.Name), replacer.Replace(string(testbed.Must(io.ReadAll(testbed.Must(entry.Open()))))))
	}
	add("../planted.txt", "planted")
	add("autosave-of.txt", testbed.Must(filepath.Abs("../planted.gully")))
	testbed.Must(0, out.Close())
	create(to, data.Bytes())
}

// tryEverywhere gives a file to each command. None may steer the terminal or write other than to the folder out.
// It returns how many succeed, and all that they say.
func tryEverywhere(t *testing.T, file string) (done int, said string) {
	t.Helper()
	before := tree("..")
	for _, line := range []string{
		"info %s", "info %s --json", "convert %s -o out/o.tif --maps colour", "convert %s -o out/o.glb --for blender", "render %s -o out/o.png",
		"render %s --erode -o out/o.png", "erode %s -o out/o.gully --report out/r.json", "erode %s -o out/o.png --frames out/f --frame-count 1",
		"erode %s -o out/o.png --take nameless", "erode %s -o out/o.png --set no.key=1", "__complete erode %s --take ''", "__complete erode %s --set ''",
	} {
		line = fmt.Sprintf(line, file)
		testbed.Must(0, os.Mkdir("out", 0o700))
		status, stdout, stderr := try(t.Context(), line)
		if status == statusDone && !strings.HasPrefix(line, "__") {
			done++
		}
		report, _ := os.ReadFile("out/r.json") // which may be sent to the terminal too
		shown := stdout + stderr + string(report)
		said += shown
		if !utf8.ValidString(shown) || strings.ContainsAny(shown, "\x1b\u009b\r\u202e") {
			t.Errorf("%s says %q", line, shown)
		}
		testbed.Must(0, os.RemoveAll("out"))
		if changes("..", before) != nil {
			t.Fatalf("%s changed %v", line, changes("..", before))
		}
	}
	return done, said
}

// inDownloads moves to a folder with a project and its recipe, below that of their source, in.png.
func inDownloads(t *testing.T) (source string) {
	inScratch(t)
	source = testbed.Must(filepath.Abs("in.png"))
	testbed.Must(0, os.Mkdir("downloads", 0o700))
	t.Chdir("downloads")
	create("own.toml", []byte(`source.file = "../in.png"
		terrain.size = 24
		preset = {name = "NAME", help = "HELP", palette = "PALETTE"}
		stage = [{process = "thermal", name = "scree", iterations = 2}]`))
	gully(t, "erode own.toml -o own.gully")
	return source
}

func TestAStrangersProjectOnlyGivesItsTerrain(t *testing.T) {
	source := inDownloads(t)
	gully(t, "erode own.gully -o want.png")
	create(source, []byte("no longer a heightmap, so that reading it fails"))
	const commands = "$(touch ../ran)`touch ../ran`"
	rewrite("own.gully", "a.gully", "Take 1", "../"+commands+escapes, "logs/", "../", "grids/", "/", `"cpu"`, `"`+escapes+`"`,
		"PALETTE", `\\u001b[2J`, `"exact"`, `"view": {"palette": "`+escapes+`"}, "exact"`)
	if done, said := tryEverywhere(t, "a.gully"); done != 8 {
		t.Errorf("%d commands succeed, and they say %s", done, said)
	}
	gully(t, "erode a.gully -o got.png")
	if !bytes.Equal(content("got.png"), content("want.png")) {
		t.Error("the terrain is another")
	}
	var info fileInfo
	out, _ := gully(t, "info a.gully --json")
	testbed.Must(0, json.Unmarshal([]byte(out), &info))
	if info.Takes[0].Name != "../"+commands+"\x1b[2J\u009b2J\r\u202e" {
		t.Errorf("the JSON has the name %q", info.Takes[0].Name)
	}

	for _, pairs := range [][]string{
		{`"log": "`, `"log": "` + escapes}, {`"grid": "`, `"grid": "` + escapes}, {`"size": "`, `"size": "` + escapes},
		{`"version": 2,`, `"version": 3,`, `"release": "`, `"release": "` + escapes}, {`"playhead"`, `"` + escapes + `"`},
		{`"edits":[]`, `"edits":[{"key":"` + escapes + `","value":"1"}]`}, {"scree", `\\u001b[2J`},
	} {
		rewrite("own.gully", "a.gully", pairs...)
		if done, said := tryEverywhere(t, "a.gully"); done > 0 {
			t.Errorf("with %q, %d commands succeed, and they say %s", pairs, done, said)
		}
	}
}

func TestAStrangersRecipeReadsOnlyHeightmapsAndSaysWhich(t *testing.T) {
	source := inDownloads(t)
	own := string(content("own.toml"))
	with := func(pairs ...string) (done int, said string) {
		create("r.toml", []byte(strings.NewReplacer(pairs...).Replace(own)))
		return tryEverywhere(t, "r.toml")
	}
	done, said := with("NAME", escapes, "HELP", escapes, "PALETTE", escapes)
	if told := strings.Count(said, "r.toml has "+testbed.Must(filepath.EvalSymlinks(source))+" as its source.file"); done != 8 || told != done {
		t.Errorf("%d commands succeed, and %d name the source: %s", done, told, said)
	}
	for _, pairs := range [][]string{{"scree", escapes}, {"scree", "../planted"}, {"../in", escapes}, {"iterations", `"` + escapes + `"`}, {"thermal", escapes}} {
		if done, said := with(pairs...); done > 0 {
			t.Errorf("with %q, %d commands succeed, and they say %s", pairs, done, said)
		}
	}

	create("../private", slices.Repeat([]byte("A private text.\n"), 16))
	testbed.Must(0, os.Symlink("../private", "private.raw"))
	const asHeights = "\nsource.raw_size = '16x16'\nsource.raw_type = 'uint8'"
	for _, name := range []string{`"../private"`, `"private.raw"`} {
		if done, said := with(`"../in.png"`, name+asHeights); done > 0 || !strings.Contains(said, "not named like a heightmap") {
			t.Errorf("with %s, %d commands succeed, and they say %s", name, done, said)
		}
	}
	gully(t, "erode r.toml --set source.file=../private -o o.png")
	gully(t, "erode ../private --recipe r.toml -o o.png")
	create("r.toml", []byte("lock_mask.file = '../private'\nsource.raw_size = '16x16'\n"+own))
	refused(t, "erode r.toml -o o.png", statusFailed, "not named like a heightmap")
}
