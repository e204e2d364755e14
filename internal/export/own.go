package export

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gully/gully/internal/heightmap"
)

// content is what a file is, as far as replacing it goes.
type content int

const (
	foreign    content = iota // written or changed by another program
	ownHeights                // with a record of scale, or a mesh
	ownOther                  // a map, a picture, a movie or a description
)

// headBytes covers the header of any file that Gully writes, but for the index of a long MP4.
const headBytes = 1 << 18

// IsOwn reports whether Gully wrote a file, in this release or an earlier one, and no other program has changed it.
// It knows no projects. A record of scale is no proof, as other programs copy that into their own files. So each format is told
// by the way in which Gully lays it out, and by a checksum where an edit can leave the layout as it is.
func IsOwn(path string) bool { return contentOf(path) != foreign }

func contentOf(path string) content {
	file := openRegular(path)
	if file == nil {
		return foreign
	}
	defer file.close()
	switch format, _ := heightmap.FormatOf(path); {
	case isReport(file.head): // which can have any name
		return ownOther
	case format.Headerless:
		return rawContent(path, file)
	case file.startsWith("\x89PNG"):
		return pngContent(file)
	case file.startsWith("II*\x00\x08\x00\x00\x00"):
		return tiffContent(file)
	case file.startsWith("v/1\x01\x02\x00\x00\x00"):
		return exrContent(file)
	case file.startsWith("# Metres. Y is up, and north is -Z.\no Terrain\nv "), isOwnGLB(file):
		return ownHeights
	case isOwnGIF(file), isOwnMP4(file), valuesHeading.Match(file.head), parseSidecar(file.head) != nil:
		return ownOther
	}
	return foreign
}

// oldFile is one that an output may replace.
type oldFile struct {
	*io.SectionReader
	head  []byte
	close func()
}

// openRegular returns nil for anything else, such as a pipe, which could block.
func openRegular(path string) *oldFile {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	f := &oldFile{SectionReader: io.NewSectionReader(file, 0, info.Size()), close: func() { _ = file.Close() }}
	f.head = f.bytesAt(0, int(min(headBytes, info.Size())))
	return f
}

func headOf(path string) []byte {
	file := openRegular(path)
	if file == nil {
		return nil
	}
	defer file.close()
	return file.head
}

func (f *oldFile) startsWith(text string) bool { return bytes.HasPrefix(f.head, []byte(text)) }

// bytesAt has zeros for what cannot be read, which match no layout.
func (f *oldFile) bytesAt(offset int64, count int) []byte {
	data := make([]byte, count)
	_, _ = f.ReadAt(data, offset)
	return data
}

// matches reports whether the file from an offset on has a checksum. The first release recorded none.
func (f *oldFile) matches(checksum string, offset int64) bool {
	if checksum == "" {
		return true
	}
	found, err := checksumOf(func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(f, offset, f.Size()-offset))
		return err
	})
	return err == nil && found == checksum
}

// sidecar is a record of scale or a rawHeader.
type sidecar struct {
	rawHeader
	Version    int  `json:"gully"`
	SouthFirst bool `json:"south_first"`
}

// parseSidecar returns nil for another program's text.
func parseSidecar(text []byte) *sidecar {
	var s sidecar
	if json.Unmarshal(text, &s) != nil || s.Version == 0 && s.Generator != generator || s.Width == 0 {
		return nil
	}
	return &s
}

// content is that of the grid which it describes.
func (s *sidecar) content() content {
	if s.Version > 0 {
		return ownHeights
	}
	return ownOther
}

func sidecarOf(path string) *sidecar { return parseSidecar(headOf(heightmap.SidecarOf(path))) }

func rawContent(path string, file *oldFile) content {
	s, found := sidecarOf(path), ownOther
	if s == nil {
		s = firstReleaseSidecar(path)
	} else {
		found = s.content()
	}
	cellBytes := int64(4)
	if format, _ := heightmap.FormatOf(path); format.Integer {
		cellBytes = 2
	}
	if s == nil || file.Size() != cellBytes*int64(s.Width)*int64(s.Height) || !file.matches(s.Checksum, 0) {
		return foreign
	}
	return found
}

var floatMapName = regexp.MustCompile(`^(.+)_(?:` + strings.Join(Maps, "|") + `)((?:_x\d+_y\d+)?\.[rR]32)$`)

// firstReleaseSidecar returns that of a map's heights, if the first release wrote them. It gave maps none of their own.
func firstReleaseSidecar(path string) *sidecar {
	folder, name := filepath.Split(path)
	parts := floatMapName.FindStringSubmatch(name)
	if parts == nil {
		return nil
	}
	if s := sidecarOf(folder + parts[1] + parts[2]); s != nil && s.Checksum == "" {
		return s
	}
	return nil
}

var valuesHeading = regexp.MustCompile(`^Values for \w+\n\n(.+: .+\n)+\nFiles\n\n`)

func isReport(text []byte) bool {
	var report struct {
		Backend string
		Volume  map[string]float64 `json:"volume_m3"`
	}
	return json.Unmarshal(text, &report) == nil && report.Backend != "" && report.Volume != nil
}

func isOwnGLB(file *oldFile) bool {
	return file.startsWith("glTF") && bytes.Contains(file.head, []byte(`],"asset":{"generator":"Gully","version":"2.0"},"bufferViews":[`))
}

// isOwnGIF compares what stands around the palette and the first frame's delay with what gifWriter puts there.
func isOwnGIF(file *oldFile) bool {
	const loop, frame = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00", "\x21\xf9\x04\x05"
	const afterPalette = 13 + 3*256
	return file.startsWith("GIF89a") &&
		string(file.bytesAt(10, 3)) == "\xf7\x00\x00" &&
		string(file.bytesAt(afterPalette-3, 3+len(loop+frame))) == "\x00\x00\x00"+loop+frame &&
		string(file.bytesAt(int64(afterPalette+len(loop+frame)+2), 7)) == "\xff\x00\x2c\x00\x00\x00\x00"
}

// isOwnMP4 looks for what runFFmpeg asks for: the index first, no sound, and Gully's comment. The first
// release wrote none, and is told by its rare pairing of BT.709 with sRGB's curve.
func isOwnMP4(file *oldFile) bool {
	index := int64(binary.BigEndian.Uint32(file.bytesAt(0, 4)))
	if string(file.bytesAt(4, 4)) != "ftyp" || string(file.bytesAt(index+4, 4)) != "moov" {
		return false
	}
	boxes := file.bytesAt(index, int(min(binary.BigEndian.Uint32(file.bytesAt(index, 4)), 4*headBytes)))
	has := func(text string) bool { return bytes.Contains(boxes, []byte(text)) }
	return !has("soun") && (has(mp4Comment) || has("Lavf") && has("colrnclx\x00\x01\x00\x0d\x00\x01"))
}
