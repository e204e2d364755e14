package control

import (
	"math"
	"strconv"
	"strings"
)

// Number writes a value exactly, and so that its size can be seen at a glance: 2e-5, 0.25, 15 000 000, 4e9.
// Spaces part the thousands, as a comma is a decimal point to half the world.
func Number(value float64) string {
	size := math.Abs(value)
	if size != 0 && size < 1e-4 || size >= 1e9 {
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent) // it has just been written
		return digits + "e" + strconv.Itoa(power)
	}
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if size >= 1e4 {
		whole, _, _ := strings.Cut(text, ".")
		for at := len(whole) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
			text = text[:at] + " " + text[at:]
		}
	}
	return text
}

// Rounded is Number with at most that many significant digits.
func Rounded(value float64, digits int) string { return Number(significant(value, digits)) }

// unspaced is typed text as a recipe takes it.
func unspaced(text string) string { return strings.ReplaceAll(text, " ", "") }

func significant(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64)
	return rounded
}
