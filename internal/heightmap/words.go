package heightmap

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/text"
)

// headText is the start of a file as text, without its byte-order mark.
func headText(head []byte) string {
	decoded, _ := text.Decode(head)
	return string(decoded)
}

// wordReader splits a text file at white space.
type wordReader struct {
	scanner       *bufio.Scanner
	skipsComments bool  // from # to the end of the line
	line          int   // of the last word
	offset        int64 // of the byte after it, in a file without a byte-order mark
	inComment     bool
}

func newWordReader(content *io.SectionReader) *wordReader {
	w := &wordReader{scanner: bufio.NewScanner(text.NewReader(fromStart(content))), line: 1}
	w.scanner.Split(w.split)
	return w
}

// next returns nil at the end. The word is good until the next call.
func (w *wordReader) next() []byte {
	if !w.scanner.Scan() {
		return nil
	}
	return w.scanner.Bytes()
}

// failure says why there is no next word.
func (w *wordReader) failure() error {
	switch err := w.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return errors.New("its values are not set apart by spaces; export it again")
	case err != nil:
		return err
	}
	return raster.ErrCutOff
}

func (w *wordReader) split(data []byte, atEOF bool) (advance int, word []byte, err error) {
	defer func() { w.offset += int64(advance) }()
	start := 0
	for ; start < len(data); start++ {
		if c := data[start]; c == '\n' || c == '\r' {
			w.inComment = false
			if c == '\n' {
				w.line++
			}
		} else if w.inComment = w.inComment || w.skipsComments && c == '#'; c > ' ' && !w.inComment {
			break
		}
	}
	length := bytes.IndexFunc(data[start:], func(r rune) bool { return r <= ' ' || w.skipsComments && r == '#' })
	switch {
	case length >= 0:
		return start + length, data[start : start+length], nil
	case atEOF && start < len(data):
		return len(data), data[start:], nil
	}
	return start, nil, nil
}
