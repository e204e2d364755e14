package testbed

import (
	"os"
	"strconv"
	"testing"
	"time"
)

// Monkey returns how long a test of random use is to go on, which GULLY_TEST_MONKEY can change, and the seed in
// RAPID_SEED.
func Monkey(t testing.TB, usual time.Duration) (length time.Duration, seed uint64) {
	length = usual
	seed = 1
	if text := os.Getenv("GULLY_TEST_MONKEY"); text != "" {
		length = Must(time.ParseDuration(text))
	}
	if text := os.Getenv("RAPID_SEED"); text != "" {
		seed = Must(strconv.ParseUint(text, 10, 64))
	}
	t.Logf("%v of random use, with the seed %d", length, seed)
	return length, seed
}
