package heightmap

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"

	"github.com/gully/gully/internal/heightmap/raster"
)

var pgmStart = regexp.MustCompile(`^\s*[Pp][25](\s*#|\s+\d)`)

func isPGM(head []byte) bool { return pgmStart.MatchString(headText(head)) }

func readPGM(content *io.SectionReader) (*File, error) {
	words := newWordReader(content)
	words.skipsComments = true
	mark := words.next()
	isBinary := len(mark) == 2 && mark[1] == '5'
	var header [3]int
	for i, name := range []string{"width", "height", "greatest value"} {
		word := words.next()
		if word == nil {
			return nil, words.failure()
		}
		n, err := strconv.ParseUint(string(word), 10, 31)
		header[i] = int(n)
		if err != nil {
			return nil, fmt.Errorf("line %d: its %s is %.20q, which is no whole number that Gully can use; export it again", words.line, name, word)
		}
	}
	f := &File{Format: "PGM"}
	if f.Width, f.Height, f.FullScale = header[0], header[1], float64(header[2]); f.FullScale < 1 || f.FullScale > math.MaxUint16 {
		return nil, fmt.Errorf("its greatest value is %d, and PGM allows 1 to 65535; export it again", header[2])
	}
	if err := checkClaim(f.Width, f.Height, content.Size(), 1); err != nil {
		return nil, err
	}
	f.Values = make([]float32, f.Width*f.Height)
	var err error
	if isBinary {
		err = f.readPGMBytes(content, words.offset)
	} else {
		err = f.readPGMText(words)
	}
	if err != nil {
		return nil, err
	}
	if span, _ := f.validRange(); span.High > f.FullScale {
		return nil, fmt.Errorf("it holds %g, which is above its greatest value of %g; export it again", span.High, f.FullScale)
	}
	return f, nil
}

// readPGMBytes begins at the white space after the header. That should be one byte, but some programs write CRLF or a comment.
func (f *File) readPGMBytes(content *io.SectionReader, at int64) error {
	depth := 1
	if f.FullScale > math.MaxUint8 {
		depth = 2
	}
	length := int64(depth * len(f.Values))
	spare := content.Size() - at - length
	if spare < 1 {
		return raster.ErrCutOff
	}
	gap := make([]byte, min(spare, 256))
	if _, err := content.ReadAt(gap, at); err != nil {
		return err
	}
	switch ending := pgmEnding.Find(gap); {
	case ending != nil && (int64(len(ending)) == spare || gap[0] != '\n'):
		at += int64(len(ending))
	case gap[0] <= ' ':
		at++
	default:
		return errors.New("its header does not end in white space; export it again")
	}
	rows := io.NewSectionReader(content, at, content.Size()-at)
	row := make([]byte, depth*f.Width)
	for y := range f.Height {
		if _, err := io.ReadFull(rows, row); err != nil {
			return err
		}
		for x := range f.Width {
			f.Values[y*f.Width+x] = float32(row[x])
			if depth == 2 {
				f.Values[y*f.Width+x] = float32(binary.BigEndian.Uint16(row[2*x:]))
			}
		}
	}
	// A line ending or another picture may follow. Anything else means that the size is wrong, or that the bytes were changed as text.
	rest := make([]byte, 3)
	if n, _ := io.ReadFull(rows, rest); n == len(rest) && !isPGM(append(rest, '1')) || n > 0 && rest[0] > ' ' && rest[0] != 'P' {
		return fmt.Errorf("it has more bytes than %dx%d cells take; export or copy it again", f.Width, f.Height)
	}
	return nil
}

var pgmEnding = regexp.MustCompile(`^[ \t]*(#[^\n]*)?\r?\n`)

func (f *File) readPGMText(words *wordReader) error {
	for i := range f.Values {
		word := words.next()
		if word == nil {
			return words.failure()
		}
		n, err := strconv.ParseUint(string(word), 10, 16)
		f.Values[i] = float32(n)
		if err != nil {
			return fmt.Errorf("line %d: %.20q is no whole number from 0 to %g; correct it", words.line, word, f.FullScale)
		}
	}
	if word := words.next(); word != nil && word[0] != 'P' {
		return fmt.Errorf("line %d: there are more values than %dx%d cells; correct the size", words.line, f.Width, f.Height)
	}
	return nil
}
