package exr

import (
	"bytes"
	"image"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
)

func written(width, height int, channels map[string][]float32) []byte {
	var file bytes.Buffer
	if err := Write(&file, width, height, "label", channels); err != nil {
		panic(err)
	}
	return file.Bytes()
}

// handMade is a file of scanlines with these chunks.
func handMade(compression int, data image.Rectangle, channels []channel, chunks ...[]byte) []byte {
	var list []byte
	for _, c := range channels {
		list = slices.Concat(list, []byte(c.name+"\x00"), integers(c.kind, 0, max(c.sampling.X, 1), max(c.sampling.Y, 1)))
	}
	file := slices.Concat([]byte(mark), integers(2), attribute("channels", "chlist", append(list, 0)),
		attribute("compression", "compression", []byte{byte(compression)}),
		attribute("dataWindow", "box2i", integers(data.Min.X, data.Min.Y, data.Max.X-1, data.Max.Y-1)), []byte{0})
	var body []byte
	start := len(file) + 8*len(chunks)
	for i, c := range chunks {
		file = le.AppendUint64(file, uint64(start+len(body)))
		body = slices.Concat(body, integers(data.Min.Y+i*codecs[compression].lines, len(c)), c)
	}
	return append(file, body...)
}

func halves(values ...uint16) (data []byte) {
	for _, value := range values {
		data = le.AppendUint16(data, value)
	}
	return data
}

// withChroma has 1, 2, 4 and 8 in Y.
func withChroma() []byte {
	coarse := image.Pt(2, 2)
	return handMade(0, image.Rect(-2, -4, 0, -2),
		[]channel{{name: "BY", kind: halfSamples, sampling: coarse}, {name: "RY", kind: halfSamples, sampling: coarse}, {name: "Y", kind: halfSamples}},
		halves(7, 9, 0x3c00, 0x4000), halves(0x4400, 0x4800))
}

func TestRoundTripKeepsEveryBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 9).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height")
		values := rapid.SliceOfN(rapid.Float32(), width*height, width*height).Draw(t, "values")
		r, err := read(written(width, height, map[string][]float32{"R": values, "G": values, "B": values}))
		if err != nil || r.Width != width || !slices.Equal(r.Values, values) || r.Label != "label" || r.Remarks != nil {
			t.Fatalf("%+v, %v", r, err)
		}
	})
}

func TestThreadsDoNotChangeTheFile(t *testing.T) {
	channels := map[string][]float32{"Y": hills(50, 100, 1)}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := written(50, 100, channels)
	runtime.GOMAXPROCS(3)
	if !bytes.Equal(alone, written(50, 100, channels)) {
		t.Error("the files differ")
	}
}

func TestEveryHalf(t *testing.T) {
	for half := range 1 << 16 {
		exponent, fraction := half>>10&31, float64(half&1023)
		want := math.Ldexp(1024+fraction, exponent-25)
		if exponent == 0 {
			want = math.Ldexp(fraction, -24)
		}
		if half >= 1<<15 {
			want = -want
		}
		if got := float64(fromHalf(uint16(half))); math.IsNaN(got) != (exponent == 31) || exponent < 31 && got != want {
			t.Fatalf("%#x is %g, not %g", half, got, want)
		}
	}
}

func TestInfinitiesAreMissing(t *testing.T) {
	values := []float32{float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN()), 5}
	r := testbed.Must(read(written(2, 2, map[string][]float32{"R": values, "G": values, "B": values})))
	for i, value := range r.Values {
		if math.IsNaN(float64(value)) != (i < 3) {
			t.Errorf("cell %d is %g", i, value)
		}
	}
}

func TestUintsAreShadesOnlyIfVast(t *testing.T) {
	for top, fullScale := range map[int]float64{3000: 0, 1 << 30: math.MaxUint32} {
		r := testbed.Must(read(handMade(0, image.Rect(0, 0, 2, 1), []channel{{name: "Y"}}, integers(7, top))))
		if !slices.Equal(r.Values, []float32{7, float32(top)}) || r.FullScale != fullScale {
			t.Errorf("%+v", r)
		}
	}
}

func TestSubsampledChromaIsSkipped(t *testing.T) {
	r := testbed.Must(read(withChroma()))
	if !slices.Equal(r.Values, []float32{1, 2, 4, 8}) || !strings.Contains(strings.Join(r.Remarks, " "), "colour") {
		t.Errorf("%+v", r)
	}
}

