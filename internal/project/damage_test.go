package project

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

func parse(data []byte) (*Project, error) {
	r, err := newReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return r.project()
}

func encode(p *Project) []byte {
	var data bytes.Buffer
	check(testbed.Must(buildArchive(p)).write(&data))
	return data.Bytes()
}

// rezip passes each entry through change, and packs them as another program would. nil leaves an entry out.
func rezip(data []byte, change func(name string, content []byte) []byte) []byte {
	var changed bytes.Buffer
	out := zip.NewWriter(&changed)
	for _, entry := range testbed.Must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		if content := change(entry.Name, testbed.Must(io.ReadAll(testbed.Must(entry.Open())))); content != nil {
			testbed.Must(testbed.Must(out.CreateHeader(&zip.FileHeader{Name: entry.Name, Method: zip.Store})).Write(content))
		}
	}
	check(out.Close())
	return changed.Bytes()
}

// edited replaces a pattern in the entries whose names begin with prefix.
func edited(data []byte, prefix, pattern, with string) []byte {
	return rezip(data, func(name string, content []byte) []byte {
		if !strings.HasPrefix(name, prefix) {
			return content
		}
		return regexp.MustCompile(pattern).ReplaceAll(content, []byte(with))
	})
}

func TestABadFileGetsAClearMessageAndStaysAsItIs(t *testing.T) {
	path, good := written(t, sample(t))
	without := func(prefix string) []byte {
		return rezip(good, func(name string, content []byte) []byte {
			if strings.HasPrefix(name, prefix) {
				return nil
			}
			return content
		})
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "is empty"},
		{good[:len(good)/2], "cut off"},
		{[]byte("\x89PNG\r\n\x1a\n and so on, for some length"), "not a Gully project"},
		{without(manifestName), "not a Gully project"},
		{edited(good, manifestName, "gully-project", "other"), "not a Gully project"},
		{edited(good, manifestName, `(?s)"version": 2.*`, `"version": 3, "release": "9.1", "takes": 5}`), `newer Gully ("9.1", format 3)`},
		{edited(good, "logs/", `"version":2`, `"version":3`), "update Gully"},
		{edited(good, manifestName, `"version": 2,`, ""), "no version"},
		{edited(good, manifestName, `"takes"`, "takes"), "damaged (gully.json"},
		{edited(good, manifestName, `"current": 1`, `"current": 2`), "damaged (take 3 of 2"},
		{edited(good, manifestName, `"width": 48`, `"width": -48`), "damaged (a grid has -48x32"},
		{edited(good, manifestName, `"width": 48`, `"width": 47`), "not the size of 47x32"},
		{edited(good, manifestName, `"width": 48`, `"width": 49`), "not the size of 49x32"},
		{edited(good, "grids/", `(?s)^.`, ""), "not the size"},
		{edited(good, manifestName, `"size": "auto"`, `"size": "3"`), "output size"},
		{edited(good, manifestName, `"source"`, `"sauce"`), "damaged"},
		{edited(good, manifestName, `"lock": `, `"snow": `), `no mask "snow"`},
		{edited(good, "logs/", "thermal.angle", "thermal.angel"), "angel"},
		{without("grids/"), "is missing"},
	} {
		check(os.WriteFile(path, c.data, 0o600))
		_, err := Read(path)
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), c.want) || !bytes.Equal(testbed.Must(os.ReadFile(path)), c.data) {
			t.Errorf("the error is %v, want %s", err, c.want)
		}
	}
	for path, want := range map[string]string{filepath.Dir(path): "not a file", path + "x": "no such file"} {
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}

func TestANewerFileIsNotReplaced(t *testing.T) {
	p := sample(t)
	path, data := written(t, p)
	data = edited(data, manifestName, `"version": 2`, `"version": 3`)
	check(os.WriteFile(path, data, 0o600))
	if err := Write(path, p); err == nil || !strings.Contains(err.Error(), "newer Gully") || !bytes.Equal(testbed.Must(os.ReadFile(path)), data) {
		t.Errorf("the error is %v", err)
	}
}

func TestWhatALaterReleaseAddsIsIgnored(t *testing.T) {
	data := edited(encode(sample(t)), manifestName, `"current"`, `"notes": [1], "current"`)
	data = edited(edited(data, manifestName, `"wear":`, `"snow":`), manifestName, `"palette": "\w+"`, `"palette": "lunar"`)
	if p := testbed.Must(parse(data)); p.View != nil || p.Terrain.Layer("wear") != nil || p.Terrain.Layer("flow") == nil {
		t.Errorf("it opens as %+v", p)
	}
}

func TestNoCutOrFlippedBitGoesUnseen(t *testing.T) {
	good := encode(sample(t))
	for i := 0; i < len(good); i += 1 + min(i, len(good)-i)/12 { // densest at the ends, where the structure is
		if _, err := parse(good[:i]); err == nil || i >= 4 && !strings.Contains(err.Error(), "cut off") {
			t.Fatalf("cut at %d of %d, the error is %v", i, len(good), err)
		}
		flipped := bytes.Clone(good)
		flipped[i] ^= 1 << (i % 8)
		if p, err := parse(flipped); err == nil && !bytes.Equal(encode(p), good) {
			t.Fatalf("with a bit of byte %d flipped, it opens as another project", i)
		}
	}
}
