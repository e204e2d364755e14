package tiff

import (
	"bufio"
	"cmp"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/format/raster"
)

const (
	maxWorkers = 8
	// trustedCellsPerByte is the best that real terrain compresses.
	// A large map that claims more gets a trial decoding before its memory is allocated.
	trustedCellsPerByte = 8
)

// decode returns the values of some bands. The no-data value applies to the first voidable of them.
func (l *layout) decode(bands []int, void noData, voidable int) ([][]float32, error) {
	if cells := int64(l.width * l.height); cells > smallMap && cells > trustedCellsPerByte*l.file.content.Size() {
		try := func(u *unpacker, block int) error { return u.rows(block, func(int) {}) }
		if err := l.eachBlock(bands, try); err != nil {
			return nil, err
		}
	}
	planes := make([][]float32, len(bands))
	for i := range planes {
		planes[i] = make([]float32, l.width*l.height)
	}
	return planes, l.eachBlock(bands, func(u *unpacker, block int) error {
		x, y, width, _ := l.window(block)
		return u.rows(block, func(row int) {
			l.unpack(u.words[:width*l.interleaved], u.row)
			for i, band := range bands {
				if band/l.interleaved != block/l.perBand() {
					continue
				}
				values := planes[i][(y+row)*l.width+x:][:width]
				rule := void
				if i >= voidable {
					rule = noData{}
				}
				l.convert(values, u.words[band%l.interleaved:], rule)
				if rule.stated && l.blocks[block].length == 0 {
					for n := range values {
						values[n] = raster.Missing
					}
				}
			}
		})
	})
}

// eachBlock visits the blocks of some bands in parallel, and returns the error of the first that has one.
func (l *layout) eachBlock(bands []int, visit func(u *unpacker, block int) error) error {
	type failure struct {
		block int
		err   error
	}
	var next atomic.Int64
	var failed atomic.Bool
	var group sync.WaitGroup
	failures := make([]failure, min(runtime.GOMAXPROCS(0), maxWorkers, len(l.blocks)))
	for i := range failures {
		group.Go(func() {
			defer crash.Guard()
			u := &unpacker{
				layout: l, source: bufio.NewReaderSize(nil, 1<<15),
				row: make([]byte, l.rowBytes()), words: make([]uint64, l.blockWidth*l.interleaved),
			}
			defer u.close()
			for failures[i].block = len(l.blocks); !failed.Load(); {
				block := int(next.Add(1) - 1)
				if block >= len(l.blocks) {
					return
				}
				if !slices.ContainsFunc(bands, func(band int) bool { return band/l.interleaved == block/l.perBand() }) {
					continue
				}
				if err := visit(u, block); err != nil {
					failures[i] = failure{block, err}
					failed.Store(true)
				}
			}
		})
	}
	group.Wait()
	return slices.MinFunc(failures, func(a, b failure) int { return cmp.Compare(a.block, b.block) }).err
}

// rows puts each of a block's rows in u.row in turn. Those of a block that was left out are zeros.
func (u *unpacker) rows(block int, use func(row int)) error {
	_, _, _, height := u.layout.window(block)
	place := u.layout.blocks[block]
	if place.length == 0 {
		clear(u.row)
		for row := range height {
			use(row)
		}
		return nil
	}
	stream, err := u.open(place)
	for row := 0; row < height && err == nil; row++ {
		if _, err = io.ReadFull(stream, u.row); err == nil {
			use(row)
		}
	}
	if err == nil {
		err = u.finish(stream, u.layout.blockHeight-height)
	}
	switch {
	case err == nil:
		return nil
	case raster.IsEnd(err):
		return u.layout.tooShort(place)
	}
	return explain(err)
}
