package export

import (
	"context"
	"runtime"

	"github.com/gully/gully/internal/pool"
)

// field is a quantity on a terrain's cells, worked out a row at a time, so that no map needs a copy in floats.
type field struct {
	channels int
	// rows returns a function that gives row y, which is good until its next call. Each thread needs its own.
	rows func() func(y int) []float32
	// tilted says that the first two channels point east and south, and so turn round in mirrored ground.
	tilted bool
}

func fieldOf(values []float32, width int) field {
	return field{channels: 1, rows: func() func(int) []float32 {
		return func(y int) []float32 { return values[y*width:][:width] }
	}}
}

// sampled is the field on the samples of the files.
func (f field) sampled(across, down axis) field {
	if across.isPlain() && down.isPlain() {
		return f
	}
	columns, n, cells := make([]tap, across.samples), f.channels, f.rows
	for x := range columns {
		columns[x] = across.tap(x)
	}
	f.rows = func() func(int) []float32 {
		row, between, out := cells(), make([]float32, n*across.cells), make([]float32, n*across.samples)
		return func(y int) []float32 {
			at := down.tap(y)
			copy(between, row(at.first))
			if at.share > 0 {
				for i, value := range row(at.second) {
					between[i] += float32(at.share * (value - between[i]))
				}
			}
			for x, column := range columns {
				for c := range n {
					first := between[column.first*n+c]
					out[x*n+c] = first + float32(column.share*(between[column.second*n+c]-first))
				}
				if f.tilted && column.mirrored {
					out[x*n] = -out[x*n]
				}
				if f.tilted && at.mirrored {
					out[x*n+1] = -out[x*n+1]
				}
			}
			return out
		}
	}
	return f
}

// each calls use with every row, on all cores.
func (f field) each(ctx context.Context, width, height int, use func(y int, row []float32)) error {
	workers := pool.New(runtime.GOMAXPROCS(0))
	defer workers.Close()
	workers.Rows(height, width, func(_, from, to int) {
		for y, row := from, f.rows(); y < to && ctx.Err() == nil; y++ {
			use(y, row(y))
		}
	})
	return ctx.Err()
}

// floats returns all the samples of a field with one channel.
func (f field) floats(ctx context.Context, across, down axis) ([]float32, error) {
	values := make([]float32, across.samples*down.samples)
	return values, f.sampled(across, down).each(ctx, across.samples, down.samples, func(y int, row []float32) { copy(values[y*across.samples:], row) })
}
