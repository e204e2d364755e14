package mesh

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

var letterF = []string{
	".......",
	".#####.",
	".#.....",
	".###...",
	".#.....",
	".#.....",
	".......",
	".......",
}

// imported is a scene as assimp's JSON has it. Its UVs count from the bottom.
type imported struct {
	Meshes []struct {
		Vertices, Normals []float64
		TextureCoords     [][]float64
		Faces             [][3]int
	}
	Textures []struct{ Data string }
}

func throughAssimp(t *testing.T, name string, write func(io.Writer) error) (scene imported) {
	if _, err := exec.LookPath("assimp"); err != nil {
		testbed.Lacks(t, "assimp", err)
	}
	var file bytes.Buffer
	path := filepath.Join(t.TempDir(), name)
	if err := errors.Join(write(&file), os.WriteFile(path, file.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("assimp", "export", path, path+".json", "-fassjson", "-jiv", "-vds").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if err := json.Unmarshal(testbed.Must(os.ReadFile(path+".json")), &scene); err != nil || len(scene.Meshes) != 1 {
		t.Fatalf("%d meshes, %v", len(scene.Meshes), err)
	}
	return scene
}

func TestAssimpReadsTheLetterF(t *testing.T) {
	// Each stroke is 3 cells of 2 m thick, and 5 m above ground that is at 100 m.
	const width, height = 21, 24
	letter := func(x, y float64) float64 {
		if letterF[int(y)/3][int(x)/3] == '#' {
			return 105
		}
		return 100
	}
	m := testbed.Must(ofWholeMap(t.Context(), mapOf(width, height, letter), 400))
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	m.Texture = picture.Bytes()
	for name, write := range map[string]func(io.Writer) error{"f.glb": m.WriteGLB, "f.obj": m.WriteOBJ} {
		scene := throughAssimp(t, name, write)
		got := scene.Meshes[0]
		if len(got.Faces) != m.Triangles() || len(got.Vertices) != 3*len(m.points) {
			t.Fatalf("%s: %d faces and %d vertices, not %d and %d", name, len(got.Faces), len(got.Vertices)/3, m.Triangles(), len(m.points))
		}
		for i := range len(m.points) {
			v, normal, uv := got.Vertices[3*i:][:3], got.Normals[3*i:][:3], got.TextureCoords[0][2*i:][:2]
			x, y := (v[0]+width-1)/2, (v[2]+height-1)/2
			if x < 0 || x > width-1 || y < 0 || y > height-1 || v[1] != letter(x, y) {
				t.Fatalf("%s: %v is not on the letter", name, v)
			}
			if math.Hypot(uv[0]*width-0.5-x, (1-uv[1])*height-0.5-y) > 1e-3 {
				t.Fatalf("%s: cell %g,%g has the UV %v", name, x, y, uv)
			}
			eastward, southward := (letter(min(x+1, width-1), y)-letter(max(x-1, 0), y))/4, (letter(x, min(y+1, height-1))-letter(x, max(y-1, 0)))/4
			if along := (normal[1] - eastward*normal[0] - southward*normal[2]) / math.Hypot(1, math.Hypot(eastward, southward)); math.Abs(along-1) > 1e-5 {
				t.Fatalf("%s: cell %g,%g has the normal %v", name, x, y, normal)
			}
		}
		var area, volume float64
		for _, face := range got.Faces {
			a, b, c := got.Vertices[3*face[0]:], got.Vertices[3*face[1]:], got.Vertices[3*face[2]:]
			upward := ((b[2]-a[2])*(c[0]-a[0]) - (b[0]-a[0])*(c[2]-a[2])) / 2
			area, volume = area+upward, volume+upward*(a[1]+b[1]+c[1]-300)/3
		}
		// How the corners are cut moves the volume a little from that of 11 blocks.
		if area != 40*46 || math.Abs(volume/(11*36*5)-1) > 0.02 {
			t.Errorf("%s: %g m² face up, over %g m³", name, area, volume)
		}
		if name == "f.glb" && (len(scene.Textures) != 1 || strings.Join(strings.Fields(scene.Textures[0].Data), "") != base64.StdEncoding.EncodeToString(m.Texture)) {
			t.Errorf("the textures are %v", scene.Textures)
		}
	}
}
