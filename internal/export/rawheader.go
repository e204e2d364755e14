package export

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
)

const generator = "Gully"

// rawHeader stands in for the record of scale of a grid that has none, such as a map. Its keys for the size are Unreal's.
type rawHeader struct {
	Generator string `json:"generator"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	Bits      int    `json:"bpp"`
	Checksum  string `json:"crc32,omitempty"` // as in a record of scale
}

func (h rawHeader) text() string {
	text, _ := json.Marshal(h) // strings and integers cannot fail
	return string(text)
}

// checksumOf is the CRC-32 of what fill writes, in hexadecimal.
func checksumOf(fill func(w io.Writer) error) (string, error) {
	sum := crc32.NewIEEE()
	err := fill(sum)
	return fmt.Sprintf("%08x", sum.Sum32()), err
}
