package heightmap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const readable = "8- or 16-bit PNG, .r16, .raw or .r32"

// Extensions are those of the files that Read knows, without the dot.
var Extensions = []string{"png", "r16", "raw", "r32"}

// foreign names the formats that users are likely to try, by their first bytes. Each mark is
// four bytes or more, so that a raw file is not mistaken for one.
var foreign = []struct{ mark, name string }{
	{"II*\x00", "TIFF"}, {"MM\x00*", "TIFF"}, {"II+\x00", "TIFF"}, {"MM\x00+", "TIFF"},
	{"\x76\x2f\x31\x01", "OpenEXR"}, {"GIF8", "GIF"}, {"PK\x03\x04", "ZIP"}, {"8BPS", "Photoshop"}, {"%PDF", "PDF"},
	{"\xff\xd8\xff\xe0", "JPEG"}, {"\xff\xd8\xff\xe1", "JPEG"}, {"\xff\xd8\xff\xdb", "JPEG"},
}

// Read returns a file's values as they are stored, missing data included. It goes by the content
// before the extension. rawSize is WxH or empty, and settles the size of a file that has no header.
// remarks say what had to be inferred.
func Read(path, rawSize string) (m Map, remarks []string, err error) {
	return readExplained(path, rawSize, MinSide)
}

// ReadMask is Read for an image that is to be stretched, so a PNG may be as small as one pixel.
func ReadMask(path, rawSize string) (m Map, remarks []string, err error) {
	return readExplained(path, rawSize, 1)
}

func readExplained(path, rawSize string, minSide int) (m Map, remarks []string, err error) {
	m, remarks, err = read(path, rawSize, minSide)
	if err != nil {
		return Map{}, nil, ExplainRead(path, err)
	}
	return m, remarks, nil
}

// ExplainRead turns a failure to read path into one line that names the file.
func ExplainRead(path string, err error) error {
	var failure *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: there is no such file; check its name and folder", path)
	case errors.As(err, &failure):
		return fmt.Errorf("%s cannot be read (%w); choose a file that you can open", path, failure.Err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

func read(path, rawSize string, minSide int) (Map, []string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Map{}, nil, err
	case !info.Mode().IsRegular():
		return Map{}, nil, errors.New("this is not a file; choose a heightmap")
	case info.Size() == 0:
		return Map{}, nil, errors.New("the file is empty; export or copy it again")
	}
	file, err := os.Open(path)
	if err != nil {
		return Map{}, nil, err
	}
	defer func() { _ = file.Close() }()
	content := io.NewSectionReader(file, 0, info.Size())
	head := make([]byte, min(info.Size(), 4096))
	if _, err := content.ReadAt(head, 0); err != nil {
		return Map{}, nil, err
	}

	if bytes.HasPrefix(head, []byte(pngMark)) {
		return readPNG(content, minSide)
	}
	for _, format := range foreign {
		if bytes.HasPrefix(head, []byte(format.mark)) {
			return Map{}, nil, fmt.Errorf("this is a %s file, which Gully cannot read; convert it to %s", format.name, readable)
		}
	}
	kinds := rawKinds[strings.ToLower(filepath.Ext(path))]
	switch {
	case isText(head):
		return Map{}, nil, fmt.Errorf("this is text, not a heightmap that Gully can read; use %s", readable)
	case kinds == nil:
		return Map{}, nil, fmt.Errorf("this is not a heightmap that Gully can read; use %s", readable)
	}
	return readRaw(content, kinds, rawSize)
}

// isText wants lines, or words and punctuation: the bytes of smooth 8-bit ground can all be letters.
func isText(head []byte) bool {
	printable := !bytes.ContainsFunc(head, func(r rune) bool { return r < ' ' && r != '\n' && r != '\r' && r != '\t' || r > '~' })
	return printable && (bytes.ContainsRune(head, '\n') || bytes.ContainsRune(head, ' ') && bytes.ContainsRune(head, 'e') && bytes.ContainsAny(head, "<{="))
}
