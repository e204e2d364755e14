package exr

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/testbed"
)

func read(file []byte) (raster.Raster, error) {
	return Read(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
}

// oiiotool runs OpenImageIO's tool in a folder.
func oiiotool(t testing.TB, dir, arguments string) string {
	t.Helper()
	if _, err := exec.LookPath("oiiotool"); err != nil {
		testbed.Lacks(t, "oiiotool", err)
	}
	command := exec.Command("oiiotool", append([]string{"--threads", "1"}, strings.Fields(arguments)...)...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("oiiotool: %v\n%s", err, output)
	}
	return string(output)
}

// hills has slopes, a level patch and both signs. Its roughness is in metres.
func hills(width, height int, roughness float32) []float32 {
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float32, width*height)
	for i := range values {
		if x, y := i%width, i/width; x < width*3/4 || y < height/2 {
			values[i] = float32(x/2*8-y*y/16) + roughness*random.Float32()
		}
	}
	return values
}

func save(t testing.TB, path string, width, height int, channels map[string][]float32) {
	t.Helper()
	var file bytes.Buffer
	if err := Write(&file, width, height, "a label", channels); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
}

// plainly makes oiiotool store the first channel of a file as floats that need no reader: they end a file of one tile.
func plainly(from, to string, width, height int) string {
	return fmt.Sprintf(" %s --ch 0 --origin +0+0 --fullpixels -d float --compression none --tile %d %d -o %s", from, width, height, to)
}

func checkPlain(t *testing.T, name string, got []float32, path string) {
	t.Helper()
	file := testbed.Must(os.ReadFile(path))
	file = file[len(file)-4*len(got):]
	for i, value := range got {
		if want := math.Float32frombits(le.Uint32(file[4*i:])); value != want {
			t.Errorf("%s: cell %d is %g, but OpenImageIO has %g", name, i, value, want)
			return
		}
	}
}

func TestVariantsMatchOpenImageIO(t *testing.T) {
	layouts := []string{
		"in.exr %s --scanline -o",
		"in.exr --ch R=Y,G=Y,B=Y,A=0.5 --origin -7-19 --attrib openexr:lineOrder decreasingY %s --scanline -o",
		"in.exr --ch Y,A=1 --origin +5+3 --attrib openexr:lineOrder randomY %s -d A=float --tile 24 13 -o",
	}
	for _, size := range []struct {
		width, height int
		roughness     float32
		compressions  string
	}{
		{67, 45, 0.01, "none rle zips zip piz pxr24 b44 b44a"},
		{1, 35, 0, "zip piz b44a"},
		{701, 33, 1, "piz"}, // over 2¹⁴ different words in a chunk
	} {
		dir := t.TempDir()
		save(t, filepath.Join(dir, "in.exr"), size.width, size.height, map[string][]float32{"Y": hills(size.width, size.height, size.roughness)})
		var making, copying string
		var names []string
		for compression := range strings.FieldsSeq(size.compressions) {
			for _, kind := range []string{"half", "float"} {
				for i, layout := range layouts {
					name := fmt.Sprintf("%dx%d-%s-%s-%d.exr", size.width, size.height, compression, kind, i)
					making += " " + fmt.Sprintf(layout, "-d "+kind+" --compression "+compression) + " " + name
					copying += plainly(name, "plain-"+name, size.width, size.height)
					names = append(names, name)
				}
			}
		}
		oiiotool(t, dir, making+copying)
		for _, name := range names {
			r, err := read(testbed.Must(os.ReadFile(filepath.Join(dir, name))))
			if err != nil || r.Width != size.width || r.Height != size.height {
				t.Fatalf("%s: %dx%d, %v", name, r.Width, r.Height, err)
			}
			checkPlain(t, name, r.Values, filepath.Join(dir, "plain-"+name))
		}
	}
}

func TestSamplesMatchOpenImageIO(t *testing.T) {
	for _, name := range []string{"t3d_mountain1.exr", "t3d_terrain1.exr", "mackay_y_float_piz.exr", "garden_y_half_piz_tiled.exr"} {
		path, dir := testbed.Data(t, "heightmaps/"+name), t.TempDir()
		file := testbed.Must(os.ReadFile(path))
		r, err := read(file)
		if err != nil || len(r.Remarks) > 0 || r.FullScale != 0 {
			t.Fatalf("%s: %v, %q, full scale %g", name, err, r.Remarks, r.FullScale)
		}
		if err := os.WriteFile(filepath.Join(dir, name), file, 0o600); err != nil {
			t.Fatal(err)
		}
		oiiotool(t, dir, plainly(name, "plain.exr", r.Width, r.Height))
		checkPlain(t, name, r.Values, filepath.Join(dir, "plain.exr"))
	}
}

func TestOpenImageIOReadsOurs(t *testing.T) {
	const width, height = 37, 50
	dir, red, green := t.TempDir(), hills(width, height, 1), make([]float32, width*height)
	random := rand.New(rand.NewPCG(3, 4))
	for i := range green {
		green[i] = math.Float32frombits(random.Uint32() &^ (1 << 30))
	}
	save(t, filepath.Join(dir, "rgb.exr"), width, height, map[string][]float32{"R": red, "G": green, "B": make([]float32, width*height)})
	save(t, filepath.Join(dir, "static.exr"), width, height, map[string][]float32{"Y": green})
	info := oiiotool(t, dir, plainly("rgb.exr", "r.exr", width, height)+plainly("rgb.exr --ch G", "g.exr", width, height)+
		plainly("static.exr", "y.exr", width, height)+" --info -v rgb.exr")
	checkPlain(t, "R", red, filepath.Join(dir, "r.exr"))
	checkPlain(t, "G", green, filepath.Join(dir, "g.exr"))
	checkPlain(t, "Y", green, filepath.Join(dir, "y.exr"))
	for _, want := range []string{"37 x   50, 3 channel, float", `Gully: "a label"`} {
		if !strings.Contains(info, want) {
			t.Errorf("no %q in\n%s", want, info)
		}
	}
}
