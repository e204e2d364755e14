package heightmap

import (
	"encoding/binary"

	"github.com/gully/gully/internal/heightmap/raster"
)

// orientationIn returns EXIF's tag of that name, from 1 to 8, or 1 if there is none.
func orientationIn(exif []byte) uint16 {
	const tag, entryBytes = 0x112, 12
	if len(exif) < 8 {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	entries := exif[min(int64(order.Uint32(exif[4:])), int64(len(exif)-2)):]
	for count, entry := order.Uint16(entries), entries[2:]; count > 0 && len(entry) >= entryBytes; count, entry = count-1, entry[entryBytes:] {
		if value := order.Uint16(entry[8:]); order.Uint16(entry) == tag && value >= 1 && value <= 8 {
			return value
		}
	}
	return 1
}

// orient turns a picture as viewers show it.
func (f *File) orient(exif []byte) {
	turn := raster.Orientation(int64(orientationIn(exif)))
	if turn == (raster.Turn{}) {
		return
	}
	f.Values, f.opacity = turn.Apply(f.Values, f.Width), turn.Apply(f.opacity, f.Width)
	if turn.Transpose {
		f.Width, f.Height = f.Height, f.Width
	}
	f.remark("it was turned as its EXIF orientation says")
}
