// Package heightmap opens and saves heightmap files, and works out their scale, voids and sea.
package heightmap

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/heightmap/exr"
	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/heightmap/tiff"
	"github.com/gully/gully/internal/importing"
)

const readable = "PNG, JPEG, TIFF, OpenEXR, PGM, .hgt, .asc, .r16, .raw or .r32"

// Extensions are those of the files that Open knows, without the dot.
var Extensions = []string{"png", "jpg", "jpeg", "tif", "tiff", "exr", "hgt", "hgt.zip", "hgt.gz", "asc", "pgm", "r16", "raw", "r32"}

const exrFormat = "OpenEXR"

// foreign names the formats that users are likely to try, by their first bytes. Each mark is
// three bytes or more, so that a raw file is not mistaken for one.
var foreign = []struct{ mark, name string }{
	{"GIF8", "GIF"}, {"8BPS", "Photoshop"}, {"%PDF", "PDF"}, {"RIFF", "WebP or other RIFF"}, {"DDS |", "DDS"}, {"glTF", "GLB"},
	{"\x00\x00\x00\x0cjP", "JPEG 2000"}, {"#?RADIANCE", "Radiance"}, {"\x89HDF", "HDF or netCDF"}, {"CDF\x01", "netCDF"},
	{"EHFA_HEADER", "Erdas Imagine"}, {"TERRAGEN", "Terragen"}, {"binterr", "Binary Terrain"}, {"LASF", "LAS"},
	{"P6\n", "colour PPM"}, {"P3\n", "colour PPM"}, {"Pf\n", "PFM"}, {"PF\n", "PFM"},
}

// File is a heightmap as it is stored, with the north row first.
type File struct {
	raster.Raster
	Format string // its name, for people
	// IsRaw says that it has no header, and IsColour that it is a picture in colour.
	IsRaw, IsColour bool

	CellX, CellY float64 // metres on the ground; 0 if they are not known
	Black, White float64 // the metres that 0 and FullScale stand for; both 0 if they are not known

	assumedUnit float64   // metres, for the heights, unless the user says otherwise; 0 if there is none
	isOwn       bool      // whether Gully wrote it
	isLossy     bool      // whether compression has left noise
	opacity     []float32 // from 0 to 1; nil unless a picture has some that is in between
	paint       paintKind // of a mask
}

func (f *File) remark(format string, values ...any) {
	f.Remarks = append(f.Remarks, fmt.Sprintf(format, values...))
}

// Open reads a file, going by the content before the extension. Voids are NaN, and the Remarks say what had to be inferred.
func Open(path string, how importing.Decoding) (*File, error) {
	f, err := open(path, how)
	if err == nil {
		err = f.heedAuxiliary(path)
	}
	if err == nil {
		err = f.heedWorldFile(path, how)
	}
	if err == nil {
		err = f.settle(how)
	}
	if err != nil {
		return nil, ExplainRead(path, err)
	}
	return f, nil
}

func open(path string, how importing.Decoding) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not a file; choose a heightmap")
	case info.Size() == 0:
		return nil, errors.New("the file is empty; export or copy it again")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return decode(io.NewSectionReader(file, 0, info.Size()), path, how)
}

// decode takes path for its name, and for the files beside it.
func decode(content *io.SectionReader, path string, how importing.Decoding) (*File, error) {
	head := make([]byte, min(content.Size(), 4096))
	if _, err := content.ReadAt(head, 0); err != nil {
		return nil, err
	}
	begins := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	switch {
	case begins(pngMark):
		return readPNG(content, how.Encoding)
	case isJPEG(head):
		return readJPEG(content, how.Encoding)
	case exr.Is(head):
		r, err := exr.Read(content)
		return &File{Raster: r, Format: exrFormat}, err
	case tiff.Is(head):
		return readTIFF(content, how.Encoding)
	case isPGM(head):
		return readPGM(content)
	case isASC(head):
		return readASC(content, path, how.CellUnits)
	case begins(zipMark):
		return readZippedHGT(content)
	case begins(gzipMark) && !fitsRaw(content.Size(), path):
		return readGzippedHGT(content, path)
	}
	for _, format := range foreign {
		if begins(format.mark) {
			return nil, fmt.Errorf("this is a %s file, which Gully cannot read; convert it to %s", format.name, readable)
		}
	}
	extension, label := strings.ToLower(filepath.Ext(path)), readBeside(SidecarOf(path))
	_, isLabelled := parseLabel(label)
	switch {
	case isText(head) && !isLabelled && how.RawType == "":
		return nil, fmt.Errorf("this is text, not a heightmap that Gully can read; use %s", readable)
	case !how.DescribesRaw() && !isLabelled && isHGT(path, content.Size()):
		return readHGT(content, path)
	case !how.DescribesRaw() && !isLabelled && rawKinds[extension] == nil:
		return nil, fmt.Errorf("this is not a heightmap that Gully can read; use %s, or if it has no header, %w", readable, ErrRawSize)
	}
	return readRaw(content, extension, label, how)
}

// readBeside returns the text of a small file that describes another, or "" if there is none.
func readBeside(path string) string {
	const most = 1 << 24 // bytes; an .aux.xml may hold histograms
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > most {
		return ""
	}
	text, _ := os.ReadFile(path)
	return headText(text)
}

// isText wants lines, or words and punctuation: the bytes of smooth 8-bit ground can all be letters.
func isText(head []byte) bool {
	head = bytes.TrimPrefix(head, []byte("\ufeff"))
	printable := !bytes.ContainsFunc(head, func(r rune) bool { return r < ' ' && r != '\n' && r != '\r' && r != '\t' || r > '~' })
	return printable && (bytes.ContainsRune(head, '\n') || bytes.ContainsRune(head, ' ') && bytes.ContainsRune(head, 'e') && bytes.ContainsAny(head, "<{="))
}

func fromStart(content *io.SectionReader) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(content, 0, content.Size()), 1<<16)
}
