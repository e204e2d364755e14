package heightmap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image/color"
	"image/jpeg"
	"io"

	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/importing"
)

// isJPEG wants a marker that can come first. The bytes of high 16-bit ground can begin like one, but seldom go on so.
func isJPEG(head []byte) bool {
	if len(head) < 6 || !bytes.HasPrefix(head, []byte("\xff\xd8\xff")) {
		return false
	}
	marker := head[3]
	return marker >= 0xe0 && marker <= 0xef || marker == 0xfe || marker >= 0xc0 && marker <= 0xdd && head[4] <= 2
}

func readJPEG(content *io.SectionReader, encoding string) (*File, error) {
	const packing = 64 * 8 // a block of 64 pixels takes a bit at least
	config, err := jpeg.DecodeConfig(fromStart(content))
	switch {
	case err != nil:
		return nil, explainJPEG(err)
	case config.ColorModel == color.CMYKModel:
		return nil, errors.New("this JPEG holds inks (CMYK), which do not tell heights; save it as grey")
	case encoding == importing.TerrainRGB || encoding == importing.Terrarium:
		return nil, fmt.Errorf("JPEG changes colours slightly, which makes nonsense of %s heights; get the tile as a PNG", encoding)
	}
	if err := checkClaim(config.Width, config.Height, content.Size(), packing); err != nil {
		return nil, err
	}
	picture, err := jpeg.Decode(fromStart(content))
	if err != nil {
		return nil, explainJPEG(err)
	}
	f, err := fromPicture(picture, &File{Format: "JPEG", isLossy: true}, encoding)
	if err != nil {
		return nil, err
	}
	f.orient(exifOf(content))
	return f, nil
}

func explainJPEG(err error) error {
	if _, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return fmt.Errorf("Gully reads 8-bit baseline and progressive JPEG, and this is another kind or damaged (%w); save it as a PNG", err) //nolint:staticcheck // a name
	}
	if errors.Is(err, jpeg.FormatError("short Huffman data")) {
		return raster.ErrCutOff
	}
	return explainDecoder(err)
}

// exifOf looks through the segments before the picture.
func exifOf(content *io.SectionReader) []byte {
	const app1, startOfScan = 0xe1, 0xda
	var head [4]byte
	for at := int64(2); ; at += 2 + int64(binary.BigEndian.Uint16(head[2:])) {
		if _, err := content.ReadAt(head[:], at); err != nil || head[0] != 0xff || head[1] == startOfScan {
			return nil
		}
		if head[1] == app1 {
			data := make([]byte, binary.BigEndian.Uint16(head[2:]))
			n, _ := content.ReadAt(data, at+int64(len(head)))
			if exif, ok := bytes.CutPrefix(data[:n], []byte("Exif\x00\x00")); ok {
				return exif
			}
		}
	}
}
