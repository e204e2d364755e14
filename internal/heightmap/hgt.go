package heightmap

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/gully/gully/internal/heightmap/raster"
)

const (
	zipMark, gzipMark = "PK\x03\x04", "\x1f\x8b\x08"
	// The samples along a degree at three seconds of arc and at one. Tiles share their edges.
	srtm3, srtm1 = 1201, 3601
)

// tileName gives the south-west corner.
var tileName = regexp.MustCompile(`(?i)([ns])(\d\d)[_ -]?([ew])(\d\d\d)(\D|$)`)

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// isHGT takes a tile's name and length for proof, whatever the extension.
func isHGT(path string, length int64) bool {
	return hasExtension(path, ".hgt") || tileName.MatchString(filepath.Base(path)) && (length == 2*srtm3*srtm3 || length == 2*srtm1*srtm1)
}

// hgtSize knows the tiles beyond 50° of latitude that have half the columns.
func hgtSize(length int64) (width, height int, err error) {
	if side := int64(math.Sqrt(float64(length / 2))); side > 1 && 2*side*side == length {
		return int(side), int(side), raster.CheckClaim(side, side)
	}
	for _, rows := range []int{srtm3, srtm1} {
		if length == int64(2*rows*(rows/2+1)) {
			return rows/2 + 1, rows, nil
		}
	}
	return 0, 0, fmt.Errorf("%d bytes is no square of 16-bit cells, so %w", length, raster.ErrCutOff)
}

func readHGT(content *io.SectionReader, name string) (*File, error) {
	if _, _, err := hgtSize(content.Size()); err != nil {
		return nil, err
	}
	data := make([]byte, content.Size())
	if _, err := io.ReadFull(content, data); err != nil {
		return nil, err
	}
	return decodeHGT(data, name)
}

func decodeHGT(data []byte, name string) (_ *File, err error) {
	f := &File{Format: "SRTM .hgt"}
	if f.Width, f.Height, err = hgtSize(int64(len(data))); err != nil {
		return nil, err
	}
	if big, little := (layout{signedBig, f.Width, f.Height}), (layout{signed, f.Width, f.Height}); big.difference(data, 1) > float64(4*little.difference(data, 1))+1000 {
		return nil, errors.New("an .hgt file is big-endian, and this reads as ground only in the other order; pass --raw-type int16 --byte-order little")
	}
	f.Values = make([]float32, f.Width*f.Height)
	for i := range f.Values {
		sample := int16(binary.BigEndian.Uint16(data[2*i:]))
		f.Values[i] = float32(sample)
		if sample == math.MinInt16 {
			f.Values[i] = raster.Missing
		}
	}
	south, west, ok := cornerOf(name)
	if !ok {
		return f, fmt.Errorf("an .hgt file's name gives its place, and so the shape of its cells; name it like N42E001.hgt, or to read it as square cells, %w", ErrRawSize)
	}
	x, y := 1/float64(f.Width-1), 1/float64(f.Height-1)
	f.Place = &raster.Place{West: west - float64(x/2), North: south + 1 + float64(y/2), CellX: x, CellY: y, Degrees: true, Keys: epsgKeys(wgs84, true)}
	return f, nil
}

func cornerOf(name string) (south, west float64, ok bool) {
	parts := tileName.FindStringSubmatch(strings.ToLower(filepath.Base(name)))
	if parts == nil {
		return 0, 0, false
	}
	south, _ = strconv.ParseFloat(parts[2], 64) // they are digits
	west, _ = strconv.ParseFloat(parts[4], 64)
	if parts[1] == "s" {
		south = -south
	}
	if parts[3] == "w" {
		west = -west
	}
	return south, west, south >= -90 && south < 90 && west >= -180 && west <= 180
}

var errArchive = errors.New("this is an archive, and not of one .hgt tile; unpack it first")

func readZippedHGT(content *io.SectionReader) (*File, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, explainDecoder(err)
	}
	tiles := slices.DeleteFunc(archive.File, func(entry *zip.File) bool {
		return !hasExtension(entry.Name, ".hgt") || strings.HasPrefix(filepath.Base(entry.Name), "._") // which macOS adds
	})
	if len(tiles) != 1 {
		return nil, errArchive
	}
	tile, err := tiles[0].Open()
	if err != nil {
		return nil, explainDecoder(err)
	}
	return unpackHGT(tile, tiles[0].Name)
}

func readGzippedHGT(content *io.SectionReader, path string) (*File, error) {
	tile, err := gzip.NewReader(fromStart(content))
	switch {
	case err != nil:
		return nil, explainDecoder(err)
	case hasExtension(tile.Name, ".hgt") && tileName.MatchString(tile.Name):
		path = tile.Name
	case !strings.Contains(strings.ToLower(filepath.Base(path)), ".hgt"):
		return nil, errArchive
	}
	return unpackHGT(tile, path)
}

func unpackHGT(tile io.ReadCloser, name string) (*File, error) {
	defer func() { _ = tile.Close() }()
	const most = 2 * srtm1 * srtm1
	data, err := io.ReadAll(io.LimitReader(tile, most+1))
	switch {
	case err != nil:
		return nil, explainDecoder(err)
	case len(data) > most:
		return nil, errors.New("it holds more than an SRTM tile; unpack it first")
	}
	return decodeHGT(data, name)
}
