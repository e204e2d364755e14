package tiff

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/format/raster"
)

// hugeValue is just under the greatest float32, which tools round in many ways when they use it for no data.
const hugeValue = 3.4e38

// unpack turns the start of a row into the bits of its samples, and undoes the predictor. It may change the row.
func (l *layout) unpack(words []uint64, row []byte) {
	size := l.bits / 8
	switch {
	case l.predictor == floatPredictor:
		for i := l.interleaved; i < len(row); i++ {
			row[i] += row[i-l.interleaved]
		}
		// The row holds all the highest bytes first, in either byte order.
		clear(words)
		for plane := range size {
			for i, b := range row[plane*len(row)/size:][:len(words)] {
				words[i] = words[i]<<8 | uint64(b)
			}
		}
	case l.bits%8 != 0:
		unpackBits(words, row, l.bits)
	case size == 2 && !l.file.bigEndian:
		for i := range words {
			words[i] = uint64(binary.LittleEndian.Uint16(row[2*i:]))
		}
	case size == 4 && !l.file.bigEndian:
		for i := range words {
			words[i] = uint64(binary.LittleEndian.Uint32(row[4*i:]))
		}
	default:
		for i := range words {
			words[i] = l.file.uint(row[i*size:][:size])
		}
	}
	if l.swapped {
		swapBytes(words, l.bits)
	}
	if l.predictor == wordPredictor {
		mask := l.greatest()
		for i := l.interleaved; i < len(words); i++ {
			words[i] = (words[i] + words[i-l.interleaved]) & mask
		}
	}
}

func unpackBits(words []uint64, row []byte, bits int) {
	at := 0
	for i := range words {
		var word uint64
		for left := bits; left > 0; {
			n := min(left, 8-at%8)
			word = word<<n | uint64(row[at/8]<<(at%8)>>(8-n))
			at += n
			left -= n
		}
		words[i] = word
	}
}

func (l *layout) greatest() uint64 { return math.MaxUint64 >> (64 - l.bits) }

// convert takes the values of one band from a row's samples.
func (l *layout) convert(values []float32, words []uint64, void noData) {
	for i := range values {
		value := l.value(words[i*l.interleaved])
		values[i] = raster.Missing
		if math.Abs(value) < hugeValue && !void.matches(value) {
			values[i] = float32(value)
		}
	}
}

func (l *layout) value(word uint64) float64 {
	switch {
	case l.format == unsigned:
		return float64(word)
	case l.format == signed:
		return float64(extendSign(word, l.bits))
	case l.bits == 32:
		return float64(math.Float32frombits(uint32(word)))
	case l.bits == 64:
		return math.Float64frombits(word)
	}
	return shortFloat(word, l.bits)
}

func extendSign(word uint64, bits int) int64 { return int64(word<<(64-bits)) >> (64 - bits) }

// Doubles often hold a no-data value that was once a float32.
var fractionBits = [...]int{16: 10, 24: 16, 32: 23, 64: 23}

// shortFloat widens a float of 16 or 24 bits.
func shortFloat(word uint64, bits int) float64 {
	fraction := fractionBits[bits]
	top := uint64(1)<<(bits-1-fraction) - 1
	exponent := word >> fraction & top
	mantissa := word & (1<<fraction - 1)
	if exponent == top {
		return math.NaN()
	}
	if exponent > 0 {
		mantissa |= 1 << fraction
	}
	scale := math.Float64frombits(word>>(bits-1)<<63 | (1023+max(exponent, 1)-top/2-uint64(fraction))<<52)
	return float64(mantissa) * scale
}

// noData is the range of samples that stand for the no-data value.
type noData struct {
	stated    bool
	low, high float64
}

func (n noData) matches(value float64) bool { return n.stated && value >= n.low && value <= n.high }

func noDataOf(d directory, l *layout) noData {
	text, _, _ := strings.Cut(d.text(tagNoData), "\x00")
	text = strings.ToLower(strings.TrimSpace(text))
	value, err := parseNumber(text)
	switch {
	case text == "":
		return noData{}
	case strings.Contains(text, "nan") || strings.Contains(text, "#in"): // -nan, and Microsoft's 1.#INF and 1.#IND
		value = math.NaN()
	case err != nil && !math.IsInf(value, 0):
		d.file.remark("the no-data value %.40q is not a number, so it was ignored", text)
		return noData{}
	}
	if l.format != floating || value == 0 || !(math.Abs(value) < hugeValue) {
		return noData{true, value, value}
	}
	// Writers round either way to the sample's type, so both of the value's neighbours there count.
	_, exponent := math.Frexp(value)
	step := math.Ldexp(1, max(exponent, -126)-1-fractionBits[l.bits])
	return noData{true, math.Floor(value/step) * step, math.Ceil(value/step) * step}
}

// parseNumber allows the decimal comma that some locales leave.
func parseNumber(text string) (float64, error) {
	return strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
}
