package export

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
)

// writeEveryKind returns the files of an export in each format, for each engine.
func writeEveryKind(t *testing.T) (paths []string) {
	for _, engine := range append(Engines(), "") {
		for _, extension := range ExtensionsFor(engine) {
			r := Request{Path: engine + "a" + extension, For: engine, Maps: []string{slopeMap, waterMap, splatMap}}
			side := testbed.Must(r.Fit(Shape{Width: 48, Height: 48}, false))
			terrain := terrainOf(side, side, "open", hills(side, side, 1))
			mustWrite(t, r, terrain)
			paths = append(paths, filesOf(r, terrain)...)
		}
	}
	return paths
}

func TestGullyKnowsItsOwnFiles(t *testing.T) {
	for _, path := range testbed.Must(filepath.Glob("testdata/version1/*")) {
		if !IsOwn(path) {
			t.Errorf("%s, from the first release, is not known", path)
		}
	}
	first := testbed.Must(filepath.Abs("testdata/version1"))
	t.Chdir(t.TempDir())
	paths := writeEveryKind(t)
	mustWrite(t, Request{Path: "bands.png"}, terrainOf(600, 600, "open", hills(600, 600, 1)))
	film := smallFilm()
	film.Folder, film.GIF = "f", "a.gif"
	if _, err := FindFFmpeg(); err == nil {
		film.MP4 = "a.mp4"
	}
	testbed.Must(0, shoot(t.Context(), film, quietly, hill(40), hill(50)))
	film.Count = 2
	// The first release gave a raw map no sidecar.
	for from, to := range map[string]string{"f.r32.json": "f.r32.json", "f.r32": "f_flow.r32"} {
		testbed.Must(0, os.WriteFile(to, testbed.Must(os.ReadFile(filepath.Join(first, from))), 0o600))
	}
	for _, path := range slices.Concat(paths, film.Files(), []string{"bands.png", "f_flow.r32"}) {
		if !IsOwn(path) {
			t.Errorf("%s is not known", path)
		}
	}
}

func TestAnotherProgramsEditIsNotGullysOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	terrain := terrainOf(48, 48, "open", hills(48, 48, 1))
	for _, name := range []string{"a.png", "a.tif", "a.exr", "a.r16", "a.r32", "a.glb", "a.obj"} {
		mustWrite(t, Request{Path: name, Maps: []string{slopeMap, normalMap}}, terrain)
	}
	testbed.Must(0, os.Mkdir("other", 0o700))
	if _, err := FindFFmpeg(); err == nil {
		film := smallFilm()
		film.GIF, film.MP4 = "a.gif", "a.mp4"
		testbed.Must(0, shoot(t.Context(), film, quietly, hill(40), hill(50)))
		outside(t, "ffmpeg", "-i", "a.gif", "other/a.gif")
		outside(t, "ffmpeg", "-i", "a.mp4", "other/a.mp4")
	}

	for _, name := range []string{"a.png", "a_slope.png", "a_normal.png", "a.tif", "a_slope.tif"} {
		outside(t, "gdal_translate", "-q", name, "other/gdal_"+name)
	}
	outside(t, "gdal_translate", "-q", "-co", "ZLEVEL=1", "a.png", "other/quick.png")
	var copies []string
	for _, name := range []string{"a.png", "a_normal.png", "a.tif", "a.exr", "a_slope.exr"} {
		copies = append(copies, name, "--mulc", "0.5", "-o", "other/oiio_"+name)
	}
	outside(t, "oiiotool", copies...)
	outside(t, "assimp", "export", "a.glb", "other/a.glb")
	outside(t, "assimp", "export", "a.obj", "other/a.obj")
	var picture bytes.Buffer
	testbed.Must(0, png.Encode(&picture, testbed.Must(png.Decode(bytes.NewReader(testbed.Must(os.ReadFile("a_normal.png")))))))
	for name, data := range map[string][]byte{"go.png": picture.Bytes(), "a.json": []byte(`{"width":4,"height":4,"bpp":16}`), "a.txt": []byte("Values for me"), "a.r16": make([]byte, 512)} {
		testbed.Must(0, os.WriteFile("other/"+name, data, 0o600))
	}

	inPlace := []string{"a.tif", "a_slope.tif", "a.r16", "a.r32", "a_slope.r32"}
	for _, name := range inPlace {
		data := testbed.Must(os.ReadFile(name))
		data[len(data)-100]++
		testbed.Must(0, os.WriteFile(name, data, 0o600))
	}
	for _, path := range append(testbed.Must(filepath.Glob("other/*")), inPlace...) {
		if IsOwn(path) {
			t.Errorf("%s passes for Gully's own", path)
		}
	}
}

func TestAFloatMapsMarkIsNoRecordOfScale(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, extension := range []string{".tif", ".exr", ".r32"} {
		mustWrite(t, Request{Path: "a" + extension, Maps: []string{slopeMap}}, terrainOf(48, 48, "open", hills(48, 48, 1)))
		if f := testbed.Must(heightmap.Open("a_slope"+extension, importing.Decoding{})); strings.Contains(strings.Join(f.Remarks, "; "), "recorded") {
			t.Errorf("%s is read with %q", extension, f.Remarks)
		}
	}
}

func TestADamagedFileIsToldWithoutAPanic(t *testing.T) {
	t.Chdir(t.TempDir())
	paths := writeEveryKind(t)
	rapid.Check(t, func(t *rapid.T) {
		path := rapid.SampledFrom(paths).Draw(t, "file")
		data := testbed.Must(os.ReadFile(path))
		data[rapid.IntRange(0, min(len(data)-1, 400)).Draw(t, "place")] = rapid.Byte().Draw(t, "byte")
		name := "damaged" + filepath.Ext(path)
		testbed.Must(0, os.WriteFile(name, data[:rapid.IntRange(0, len(data)).Draw(t, "length")], 0o600))
		IsOwn(name)
	})
}
