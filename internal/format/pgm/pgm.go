// Package pgm reads binary and plain PGM.
package pgm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/gully/gully/internal/format/raster"
)

var headerStart = regexp.MustCompile(`^\s*[Pp][25](\s*#|\s+\d)`)

func Is(head []byte) bool { return headerStart.MatchString(raster.Text(head)) }

// Read returns the samples, with the greatest value of the header as FullScale.
func Read(content *io.SectionReader) (r raster.Raster, err error) {
	words := raster.NewWords(content)
	mark := words.Next()
	isBinary := len(mark) == 2 && mark[1] == '5'
	var header [3]int
	for i, name := range []string{"width", "height", "greatest value"} {
		word := words.Next()
		if word == nil {
			return r, words.Failure()
		}
		n, err := strconv.ParseUint(string(word), 10, 31)
		if err != nil {
			return r, fmt.Errorf("line %d: its %s is %.20q, which is no whole number that Gully can use; export it again",
				words.Line, name, word)
		}
		header[i] = int(n)
	}
	r = raster.Raster{Width: header[0], Height: header[1], FullScale: float64(header[2])}
	if r.FullScale < 1 || r.FullScale > math.MaxUint16 {
		return r, fmt.Errorf("its greatest value is %d, and PGM allows 1 to 65535; export it again", header[2])
	}
	if err := raster.CheckLength(r.Width, r.Height, content.Size(), 1); err != nil {
		return r, err
	}
	r.Values = make([]float32, r.Width*r.Height)
	if isBinary {
		err = readBinary(r, content, words.Offset)
	} else {
		err = readPlain(r, words)
	}
	if err != nil {
		return r, err
	}
	if greatest := float64(slices.Max(r.Values)); greatest > r.FullScale {
		return r, fmt.Errorf("it holds %g, which is above its greatest value of %g; export it again",
			greatest, r.FullScale)
	}
	return r, nil
}

// readBinary begins at the white space after the header. That should be one byte, but some programs write CRLF or a
// comment.
func readBinary(r raster.Raster, content *io.SectionReader, at int64) error {
	depth := 1
	if r.FullScale > math.MaxUint8 {
		depth = 2
	}
	length := int64(depth * len(r.Values))
	spare := content.Size() - at - length
	if spare < 1 {
		return raster.ErrCutOff
	}
	gap := make([]byte, min(spare, 256))
	if _, err := content.ReadAt(gap, at); err != nil {
		return err
	}
	switch ending := headerEnd.Find(gap); {
	case ending != nil && (int64(len(ending)) == spare || gap[0] != '\n'):
		at += int64(len(ending))
	case gap[0] <= ' ':
		at++
	default:
		return errors.New("its header does not end in white space; export it again")
	}
	rows := io.NewSectionReader(content, at, content.Size()-at)
	row := make([]byte, depth*r.Width)
	for y := range r.Height {
		if _, err := io.ReadFull(rows, row); err != nil {
			return err
		}
		for x := range r.Width {
			r.Values[y*r.Width+x] = float32(row[x])
			if depth == 2 {
				r.Values[y*r.Width+x] = float32(binary.BigEndian.Uint16(row[2*x:]))
			}
		}
	}
	// A line ending or another picture may follow. Anything else means that the size is wrong, or that the bytes were
	// changed as text.
	rest := make([]byte, 3)
	n, _ := io.ReadFull(rows, rest)
	if n == len(rest) && !Is(append(rest, '1')) || n > 0 && rest[0] > ' ' && rest[0] != 'P' {
		return fmt.Errorf("it has more bytes than %dx%d cells take; export or copy it again", r.Width, r.Height)
	}
	return nil
}

var headerEnd = regexp.MustCompile(`^[ \t]*(#[^\n]*)?\r?\n`)

func readPlain(r raster.Raster, words *raster.Words) error {
	for i := range r.Values {
		word := words.Next()
		if word == nil {
			return words.Failure()
		}
		n, err := strconv.ParseUint(string(word), 10, 16)
		r.Values[i] = float32(n)
		if err != nil {
			return fmt.Errorf("line %d: %.20q is no whole number from 0 to %g; correct it",
				words.Line, word, r.FullScale)
		}
	}
	if word := words.Next(); word != nil && word[0] != 'P' {
		return fmt.Errorf("line %d: there are more values than %dx%d cells; correct the size",
			words.Line, r.Width, r.Height)
	}
	return nil
}
