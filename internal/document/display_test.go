package document

import (
	"testing"
	"time"
)

func TestOneSlowSnapshotDoesNotFreezeThePreview(t *testing.T) {
	const ms = time.Millisecond
	var d display
	for i, c := range []struct{ took, rest time.Duration }{
		{700 * ms, showInterval}, {7 * ms, 70 * ms}, {700 * ms, 70 * ms}, {600 * ms, 6000 * ms}, {ms, showInterval},
	} {
		if rest := d.restAfter(c.took); rest != c.rest {
			t.Errorf("snapshot %d takes %v, and the next waits %v; want %v", i, c.took, rest, c.rest)
		}
	}
}
