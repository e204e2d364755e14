package heightmap

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/atomicfile"
)

// Format is a way to write a map.
type Format struct {
	// Integer says that the file holds 0 to 65535 for a range of heights, and not metres.
	Integer bool
	encode  func(w io.Writer, m Map, span Range) error
}

var formats = map[string]Format{
	".png": {true, writePNG},
	".r16": {true, writeR16},
	".r32": {false, writeR32},
}

// FormatOf returns the format that a path's extension names.
func FormatOf(path string) (Format, error) {
	format, ok := formats[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return Format{}, fmt.Errorf("%s: Gully cannot write this format; end the name in .png, .r16 or .r32", path)
	}
	return format, nil
}

// Write saves a map whole or not at all. An integer format holds span, and cuts off what lies outside it.
func Write(path string, m Map, span Range) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return format.encode(w, m, span) })
}

// quantise writes each value as the nearest of 65536 levels. All of an empty range is level 0.
func (r Range) quantise(out []byte, values []float32, order binary.ByteOrder) {
	// The ends are heights too, so that the range as it is printed gives the same levels.
	r = Range{float64(float32(r.Low)), float64(float32(r.High))}
	scale := 0.0
	if r.High > r.Low {
		scale = math.MaxUint16 / (r.High - r.Low)
	}
	for i, value := range values {
		level := float64((float64(value)-r.Low)*scale) + 0.5
		order.PutUint16(out[2*i:], uint16(min(max(level, 0), math.MaxUint16)))
	}
}

func writeR16(w io.Writer, m Map, span Range) error {
	return writeRows(w, m, 2, func(out []byte, values []float32) { span.quantise(out, values, binary.LittleEndian) })
}

func writeR32(w io.Writer, m Map, _ Range) error {
	return writeRows(w, m, 4, func(out []byte, values []float32) {
		for i, value := range values {
			binary.LittleEndian.PutUint32(out[4*i:], math.Float32bits(value))
		}
	})
}

func writeRows(w io.Writer, m Map, cellBytes int, encode func(out []byte, values []float32)) error {
	row := make([]byte, cellBytes*m.Width)
	for y := range m.Height {
		encode(row, m.Values[y*m.Width:][:m.Width])
		if _, err := w.Write(row); err != nil {
			return err
		}
	}
	return nil
}
