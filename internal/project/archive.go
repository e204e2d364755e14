package project

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
)

// packed is the content of an entry, compressed.
type packed struct {
	data []byte
	size uint64 // before compression
	crc  uint32
	hash [sha256.Size]byte // of data
}

// Write counts and checksums the content on its way to the compressor.
func (p *packed) Write(content []byte) (int, error) {
	p.size += uint64(len(content))
	p.crc = crc32.Update(p.crc, crc32.IEEETable, content)
	return len(content), nil
}

var compressors = sync.Pool{New: func() any {
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // which fails only for a wrong level
	return compressor
}}

func pack(fill func(w io.Writer) error) (*packed, error) {
	var data bytes.Buffer
	p := &packed{}
	compressor := compressors.Get().(*flate.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&data)
	if err := cmp.Or(fill(io.MultiWriter(p, compressor)), compressor.Close()); err != nil {
		return nil, err
	}
	p.data = bytes.Clone(data.Bytes())
	p.hash = sha256.Sum256(data.Bytes())
	return p, nil
}

func packBytes(content []byte) (*packed, error) {
	return pack(func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// lastPacked caches what the latest write compressed, as most of the next is the same.
// Its keys are weak pointers to the originals.
var lastPacked atomic.Pointer[map[any]*packed]

type archive struct {
	names   []string // in their order
	entries map[string]*packed
	byHash  map[[sha256.Size]byte]string
	byKey   map[any]*packed
}

func newArchive() *archive {
	return &archive{
		names: []string{manifestName}, entries: map[string]*packed{},
		byHash: map[[sha256.Size]byte]string{}, byKey: map[any]*packed{},
	}
}

// add returns the name of an entry with the content that key identifies, and calls compress only if that is not cached.
// A new entry is named by pattern, with a number in it.
func (a *archive) add(pattern string, key any, compress func() (*packed, error)) (name string, err error) {
	p := a.byKey[key]
	if last := lastPacked.Load(); p == nil && last != nil {
		p = (*last)[key]
	}
	if p == nil {
		if p, err = compress(); err != nil {
			return "", err
		}
	}
	a.byKey[key] = p
	if a.byHash[p.hash] == "" {
		name = fmt.Sprintf(pattern, len(a.names))
		a.byHash[p.hash] = name
		a.put(name, p)
	}
	return a.byHash[p.hash], nil
}

func (a *archive) put(name string, p *packed) {
	a.names = append(a.names, name)
	a.entries[name] = p
}

func (a *archive) size(name string) uint64 {
	if p := a.entries[name]; p != nil {
		return p.size
	}
	return 0
}

// packedBytes is the size of the file without the zip format's own headers.
func (a *archive) packedBytes() (sum int64) {
	for _, p := range a.entries {
		sum += int64(len(p.data))
	}
	return sum
}

func (a *archive) write(w io.Writer) error {
	const (
		deflateVersion = 20       // of the zip format
		firstDay       = 1<<5 | 1 // 1 January 1980; a true date would make equal projects differ
	)
	out := zip.NewWriter(w)
	for _, name := range a.names {
		p := a.entries[name]
		entry, err := out.CreateRaw(&zip.FileHeader{
			Name: name, Method: zip.Deflate, CreatorVersion: deflateVersion, ReaderVersion: deflateVersion,
			ModifiedDate: firstDay, //nolint:staticcheck // CreateRaw ignores Modified
			CRC32:        p.crc, CompressedSize64: uint64(len(p.data)), UncompressedSize64: p.size,
		})
		if err == nil {
			_, err = entry.Write(p.data)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}
