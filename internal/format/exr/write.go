package exr

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/gully/gully/internal/format/raster"
)

// maxShortName is the longest name that needs no flag in the header.
const maxShortName = 31

// Write stores channels of width by height values, the top row first, with a label unless that is empty.
// The packed file is held in memory, since the offsets of its chunks come before them.
func Write(w io.Writer, width, height int, label string, channels map[string][]float32) error {
	if len(channels) == 0 {
		return errors.New("an OpenEXR file needs a channel")
	}
	names := slices.Sorted(maps.Keys(channels))
	var planes [][]float32
	for _, name := range names {
		if name == "" || len(name) > maxShortName || strings.ContainsRune(name, 0) {
			return fmt.Errorf("%q cannot name a channel; use 1 to %d letters", name, maxShortName)
		}
		if err := raster.CheckGrid(width, height, channels[name]); err != nil {
			return fmt.Errorf("channel %s: %w", name, err)
		}
		planes = append(planes, channels[name])
	}
	lines := codecs[zipCompression].lines
	chunks := make([][]byte, (height+lines-1)/lines)
	_ = inParallel(len(chunks), func(p *packer, i int) error {
		chunks[i] = p.pack(planes, width, i*lines, min((i+1)*lines, height))
		return nil
	})
	head := makeHeader(width, height, label, names)
	offset := len(head) + 8*len(chunks)
	for _, c := range chunks {
		head = le.AppendUint64(head, uint64(offset))
		offset += len(c)
	}
	out := bufio.NewWriterSize(w, 1<<16)
	for _, data := range slices.Insert(chunks, 0, head) {
		_, _ = out.Write(data) // Flush reports it
	}
	return out.Flush()
}

func integers(values ...int) (data []byte) {
	for _, value := range values {
		data = le.AppendUint32(data, uint32(value))
	}
	return data
}

func attribute(name, kind string, value []byte) []byte {
	return slices.Concat([]byte(name+"\x00"+kind+"\x00"), integers(len(value)), value)
}

func makeHeader(width, height int, label string, names []string) []byte {
	var channels []byte
	for _, name := range names {
		channels = slices.Concat(channels, []byte(name+"\x00"), integers(floatSamples, 0, 1, 1))
	}
	window := integers(0, 0, width-1, height-1)
	one := le.AppendUint32(nil, math.Float32bits(1))
	head := slices.Concat([]byte(mark), integers(2),
		attribute("channels", "chlist", append(channels, 0)),
		attribute("compression", "compression", []byte{zipCompression}),
		attribute("dataWindow", "box2i", window),
		attribute("displayWindow", "box2i", window),
		attribute("lineOrder", "lineOrder", []byte{0}),
		attribute("pixelAspectRatio", "float", one),
		attribute("screenWindowCenter", "v2f", integers(0, 0)),
		attribute("screenWindowWidth", "float", one))
	if label != "" {
		head = append(head, attribute(labelAttribute, "string", []byte(label))...)
	}
	return append(head, 0)
}

// packer holds one thread's buffers.
type packer struct {
	plain, shuffled []byte
	packed          bytes.Buffer
	deflater        *zlib.Writer
}

// pack returns the chunk of the lines from top up to bottom.
func (p *packer) pack(planes [][]float32, width, top, bottom int) []byte {
	p.plain = p.plain[:0]
	for y := top; y < bottom; y++ {
		for _, plane := range planes {
			for _, value := range plane[y*width:][:width] {
				p.plain = le.AppendUint32(p.plain, math.Float32bits(value))
			}
		}
	}
	p.shuffled = resize(p.shuffled, len(p.plain))
	shuffle(p.shuffled, p.plain)
	if p.deflater == nil {
		p.deflater, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	}
	p.packed.Reset()
	p.deflater.Reset(&p.packed)
	_, _ = p.deflater.Write(p.shuffled) // a buffer takes all
	_ = p.deflater.Close()
	data := p.packed.Bytes()
	if len(data) >= len(p.plain) {
		data = p.plain
	}
	return slices.Concat(integers(top, len(data)), data)
}
