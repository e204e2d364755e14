package raster

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/gully/gully/internal/text"
)

// Text is the start of a file as text, without its byte-order mark.
func Text(head []byte) string {
	decoded, _ := text.Decode(head)
	return string(decoded)
}

// Words splits a text file at white space, and skips comments from # to the end of the line.
type Words struct {
	scanner   *bufio.Scanner
	Line      int   // of the last word
	Offset    int64 // of the byte after it, in a file without a byte-order mark
	inComment bool
}

func NewWords(content *io.SectionReader) *Words {
	w := &Words{scanner: bufio.NewScanner(text.NewReader(FromStart(content))), Line: 1}
	w.scanner.Split(w.split)
	return w
}

// Next returns nil at the end. The word is good until the next call.
func (w *Words) Next() []byte {
	if !w.scanner.Scan() {
		return nil
	}
	return w.scanner.Bytes()
}

// Failure says why there is no next word.
func (w *Words) Failure() error {
	switch err := w.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return errors.New("its values are not set apart by spaces; export it again")
	case err != nil:
		return err
	}
	return ErrCutOff
}

// Err is the failure of the underlying reader, if there has been one.
func (w *Words) Err() error { return w.scanner.Err() }

func (w *Words) split(data []byte, atEOF bool) (advance int, word []byte, err error) {
	defer func() { w.Offset += int64(advance) }()
	start := 0
	for ; start < len(data); start++ {
		c := data[start]
		if c == '\n' {
			w.Line++
		}
		w.inComment = c == '#' || w.inComment && c != '\n' && c != '\r'
		if c > ' ' && !w.inComment {
			break
		}
	}
	length := bytes.IndexFunc(data[start:], func(r rune) bool { return r <= ' ' || r == '#' })
	switch {
	case length >= 0:
		return start + length, data[start : start+length], nil
	case atEOF && start < len(data):
		return len(data), data[start:], nil
	}
	return start, nil, nil
}
