package control

import (
	"strconv"
	"testing"
)

func TestNumbersAreShortAndReadBackExactly(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0", 2e-5: "2e-5", 1.25e-11: "1.25e-11", 0.0002: "0.0002", 2048: "2048", 12345.678: "12 345.678",
		-250000: "-250 000", 15e6: "15 000 000", 1e9: "1e9",
	} {
		got := Number(value)
		if again, err := strconv.ParseFloat(unspaced(got), 64); got != want || err != nil || again != value {
			t.Errorf("%g is written %q and read as %g; want %q", value, got, again, want)
		}
	}
}
