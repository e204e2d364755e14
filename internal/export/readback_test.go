package export

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// readScript is found before any test moves to another folder.
var readScript = testbed.Must(filepath.Abs("testdata/read.py"))

// terrainOf has cells of 2 m.
func terrainOf(width, height int, edges string, metres func(x, y int) float64) Terrain {
	source := &sim.Heightmap{Width: width, Height: height, CellSize: 2}
	for i := range width * height {
		source.Values = append(source.Values, float32(metres(i%width, i/width)))
	}
	return prepared(source, "terrain.edges = '"+edges+"'")
}

func prepared(source *sim.Heightmap, lines string) Terrain {
	recipe := testbed.Must(sim.ParseRecipe([]byte(lines + "\n" + testbed.Cycle)))
	ground, _, err := sim.Prepare(recipe, source)
	return Terrain{Snapshot: testbed.Must(ground, err), Recipe: recipe, Source: source}
}

func mustWrite(t *testing.T, r Request, terrain Terrain) *Result {
	t.Helper()
	result, err := r.Write(t.Context(), terrain, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// typed returns a value as a user would find it, in the saved text.
func typed(result *Result, name string) float64 {
	_, rest, _ := strings.Cut(string(testbed.Must(os.ReadFile(result.ValuesPath))), "\n"+name+": ")
	return testbed.Must(strconv.ParseFloat(strings.Fields(rest)[0], 64))
}

func outside(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		testbed.Lacks(t, program, err)
	}
	var errs strings.Builder
	c := exec.Command(program, args...)
	c.Stderr = &errs
	out, err := c.Output()
	if strings.Contains(errs.String(), "No module named") {
		testbed.Lacks(t, "GDAL for Python", err)
	} else if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &errs)
	}
	return out
}

// testGrid is a file as another program reads it.
type testGrid struct {
	Width, Height int
	Type, EPSG    string
	Unit          string
	Transform     [6]float64
	Floats        []byte
	values        []float32 // band by band
}

func (g testGrid) bands() int { return len(g.values) / (g.Width * g.Height) }

func (g testGrid) at(band, x, y int) float64 { return float64(g.values[(band*g.Height+y)*g.Width+x]) }

// readFolder reads every grid in the working folder: OpenEXR with OpenImageIO, and the rest with GDAL.
// sizeOf gives the size of a file with no header.
func readFolder(t *testing.T, sizeOf func(path string) (width, height int)) map[string]testGrid {
	args, conversions := []string{readScript}, []string{}
	for _, path := range testbed.Must(filepath.Glob("*")) {
		switch extension := filepath.Ext(path); extension {
		case ".png", ".tif":
			args = append(args, path)
		case ".exr":
			args, conversions = append(args, path+".tif"), append(conversions, path, "-o", path+".tif")
		case ".r16", ".raw", ".r32":
			width, height := sizeOf(path)
			args = append(args, fmt.Sprintf("%s:%d:%d:%s", path, width, height, map[bool]string{true: "Float32", false: "UInt16"}[extension == ".r32"]))
		}
	}
	if len(conversions) > 0 {
		outside(t, "oiiotool", conversions...)
	}
	var found map[string]testGrid
	testbed.Must(0, json.Unmarshal(outside(t, "/usr/bin/python3", args...), &found))
	grids := map[string]testGrid{}
	for path, g := range found {
		g.values = make([]float32, len(g.Floats)/4)
		testbed.Must(binary.Decode(g.Floats, binary.LittleEndian, g.values))
		grids[strings.Replace(path, ".exr.tif", ".exr", 1)] = g
	}
	return grids
}

// model is a mesh as assimp reads it.
type model struct {
	Meshes []struct {
		Vertices, Normals []float64
		Faces             [][3]int
	}
	Textures []struct{}
}

func readModel(t *testing.T, path string) (m model) {
	outside(t, "assimp", "export", path, path+".json", "-fassjson", "-jiv")
	testbed.Must(0, json.Unmarshal(testbed.Must(os.ReadFile(path+".json")), &m))
	return m
}