func TestChoiceOfChannel(t *testing.T) {
	// The mark before a name says what it holds. With none it is the ground.
	ground := []float32{3000, 3010, 3050, 3100}
	content := map[byte][]float32{'!': {3010, 3000, 3050, 3050}, '0': {0, 0, 0, 0}, '~': {3000.1, 3010, 3049.9, 3100}}
	for _, c := range []struct{ channels, remark, refusal string }{
		{channels: "Y !A"}, {channels: "R G B !A"}, {channels: "R ~G ~B"}, {channels: "R"}, {channels: "r g b"}, {channels: "A"},
		{channels: "V !A"}, {channels: "anything"}, {channels: "X Y Z"}, {channels: "ViewLayer.Combined.R"}, {channels: "out.red out.green !out.alpha"},
		{channels: "R 0G 0B", remark: "only the channel"},
		{channels: "Z", remark: "camera"},
		{channels: "R G B !Z", remark: `and not "Z"`},
		{channels: "!R !G !B Height", remark: `"Height" was taken`},
		{channels: "!Y terrain_height_map.R", remark: "terrain_height_map.R"},
		{channels: "height !height_mask !water", remark: "water"},
		{channels: "V.Combined.R V.Combined.G !V.Depth.Z !V.DiffCol.R", remark: "Depth"},
		{channels: "R !G B", refusal: "colour picture"},
		{channels: "0R G 0B", refusal: "colour picture"},
		{channels: "Y !R !G !B", refusal: "colour picture"},
		{channels: "!N.X N.Y 0N.Z", refusal: "colour picture"},
		{channels: "U !V", refusal: `not clear which channel is the height (the file has "U", "V")`},
		{channels: "left.Y !right.Y", refusal: "not clear"},
		{channels: "height !elevation", refusal: "not clear"},
	} {
		channels := map[string][]float32{}
		for name := range strings.FieldsSeq(c.channels) {
			if values, marked := content[name[0]]; marked {
				channels[name[1:]] = values
			} else {
				channels[name] = ground
			}
		}
		r, err := read(written(2, 2, channels))
		remarks := strings.Join(r.Remarks, "; ")
		if c.refusal != "" {
			if err == nil || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%s: %v", c.channels, err)
			}
		} else if !slices.Equal(r.Values, ground) || !strings.Contains(remarks, c.remark) || (remarks == "") != (c.remark == "") {
			t.Errorf("%s: %v, %q, %v", c.channels, r.Values, remarks, err)
		}
	}
}

func TestPartsLevelsAndRefusals(t *testing.T) {
	dir, ground, long := t.TempDir(), hills(21, 19, 1), strings.Repeat("Long", 20)
	save(t, filepath.Join(dir, "in.exr"), 21, 19, map[string][]float32{"Y": ground})
	oiiotool(t, dir, "in.exr --chnames "+long+".R -o long.exr"+
		" in.exr --mulc 2 in.exr --attrib oiio:subimagename height --siappend -o:all=1 second.exr"+
		" in.exr in.exr --mulc 2 --siappend --tile 8 8 -o:all=1 first.exr"+
		" in.exr -otex mip.exr in.exr --ch R=Y,G=Y,B=Y --scanline --compression dwab -o dwa.exr in.exr --chnames Z --deepen --compression zips -o deep.exr")
	for name, remark := range map[string]string{"long": "", "mip": "", "first": `"Y" of part 1 was taken`, "second": `"Y" of part 2 was taken`} {
		r, err := read(testbed.Must(os.ReadFile(filepath.Join(dir, name+".exr"))))
		if !slices.Equal(r.Values, ground) || !strings.Contains(strings.Join(r.Remarks, "; "), remark) {
			t.Errorf("%s: other heights, or remarks %q; %v", name, r.Remarks, err)
		}
	}
	for name, refusal := range map[string]string{"dwa": "DWAB compression cannot be read; export", "deep": "deep image"} {
		if _, err := read(testbed.Must(os.ReadFile(filepath.Join(dir, name+".exr")))); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFalseClaimsAllocateNothing(t *testing.T) {
	y := []channel{{name: "Y", kind: floatSamples}}
	for refusal, file := range map[string][]byte{
		"too large":  handMade(zipCompression, image.Rect(0, 0, 16386, 16), y, []byte{1}),
		"cut off":    handMade(zipCompression, image.Rect(0, 0, 16385, 16385), y, []byte{1}),
		"wrong size": handMade(zipCompression, image.Rect(0, 0, 16384, 16384), y, slices.Repeat([][]byte{make([]byte, 100)}, 1024)...),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(file)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), refusal) || allocated > 1<<20 {
			t.Errorf("%s: %v, after allocating %d bytes", refusal, err, allocated)
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	file := written(20, 20, map[string][]float32{"Y": hills(20, 20, 0)})
	for size := len(mark); size < len(file); size++ {
		if _, err := read(file[:size]); err == nil || !strings.Contains(err.Error(), "cut off") {
			t.Fatalf("%d of %d bytes: %v", size, len(file), err)
		}
	}
	file[len(file)-1]++
	if _, err := read(file); err == nil {
		t.Error("a wrong checksum passed")
	}
}
