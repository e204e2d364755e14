package exr

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/gully/gully/internal/format/raster"
)

// The bits of the version field.
const (
	versionMask   = 0xff
	tiledFlag     = 0x200
	longNamesFlag = 0x400
	deepFlag      = 0x800
	multiPartFlag = 0x1000
)

// Limits that no real file comes near.
const (
	maxParts     = 1024
	maxChannels  = 4096 // in a file
	maxAttribute = 1 << 20
)

var le = binary.LittleEndian

// part is one header, and the picture that it describes.
type part struct {
	name, label   string
	channels      []channel // in the order of their samples
	compression   int
	data, display image.Rectangle
	tile          image.Point
	tiled, deep   bool

	index      int   // -1 unless the file is multi-part
	chunkCount int64 // of all levels; only a multi-part file need give it
	table      int64 // where the chunks' offsets start
}

// attributes are those that matter here, with their type and least size.
var attributes = map[string]struct {
	kind string
	size int
}{
	"channels": {"chlist", 1}, "compression": {"compression", 1},
	"dataWindow": {"box2i", 16}, "displayWindow": {"box2i", 16},
	"tiles": {"tiledesc", 9}, "name": {"string", 0}, "type": {"string", 0},
	"chunkCount": {"int", 4}, labelAttribute: {"string", 0},
}

// scanner reads the headers. After an error it returns nothing, which ends every list.
type scanner struct {
	from *bufio.Reader
	left int64
	err  error
}

func (s *scanner) fail(err error) {
	if raster.IsEnd(err) {
		err = raster.ErrCutOff
	}
	s.err = cmp.Or(s.err, err)
}

func (s *scanner) text() string {
	if s.err != nil {
		return ""
	}
	text, err := s.from.ReadSlice(0)
	if errors.Is(err, bufio.ErrBufferFull) {
		err = raster.Damaged("a name in its header does not end")
	}
	s.fail(err)
	s.left -= int64(len(text))
	return string(bytes.TrimSuffix(text, []byte{0}))
}

func (s *scanner) bytes(n int) []byte {
	data := make([]byte, n)
	_, err := io.ReadFull(s.from, data)
	s.fail(err)
	s.left -= int64(n)
	return data
}

func (s *scanner) skip(n int64) {
	_, err := s.from.Discard(int(n))
	s.fail(err)
	s.left -= n
}

func readHeaders(file *io.SectionReader) ([]*part, error) {
	s := &scanner{from: bufio.NewReader(io.NewSectionReader(file, 0, file.Size())), left: file.Size()}
	start := s.bytes(8)
	version := le.Uint32(start[4:])
	switch {
	case s.err != nil:
		return nil, s.err
	case !Is(start):
		return nil, errors.New("this is not an OpenEXR file; export it again")
	case version&^(tiledFlag|longNamesFlag|deepFlag|multiPartFlag) != 2:
		return nil, fmt.Errorf("OpenEXR version %d with flags %#x is unknown; export the file again, with ZIP compression",
			version&versionMask, version&^versionMask)
	}
	var parts []*part
	channels := 0
	for p := s.header(version); p != nil; p = s.header(version) {
		parts = append(parts, p)
		channels += len(p.channels)
		if len(parts) > maxParts || channels > maxChannels {
			return nil, errors.New("the file has thousands of parts or channels; export the heights alone")
		}
		if version&multiPartFlag == 0 {
			break
		}
		p.index = len(parts) - 1
	}
	if len(parts) == 0 {
		s.fail(raster.Damaged("its header is empty"))
	}
	table := file.Size() - s.left
	for _, p := range parts {
		p.table = table
		table += 8 * p.chunkCount
	}
	return parts, s.err
}

// header returns nil after the last.
func (s *scanner) header(version uint32) *part {
	name := s.text()
	if name == "" {
		return nil
	}
	p := &part{index: -1, tiled: version&tiledFlag != 0, deep: version&deepFlag != 0}
	seen := map[string]bool{}
	for ; name != ""; name = s.text() {
		kind := s.text()
		size := int64(le.Uint32(s.bytes(4)))
		wanted, known := attributes[name]
		switch {
		case size > s.left:
			s.fail(raster.ErrCutOff)
		case !known || kind != wanted.kind:
			s.skip(size)
		case size < int64(wanted.size) || size > maxAttribute:
			s.fail(raster.Damaged("its %s attribute has the wrong size", name))
		default:
			seen[name] = true
			s.fail(p.set(name, s.bytes(int(size)), version))
		}
	}
	required := []string{"channels", "compression", "dataWindow"}
	if version&multiPartFlag != 0 {
		required = append(required, "type", "chunkCount")
	}
	for _, name := range required {
		if !seen[name] {
			s.fail(raster.Damaged("its header has no %s", name))
		}
	}
	if !seen["displayWindow"] {
		p.display = p.data
	}
	return p
}

func (p *part) set(name string, value []byte, version uint32) (err error) {
	switch name {
	case "channels":
		p.channels, err = parseChannels(value)
	case "compression":
		p.compression = int(value[0])
	case "dataWindow":
		p.data = parseWindow(value)
	case "displayWindow":
		p.display = parseWindow(value)
	case "tiles":
		p.tile = image.Pt(integer(value), integer(value[4:]))
	case "name":
		p.name = string(value)
	case "type":
		// In a plain file the flags decide: programs that convert files leave stale types behind.
		if version&multiPartFlag != 0 {
			p.tiled = string(value) == "tiledimage"
			p.deep = !p.tiled && string(value) != "scanlineimage"
		}
	case "chunkCount":
		p.chunkCount = int64(le.Uint32(value))
	case labelAttribute:
		p.label = string(value)
	}
	return err
}

func integer(data []byte) int { return int(int32(le.Uint32(data))) }

// parseWindow converts from the inclusive corners that the file stores.
func parseWindow(value []byte) image.Rectangle {
	return image.Rectangle{
		Min: image.Pt(integer(value), integer(value[4:])), Max: image.Pt(integer(value[8:])+1, integer(value[12:])+1),
	}
}
