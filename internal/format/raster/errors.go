package raster

import (
	"errors"
	"fmt"
	"io"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/memory"
)

// ErrCutOff is the refusal of a file that ends too soon.
var ErrCutOff = errors.New("the file is cut off; export or copy it again")

// Damaged is the refusal of a file that contradicts itself.
func Damaged(cause string, values ...any) error {
	return fmt.Errorf("the file is damaged (%s); export or copy it again", fmt.Sprintf(cause, values...))
}

// CheckClaim refuses the size that a header claims if it is beyond the limits or the memory, before anything is
// allocated for it.
func CheckClaim(width, height int64) error {
	switch {
	case min(width, height) < 1:
		return fmt.Errorf("the file claims %dx%d cells, so it is damaged; export or copy it again", width, height)
	case max(width, height) > grid.MaxSide:
		return fmt.Errorf("%dx%d cells is too large; use at most %d on each side", width, height, grid.MaxSide)
	}
	const cellBytes = 16 // for a decoder's own copy, the values, and the terrain that is made of them
	return memory.Check(width, height, cellBytes)
}

// CheckGrid refuses values that cannot be written. It does not ask about memory, as they are there already.
func CheckGrid(width, height int, values []float32) error {
	if min(width, height) < 1 || max(width, height) > grid.MaxSide || len(values) != width*height {
		return fmt.Errorf("%d values do not make %dx%d cells, with 1 to %d on each side",
			len(values), width, height, grid.MaxSide)
	}
	return nil
}

// CheckLength refuses a size that is too large, or that a file of that length cannot hold at so many cells to a byte.
func CheckLength(width, height int, length int64, cellsPerByte float64) error {
	if err := CheckClaim(int64(width), int64(height)); err != nil {
		return err
	}
	if float64(width*height) > float64(length)*cellsPerByte {
		return fmt.Errorf("it claims %dx%d cells, but %w", width, height, ErrCutOff)
	}
	return nil
}

// ExplainDecoder words the failure of a decoder from a library.
func ExplainDecoder(err error) error {
	if IsEnd(err) {
		return ErrCutOff
	}
	return Damaged("%v", err)
}

func IsEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }
